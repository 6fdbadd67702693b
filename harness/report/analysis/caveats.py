"""What should temper a reading of the run: missing work, a busy machine, and limits that were not kept."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from engine.constants import MAX_STATIC
from engine.options import LIMITS
from harness.books.position import fen_key
from harness.players.limits import falls_short, overruns
from harness.players.termination import Termination
from harness.report.analysis.comparisons import is_timed
from harness.report.analysis.strength import sprt_path
from harness.report.analysis.study import RunStudy, Study

_MOST_WAITING = 0.25
_MOST_OVERRUNS, _MOST_SHORT, _MOST_TIMEOUTS = 0.1, 0.9, 0.5
"""Shares that honest players stay within. Mates and forced moves end many a search early."""


class Shortfall(NamedTuple):
    done: int
    planned: int


def missing_games(study: RunStudy) -> Shortfall | None:
    """In moves, if the config counts those. A match that its sequential test has decided lacks none."""
    done, planned = len(study.run.games), study.run.manifest["planned_games"]
    if moves := (study.run.config["matches"] or {}).get("moves"):
        played = int(study.run.games["plies"].sum())
        return Shortfall(played, moves) if played < moves else None
    if done >= planned or ((sequential := sprt_path(study)) and sequential[0].decision):
        return None
    return Shortfall(done, planned)


def missing_searches(study: RunStudy) -> Shortfall | None:
    """Of test positions."""
    sample = short_sample(study)
    positions = sample.done if sample else study.run.manifest["planned_positions"]
    done, planned = len(study.run.positions), positions * len(study.names)
    return Shortfall(done, planned) if done < planned else None


@lru_cache(maxsize=1)
def short_sample(study: RunStudy) -> Shortfall | None:
    """If the games are over, and hold fewer different positions than the config would sample from them."""
    run, planned = study.run, study.run.manifest["planned_positions"]
    if run.positions["position_id"].nunique() >= planned or not run.config["positions"]["from"] or missing_games(study):
        return None
    # A large run's openings alone fill the sample, which spares reading its moves.
    if _different(run.games.loc[run.games["plies"] > 0, "opening_fen"]) >= planned:
        return None
    held = _different(run.read_moves(["fen"])["fen"])
    return Shortfall(held, planned) if held < planned else None


def _different(fens: "pd.Series[str]") -> int:
    return len({fen_key(fen) for fen in fens.dropna().unique()})


class Waiting(NamedTuple):
    share: float
    entrant: str


def longest_wait(study: Study, *, timed: bool) -> Waiting | None:
    """Of the entrants with, or without, a limit in time: the one that waited most for a core, if that is much."""
    names = [name for name in study.names if is_timed(study.by_name[name]) == timed]
    waits = (Waiting(own.share_off_cpu(name), name) for own in (study.matches, study.positions) for name in names)
    return max((own for own in waits if own.share > _MOST_WAITING), default=None)


class Retimed(NamedTuple):
    searches: int
    """Those without a limit in time that were watched for interruptions."""
    by_cpu: int
    repeated: int
    timed: int
    """Those with a limit in time, likewise."""
    interrupted: int


def retimed(study: Study) -> Retimed:
    def counts(rows: pd.DataFrame) -> list[int]:
        untimed, waited = rows["repeats"].notna(), rows["waited_ns"] > 0
        marks = untimed, untimed & waited, rows["repeats"] > 0, ~untimed & rows["waited_ns"].notna(), ~untimed & waited
        return [int(own.sum()) for own in marks]

    return Retimed(*map(sum, zip(counts(study.matches.rows), counts(study.positions.rows), strict=True)))


def unsearched_moves(study: Study) -> dict[str, Shortfall]:
    """How many searches finished depth 1, by the timed built-in entrants that have one that did not."""
    found = {}
    for name, entrant in study.by_name.items():
        if entrant["kind"] == "builtin" and is_timed(entrant) and entrant["algorithm"] != "random":
            cut = _used(study, name, "depth") == 0
            if entrant["recall"]:  # It plays a recalled move without a search, and means to.
                cut &= _used(study, name, "nodes") > 0
            if cut.any():
                found[name] = Shortfall(int((~cut).sum()), len(cut))
    return found


class Breach(Enum):
    OVERRUN = auto()
    SHORTFALL = auto()
    SILENCE = auto()
    """It timed out, as an engine does that searches without end."""


class IgnoredLimit(NamedTuple):
    entrant: str
    key: str
    limit: int
    breach: Breach
    cases: int
    total: int
    median: float | None = None
    """What it used in those cases."""


def ignored_limits(study: Study) -> list[IgnoredLimit]:
    """Of outside players."""
    return [found for name in filter(study.counts_own_nodes, study.names) for found in _ignored_by(study, name)]


def _ignored_by(study: Study, name: str) -> Iterator[IgnoredLimit]:
    entrant = study.by_name[name]
    limits = {key: entrant[key] for key in LIMITS if entrant.get(key)}
    # A class may stop early as it likes, and so may an engine that has another limit to meet.
    exact = entrant["kind"] == "uci" and len(limits) == 1 and not entrant.get("tc")
    for key, limit in limits.items():
        used = _used(study, name, key).dropna()
        over, short = used[overruns(key, limit, used)], used[falls_short(key, limit, used)]
        if len(over) > _MOST_OVERRUNS * len(used):
            yield IgnoredLimit(name, key, limit, Breach.OVERRUN, len(over), len(used), over.median())
        elif exact and len(short) - _mates_found(study, name) > _MOST_SHORT * len(used):
            yield IgnoredLimit(name, key, limit, Breach.SHORTFALL, len(short), len(used), short.median())
        elif exact:
            timeouts, tasks = _timeouts(study, name)
            if timeouts > _MOST_TIMEOUTS * tasks:
                yield IgnoredLimit(name, key, limit, Breach.SILENCE, timeouts, tasks)


def _used(study: Study, name: str, column: str) -> "pd.Series[float]":
    used: pd.Series[float] = pd.concat([own.column(name, column) for own in (study.matches, study.positions)])
    return used


def _mates_found(study: Study, name: str) -> int:
    """In test positions, of which a whole suite may be mates."""
    return int((study.positions.column(name, "score").abs() > MAX_STATIC).sum())


def _timeouts(study: Study, name: str) -> tuple[int, int]:
    """How many of its games and test positions, and of how many."""
    games, positions = study.run.games, study.run.positions
    lost = games[games["termination"] == Termination.TIMEOUT]
    losers = Counter(lost["white"].where(lost["white_score"] == 0, lost["black"]))
    errors = positions.loc[positions["entrant"] == name, "error"]
    timed_out = int(errors.str.startswith(f"{Termination.TIMEOUT}:", na=False).sum())
    return losers[name] + timed_out, study.games_played[name] + len(errors)


def uncounted_searches(study: Study) -> dict[str, Shortfall]:
    """How many searches have a node count, where some lack one. A class that never counts is no surprise."""
    found = {}
    for name in filter(study.counts_own_nodes, study.names):
        nodes = _used(study, name, "nodes")
        if nodes.count() < len(nodes) and (nodes.count() or study.by_name[name]["kind"] == "uci"):
            found[name] = Shortfall(int(nodes.count()), len(nodes))
    return found
