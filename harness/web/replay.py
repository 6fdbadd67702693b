"""The game viewer in a report: one HTML fragment that works from disk."""

import itertools
import json
from collections.abc import Callable

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from harness.languages import sentences, spoken, tr
from harness.running.helpers import Helpers
from harness.store import layout
from harness.store.reader import Run
from harness.web import assets
from harness.web.records import entrant_limits, packed_games, script_json

MAX_DATA_BYTES = 5_500_000
_PLY_BYTES, _GAME_BYTES = 48, 300
"""Estimates, to choose the games before reading them. The real sizes have the last word."""
_RANGES_NAMED = 8
_STYLES = ("base.css", "board.css", "match.css", "replay.css", "pieces.css")
_SCRIPTS = ("dom.js", "game.js", "board.js", "stage.js", "chart.js", "match.js", "replay.js")


def replay_section(run: Run) -> Markup:
    """Style, markup, data and script for as many of the run's games as fit."""
    return start_replay(run, Helpers())()


def start_replay(run: Run, helpers: Helpers) -> Callable[[], Markup]:
    chosen = [run.audit.games[game_id] for game_id in _choose(run.games)["game_id"].tolist()]
    packed = helpers.start(packed_games, run.audit.sources[layout.MOVES], chosen, MAX_DATA_BYTES)
    return lambda: _section(run, *packed())


def _section(run: Run, held: dict[int, str], damaged: int) -> Markup:
    ids, files = sorted(held), assets.served_files()
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(assets.FOLDER / "templates"), autoescape=True)
    script, language = "".join(files[name] for name in _SCRIPTS), spoken()
    messages = {english: own for english, own in language.messages.items() if f'tr("{english}"' in script}
    return Markup(
        environment.get_template("replay.html").render(
            note=_note(ids, len(run.games), damaged),
            games=Markup(",".join(held[game_id] for game_id in ids)),
            limits=Markup(script_json(list(entrant_limits(run.manifest).items()))),
            style=Markup("".join(files[name] for name in _STYLES)),
            script=Markup(script),
            language=language.code,
            messages=json.dumps(messages),
            tr=tr,
        )
    )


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
    return sentences(
        f"{held}: {named}." if ids else f"{held}.",
        tr("{file} has missing or damaged rows for {n:,} game(s).", file=layout.MOVES, n=damaged) * bool(damaged),
        tr("Every game is in {file}.", file=layout.PGN),
    )
