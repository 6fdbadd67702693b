"""The text files that engine authors tune with: on each line a position, and its game's result for White."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from harness.books.archives import ARCHIVES, open_contents
from harness.errors import InputError
from harness.files.text import lines_of
from harness.learning.sources.part import HELD_OUT, NO_GAME, Part, colors_of, is_turned, mover_rows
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
_BATCH, _STRETCH = 100_000, 1000


def read_labelled(path: Path, seed: int, decay: float, quiet: bool) -> Part:
    suffix = path.suffix.lower()
    if ".pgn" in map(str.lower, path.suffixes[-2:]):
        raise InputError("make a run of these games first, with `python -m harness import FILE --out DIR`", path)
    with open_contents(path, _PACKED if suffix in ARCHIVES else [suffix]) as (source, _, file):
        found = _parsed(tqdm(lines_of(file), path.name, unit=" lines", unit_scale=True, disable=quiet, delay=1), source)
        batches = iter(lambda: list(itertools.islice(found, _BATCH)), [])
        frames = [pd.DataFrame(own, columns=["line", "key", "white_score", "score"]) for own in batches]
    if not frames:
        raise InputError(f"this file has no positions; expected lines like {_FORMS}", source)
    moves = pd.concat(frames, ignore_index=True)
    moves = moves.assign(fen=moves["key"] + " 0 1", game=NO_GAME, quiet_move=True, held_out=_held_out(moves, seed))
    moves["color"] = colors_of(moves["fen"])
    if is_turned(moves, moves["white_score"] - 0.5):
        raise InputError("each result must be White's points, but these seem to be the mover's", source)
    if not is_turned(moves, moves["score"]):  # Most files give White's score, and some give the mover's.
        moves["score"] = moves["score"].where(moves["color"] == "white", -moves["score"])
    return Part([path.name], mover_rows(moves, decay, source))


def _parsed(lines: Iterable[str], source: str) -> Iterator[tuple[int, str, float, float]]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if found := _LINE.fullmatch(line):
            result, score = found[5] or found[8] or found[9] or found[10], found[6] or found[7] or math.nan
            yield number, " ".join(found.group(1, 2, 3, 4)), float(_RESULTS.get(result, result)), float(score)
        elif line and not line.startswith(("#", "//", "%")):
            cause = f"expected a position and White's result from 0 to 1, like {_FORMS}, but got {line[:120]!r}"
            raise InputError(cause, source, number)


def _held_out(moves: pd.DataFrame, seed: int) -> "pd.Series[bool]":
    """Whole stretches of lines, since a file may list a game's positions together. Equal positions stay together."""
    stretches = np.arange(len(moves)) // min(_STRETCH, len(moves) // 50 + 1)
    order = Stream(seed, "held out").permutation(int(stretches[-1]) + 1)
    held_out = pd.Series(np.isin(stretches, order[: math.ceil(HELD_OUT * len(order))]))
    return held_out.groupby(moves["key"], sort=False).transform("first")
