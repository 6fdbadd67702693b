"""Whether the time manager keeps its flag in very fast games."""

import sys
import tempfile
from collections.abc import Iterator

import harness
from benchmarks.measure import Row

_GAMES, _CONTROL = 200, "1+0.01"
_SEARCH = {
    "algorithm": "pvs",
    "killer": "recent",
    "captures": "mvv_lva",
    "table": "on",
    "history": True,
    "quiescence": True,
    "keep": "game",
}


def flags(rounds: int) -> Iterator[Row]:
    """One match, so `rounds` is not used: the same search, built in and behind our own UCI engine."""
    engine = {"uci": [sys.executable, "-m", "harness", "uci"], "options": {k.title(): v for k, v in _SEARCH.items()}}
    entrants = [{"name": "built in", "tc": _CONTROL, **_SEARCH}, {"name": "through UCI", "tc": _CONTROL, **engine}]
    with tempfile.TemporaryDirectory() as folder:
        run = harness.run({"entrants": entrants, "matches": {"games": _GAMES}}, folder, quiet=True, report=False)
        games, moves = run.games, run.moves
    late = games[games["termination"].isin(["time_forfeit", "time_without_material"])]
    for name in run.entrant_names:
        fallen = sum(game[game["detail"].partition(":")[0]] == name for game in late.to_dict("records"))
        lowest = moves.loc[moves["entrant"] == name, "clock_ms"].min()
        measure = f"flags fallen in {len(games)} games at {_CONTROL}, {name}"
        yield Row(measure, f"lowest clock {lowest} ms", "", str(fallen))
