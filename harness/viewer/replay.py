"""The game viewer in a report: one HTML fragment that works from disk."""

import itertools
import json
import re
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from harness.languages import sentences, spoken, tr, tr_n
from harness.store import layout
from harness.store.manifest import is_chess960
from harness.store.reader import Run
from harness.viewer import assets
from harness.viewer.records import entrant_limits, game_record

MAX_DATA_BYTES = 5_500_000
_PLY_BYTES, _GAME_BYTES = 48, 300
"""Estimates, to choose the games before reading them. The real sizes have the last word."""
_RANGES_NAMED = 8
_STYLES = ("base.css", "board.css", "match.css", "replay.css", "pieces.css")
_SCRIPTS = ("dom.js", "game.js", "board.js", "stage.js", "chart.js", "match.js", "replay.js")


def replay(run: Run) -> Markup:
    """Style, markup, data and script for as many of the run's games as fit."""
    held, damaged = _packed_games(run)
    ids, files = sorted(held), assets.static_files()
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(assets.FOLDER), autoescape=True)
    script, language = "".join(files[name] for name in _SCRIPTS), spoken()
    messages = {english: language.catalogue.gettext(english) for english in re.findall(r'\btr\("([^"]+)"', script)}
    return Markup(
        environment.get_template("replay.html").render(
            note=_note(ids, len(run.games), damaged),
            games=Markup(",".join(held[game_id] for game_id in ids)),
            limits=Markup(_script_json(list(entrant_limits(run.manifest).items()))),
            style=Markup("".join(files[name] for name in _STYLES)),
            script=Markup(script),
            language=language.code,
            messages=json.dumps(messages),
            tr=tr,
        )
    )


def _packed_games(run: Run) -> tuple[dict[int, str], int]:
    """By id, the JSON of as many games as fit, and the number that were left out as damaged."""
    held, damaged, room = dict[int, str](), 0, MAX_DATA_BYTES
    for game, moves in run.games_with_moves(_choose(run.games)["game_id"].tolist()):
        try:
            text = _script_json(game_record(game, moves, is_chess960(run.manifest)))
        except ValueError:
            damaged += 1
            continue
        room -= len(text) + 1
        if room < 0:
            break
        held[game.game_id] = text
    return held, damaged


def _script_json(value: Any) -> str:
    """ASCII, and with no `<`, so that no name can end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _choose(games: pd.DataFrame) -> pd.DataFrame:
    """The games that should fit, most wanted first: every entrant's first pair, then its second, and so on."""
    pairs = games.drop_duplicates("pair_id")
    seats = pd.Series(np.column_stack([pairs["white"], pairs["black"]]).ravel())
    turn = seats.groupby(seats).cumcount().to_numpy().reshape(-1, 2).min(axis=1)
    order = np.argsort(games["pair_id"].map(pd.Series(turn, index=pairs["pair_id"])).to_numpy(), kind="stable")
    sizes = games["plies"].to_numpy()[order] * _PLY_BYTES + _GAME_BYTES
    return games.take(order[sizes.cumsum() <= MAX_DATA_BYTES])


def _note(ids: list[int], total: int, damaged: int) -> str:
    if len(ids) == total:
        return (
            tr("This page holds all {n:,} games.", n=total) if total > 1 else tr("This page holds the run's one game.")
        )
    runs = [[game_id for _, game_id in run] for _, run in itertools.groupby(enumerate(ids), lambda at: at[1] - at[0])]
    named = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_RANGES_NAMED])
    held = tr("This page holds {n:,} of the {total:,} games", n=len(ids), total=total)
    if len(ids) + damaged < total:
        held = tr("{held}, each entrant's earliest, to stay small", held=held)
    if len(runs) > _RANGES_NAMED:
        named = tr("{games} and the others listed below", games=named)
    lost = tr_n(
        "{file} has missing or damaged rows for {n:,} game.",
        "{file} has missing or damaged rows for {n:,} games.",
        damaged,
        file=layout.MOVES,
    )
    return sentences(
        f"{held}: {named}." if ids else f"{held}.",
        lost if damaged else None,
        tr("Every game is in {file}.", file=layout.PGN),
    )
