"""How the entrants that have a game clock used it."""

from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from harness.players.termination import Termination
from harness.players.time_control import TimeControl
from harness.report.analysis.comparisons import control_of
from harness.report.analysis.study import Study

_FLAGS = (Termination.TIME_FORFEIT, Termination.TIME_WITHOUT_MATERIAL)
FEWEST_GAMES = 3
"""For a move number to be drawn."""


class TimeUse(NamedTuple):
    games: int
    moves: int
    mean_time_ms: float
    longest_time_ms: float
    lowest_clock_ms: float
    """After a move, and before any time is added for it."""
    mean_final_clock_ms: float
    flags: int
    mean_depth: float


class Clocked(NamedTuple):
    entrant: str
    control: TimeControl
    games: int
    moves: pd.DataFrame
    """With `game_id`, `number` (of its own moves, from 1), `time_ms`, `depth`, `clock_ms` and `clock_after_ms`."""
    flagged: list[int]
    """The games in which its flag fell."""


@lru_cache(maxsize=1)
def clocked(study: Study) -> list[Clocked]:
    """Those that have played a game."""
    controls = {name: control_of(study.by_name[name]) for name in study.names if study.games_played[name]}
    if not any(controls.values()):
        return []
    rows = study.run.read_moves(["entrant", "ply", "time_ns", "depth", "clock_ms", "clock_after_ms"])
    rows = rows.assign(number=(rows["ply"] + 1) // 2, time_ms=rows["time_ns"] / 1e6)
    if study.is_imported:  # A file may name a time control and give no clocks.
        timed = set(rows["entrant"][rows["clock_after_ms"].notna()])
        controls = {name: control for name, control in controls.items() if name in timed}
    own, flags = rows.groupby("entrant", observed=True).indices, _flags(study.run.games)
    return [
        Clocked(name, control, study.games_played[name], rows.iloc[own.get(name, [])], list(flags.index[flags == name]))
        for name, control in controls.items()
        if control
    ]


def _flags(games: pd.DataFrame) -> "pd.Series[str]":
    """Whose flag fell, by game. A drawn game names no loser, but the flag is always that of the side to move."""
    fallen = games[games["termination"].isin(_FLAGS)].set_index("game_id")
    whites_turn = fallen["opening_fen"].str.contains(" w ") == (fallen["plies"] % 2 == 0)
    return fallen["white"].where(whites_turn, fallen["black"])


def time_use(own: Clocked) -> TimeUse:
    """A fallen flag counts as an empty clock. The move that felled it was never made, so it has no time."""
    moves, control = own.moves, own.control
    added = control.increment_ms + (control.base_ms * (moves["number"] % control.moves == 0) if control.moves else 0)
    final = moves.sort_values("number").groupby("game_id")["clock_after_ms"].last()
    final = pd.concat([final.drop(own.flagged, errors="ignore"), pd.Series(0.0, index=own.flagged)])
    return TimeUse(
        games=own.games,
        moves=len(moves),
        mean_time_ms=moves["time_ms"].mean(),
        longest_time_ms=moves["time_ms"].max(),
        lowest_clock_ms=0.0 if own.flagged else (moves["clock_after_ms"] - added).min(),
        mean_final_clock_ms=final.mean(),
        flags=len(own.flagged),
        mean_depth=moves["depth"].mean(),
    )


def by_move_number(own: Clocked) -> pd.DataFrame:
    """Over the games that last so long: the mean `clock_ms` and `time_ms`, and their `lowest` and `longest`."""
    found = own.moves.groupby("number").agg(
        games=("clock_ms", "size"),
        clock_ms=("clock_ms", "mean"),
        lowest=("clock_ms", "min"),
        time_ms=("time_ms", "mean"),
        longest=("time_ms", "max"),
    )
    return found[found["games"] >= min(FEWEST_GAMES, found["games"].max())]
