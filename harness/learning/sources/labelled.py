"""The text files that engine authors tune with: on each line a position, and its game's result for White."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from harness.books.archives import ARCHIVES, open_contents
from harness.errors import InputError
from harness.files.text import lines_of
from harness.learning.sources.part import HELD_OUT, NO_GAME, Collector, Part, Recipe, finished, is_turned, keys_of
from harness.learning.targets import Columns, blocks
from harness.seeds import Stream

_PACKED = (".epd", ".book", ".txt", ".fen", ".fens")
_RESULTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5, "1/2": 0.5}
_WRITTEN = r"1-0|0-1|1/2(?:-1/2)?|0?\.\d+|1\.0*|0\."
_RESULT, _SCORE = rf"({_WRITTEN}|[01])", r"([-+]?\d+(?:\.\d+)?)"
_LINE = re.compile(
    rf"""((?:[1-8pnbrqkPNBRQK]+/){{7}}[1-8pnbrqkPNBRQK]+) \s+ ([wb]) \s+ ([-A-Ha-hKQkq]+) \s+ (-|[a-h][36])
    (?: \s+ (?:\d+|-) (?![^\s;,|]) ){{0,2}}
    (?: [\s;,]* \[ {_RESULT} \] (?: \s* {_SCORE} )?
      | \s* \| (?: \s* {_SCORE} \s* \| )? \s* {_RESULT}
      | (?: .* [\s;] )? c9 \s+ "? {_RESULT} "? (?: \s* ; .* )?
      | [\s;,]+ "? ({_WRITTEN}|(?<=,)[01]) "?
    ) [\s;]*""",
    re.VERBOSE,
)
_FORMS = 'FEN [1.0], FEN [0.5] 35, FEN c9 "1-0"; or FEN | 35 | 0.5'
_BATCH, _STRETCH = 20_000, 1000


def read_labelled(path: Path, recipe: Recipe, quiet: bool) -> Part:
    suffix = path.suffix.lower()
    if ".pgn" in map(str.lower, path.suffixes[-2:]):
        raise InputError("make a run of these games first, with `python -m harness import FILE --out DIR`", path)
    collector = Collector()
    with open_contents(path, _PACKED if suffix in ARCHIVES else [suffix]) as (source, _, file):
        found = _parsed(tqdm(lines_of(file), path.name, unit=" lines", unit_scale=True, disable=quiet, delay=1), source)
        while batch := list(itertools.islice(found, _BATCH)):
            lines, fens, results, scores = zip(*batch, strict=True)
            alike = {"used": True, "held_out": False, "game": NO_GAME, "ply": 0}
            collector.add(list(fens), source, lines, result=results, score=scores, **alike)
    columns = collector.columns()
    if not len(black := columns["black"]):
        raise InputError(f"this file has no positions; expected lines like {_FORMS}", source)
    np.subtract(1, columns["result"], out=columns["result"], where=black)
    if is_turned(columns, "result", 0.5):
        raise InputError("each result must be White's points, but these seem to be the mover's", source)
    np.negative(columns["score"], out=columns["score"], where=black)
    if is_turned(columns, "score", 0):  # Most files give White's score, and some give the mover's.
        np.negative(columns["score"], out=columns["score"], where=black)
    columns["held_out"] = _held_out(columns, recipe)
    return Part([path.name], finished(columns, recipe, in_games=False))


def _parsed(lines: Iterable[str], source: str) -> Iterator[tuple[int, str, float, float]]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if found := _LINE.fullmatch(line):
            result, score = found[5] or found[8] or found[9] or found[10], found[6] or found[7] or math.nan
            yield number, " ".join(found.group(1, 2, 3, 4)), float(_RESULTS.get(result, result)), float(score)
        elif line and not line.startswith(("#", "//", "%")):
            cause = f"expected a position and White's result from 0 to 1, like {_FORMS}, but got {line[:120]!r}"
            raise InputError(cause, source, number)


def _held_out(columns: Columns, recipe: Recipe) -> NDArray[np.bool_]:
    """Whole stretches of lines, since a file may list a game's positions together. Equal positions follow the first."""
    held_out = columns["held_out"]
    length = min(_STRETCH, len(held_out) // 50 + 1)
    order = Stream(recipe.seed, "held out").permutation(math.ceil(len(held_out) / length))
    chosen = order[: min(math.ceil(HELD_OUT * len(order)), recipe.most_held_out)]
    stretches = [slice(own * length, (own + 1) * length) for own in chosen]
    for stretch in stretches:
        held_out[stretch] = True
    keys = pd.Index(np.concatenate([keys_of(columns, stretch) for stretch in stretches])).unique()
    sides = np.full(len(keys), -1, np.int8)
    for block in blocks(held_out):
        places = keys.get_indexer(pd.Index(keys_of(columns, block)))
        rows = np.flatnonzero(places >= 0)
        found, firsts = np.unique(places[rows], return_index=True)
        sides[found] = np.where(sides[found] < 0, held_out[block][rows[firsts]], sides[found])
        held_out[block][rows] = sides[places[rows]]
    return held_out
