"""A short search for each kind of limit, before game 1, to see whether an outside player keeps to it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import chess

from engine.time_manager import Clock
from harness.players import limits
from harness.players.outside import Patience
from harness.players.protocol import Forfeit

POSITION = "r2q1rk1/pp2bppp/2n1pn2/3p1b2/P2P4/1P2PN1P/1B1NBPP1/R2Q1RK1 w - - 1 13"
"""Quiet, with many moves, and in no opening book."""
PATIENCE = Patience(3.0)
CLOCK = Clock(1000)
_WARM_UP_MS = 200

Search = Callable[[chess.Board, str, int], float | None]
"""Searches under one limit, given by key and value, and returns what it used of that, if that is known.

Raises `TimeoutError` if the patience ends and nothing shows whether the limit is kept, or else `Forfeit`.
"""


class _Finding(NamedTuple):
    verdict: str
    evidence: str


def try_limits(name: str, search: Search, asked: Mapping[str, int], *, exact: bool) -> tuple[str, ...]:
    """The warnings. An `exact` player is one that should use its limit up."""
    ignored, failures = {}, []
    for key, limit in asked.items():
        try:
            if finding := _try_limit(search, key, limit, exact):
                ignored[key] = finding
        except Forfeit as failure:
            failures.append(f"{name} failed a trial move ({failure.termination}): {failure.detail.rstrip('.')}")
            break
    found = [
        f"{name} {own.verdict} {key}: {own.evidence}; {limits.advice(key, ignored)}" for key, own in ignored.items()
    ]
    return (*found, *failures)


def try_warm_up(name: str, search: Search) -> tuple[str, ...]:
    """A flag ends a class's process, so one that loads something in its first move may lose every game that way."""
    try:
        first, second = (search(chess.Board(POSITION), "tc", CLOCK.time_ms) or 0 for _ in range(2))
    except (TimeoutError, Forfeit):
        return ()  # The trial of its limits tells of these.
    if first - second < _WARM_UP_MS:
        return ()
    times = f"{first:,.0f} ms for its first move and {second:,.0f} ms for its second"
    return (f"{name} took {times}, which can cost it games on time; load what it needs in __init__, off the clock",)


def _try_limit(search: Search, key: str, limit: int, exact: bool) -> _Finding | None:
    unit = limits.UNITS[key]
    given = f"given {limit:,} {unit}{' for a whole game' * (key == 'tc')} in a trial"
    try:
        used = search(chess.Board(POSITION), key, limit)
        if used is not None and unit == "ms" and limits.overruns(key, limit, used):
            used = search(chess.Board(POSITION), key, limit)  # A first move, or a busy machine, may be slow once.
    except TimeoutError:
        return _Finding("may ignore", f"{given}, it had not moved after {PATIENCE.seconds:g} s")
    if used is not None and limits.overruns(key, limit, used):
        return _Finding("ignores", f"{given}, it went on to {used:,.0f}")
    if used is not None and exact and limits.falls_short(key, limit, used):
        return _Finding("ignores", f"{given}, it stopped at {used:,.0f}")
    return None
