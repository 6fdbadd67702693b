"""The game viewer in a report: one HTML fragment that works from disk."""

import itertools
import json
from collections import defaultdict
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from harness.store import layout
from harness.store.reader import Run
from harness.textfiles import read_bytes
from harness.web import assets
from harness.web.records import Searched, entrant_limits, game_record, parse_moves

MAX_DATA_BYTES = 5_500_000
_PLY_BYTES, _GAME_BYTES = 48, 300
"""Estimates, to choose the games before reading them. The real sizes have the last word."""
_RANGES_NAMED = 8
_STYLES = ("base.css", "board.css", "match.css", "replay.css", "pieces.css")
_SCRIPTS = ("dom.js", "game.js", "board.js", "stage.js", "chart.js", "match.js", "replay.js")


def replay_section(run: Run) -> Markup:
    """Style, markup, data and script for as many of the run's games as fit."""
    chosen = _choose(run.games)
    moves = _read_moves(run, dict(zip(chosen["game_id"].tolist(), chosen["plies"].tolist(), strict=True)))
    held: dict[int, str] = {}
    room, damaged = MAX_DATA_BYTES, 0
    for row in chosen.fillna({"opening": "", "detail": "", "termination": "", "opening_fen": ""}).to_dict("records"):
        try:
            text = _json(game_record(row, moves.get(row["game_id"], [])))
        except ValueError:
            damaged += 1
            continue
        room -= len(text) + 1
        if room < 0:
            break
        held[row["game_id"]] = text
    ids, files = sorted(held), assets.served_files()
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(assets.FOLDER / "templates"), autoescape=True)
    return Markup(
        environment.get_template("replay.html").render(
            note=_note(ids, len(run.games), damaged),
            games=Markup(",".join(held[game_id] for game_id in ids)),
            limits=Markup(_json(list(entrant_limits(run.manifest).items()))),
            style=Markup("".join(files[name] for name in _STYLES)),
            script=Markup("".join(files[name] for name in _SCRIPTS)),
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


def _read_moves(run: Run, plies: dict[int, int]) -> dict[int, list[Searched]]:
    try:
        return _stream_moves(run, plies)
    except ValueError:
        pass  # A spreadsheet saved the file. So it has a million rows at most, and the loader knows its habits.
    frame = run.read_moves(Searched._fields)
    frame = frame[frame["game_id"].isin(list(plies))]
    moves = defaultdict(list)
    for game_id, ply, move, san, *numbers in frame[["game_id", *Searched._fields]].itertuples(index=False):
        whole = (None if pd.isna(number) else int(number) for number in numbers)
        moves[int(game_id)].append(Searched(int(ply), str(move), str(san), *whole))
    return moves


def _stream_moves(run: Run, plies: dict[int, int]) -> dict[int, list[Searched]]:
    """Parses the chosen games' rows only, and reads no further than the last of them."""
    path, header = run.folder / layout.MOVES, layout.header(layout.MOVES).encode()
    if not path.exists() or read_bytes(path, len(header)) != header:
        raise ValueError("not as the run wrote it")
    lines: dict[bytes, list[bytes]] = {str(game_id).encode(): [] for game_id in plies}
    missing = sum(plies.values())
    with path.open("rb") as file:
        for line in file:
            if not missing:
                break
            found = lines.get(line[: line.find(b",")])
            if found is not None:
                found.append(line)
                missing -= 1
    return {int(game_id): parse_moves(found) for game_id, found in lines.items()}


def _json(value: Any) -> str:
    """ASCII, and with no `<`, so that no name can end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _note(ids: list[int], total: int, damaged: int) -> str:
    if len(ids) == total:
        return f"This page holds all {total:,} games." if total > 1 else "This page holds the run's one game."
    runs = [[game_id for _, game_id in run] for _, run in itertools.groupby(enumerate(ids), lambda at: at[1] - at[0])]
    named = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_RANGES_NAMED])
    note = f"This page holds {len(ids):,} of the {total:,} games"
    if len(ids) + damaged < total:
        note += ", each entrant's earliest, to stay small"
    if ids:
        note += f": {named}{' and the others listed below' if len(runs) > _RANGES_NAMED else ''}"
    if damaged:
        note += f". {layout.MOVES} has missing or damaged rows for {damaged:,} game(s)"
    return f"{note}. Every game is in {layout.PGN}."
