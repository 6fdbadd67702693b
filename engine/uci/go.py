"""Read a `go` command, and decide how long it may take."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import chess

from engine import values
from engine.constants import MAX_DEPTH

_ENDLESS = 10**15
"""A node budget that is never met. It makes the search deepen, and end once it has found a mate."""

_NUMBERS = ("depth", "nodes", "movetime", "mate", "wtime", "btime", "winc", "binc", "movestogo")
_FLAGS = ("infinite", "ponder")
_MOVES_AHEAD = 30


@dataclass(frozen=True)
class Plan:
    limits: dict[str, int]
    """`depth` and `nodes`, for the searcher. Time is kept outside it, so that it outlives the move."""
    hard_s: float = math.inf
    """When the search is stopped."""
    soft_s: float = math.inf
    """An iteration that ends after this is the last: the next would not finish."""
    infinite: bool = False
    ponder: bool = False


def plan(
    words: list[str], turn: chess.Color, own: dict[str, int], overhead_ms: int, warn: Callable[[str], None]
) -> Plan:
    """A limit in `words` replaces the entrant's `own`. Clocks only ever shorten a search."""
    go = _read(words, warn)
    asked = {key: go[word] for word, key in (("depth", "depth"), ("nodes", "nodes")) if word in go}
    if "mate" in go:
        asked = {"depth": 2 * go["mate"] - 1, "nodes": _ENDLESS} | asked
    if "movetime" in go:
        asked["time_ms"] = go["movetime"] - min(overhead_ms, go["movetime"] // 10)
    infinite = "infinite" in go
    limits = {key: max(value, 1) for key, value in (asked if asked or infinite else own).items()}
    if "depth" in limits:
        limits["depth"] = min(limits["depth"], MAX_DEPTH)
    hard, soft = float(limits.pop("time_ms", math.inf)), math.inf
    side = "w" if turn else "b"
    if f"{side}time" in go and not infinite:
        usable = max(go[f"{side}time"] - overhead_ms, 0)
        moves = min(max(go.get("movestogo") or _MOVES_AHEAD, 1), _MOVES_AHEAD)
        share = usable / moves + 0.75 * max(go.get(f"{side}inc", 0), 0)
        if not limits and hard == math.inf:
            soft = share / 2
        hard = min(hard, 2 * share, 0.6 * usable)
    if infinite or hard < math.inf:
        limits.setdefault("nodes", _ENDLESS)
    return Plan(limits, hard / 1000, soft / 1000, infinite, "ponder" in go)


def _read(words: list[str], warn: Callable[[str], None]) -> dict[str, int]:
    go, ignored = {}, []
    rest = iter(words)
    for word in rest:
        if word in _FLAGS:
            go[word] = 1
        elif word in _NUMBERS:
            try:
                go[word] = min(values.integer(next(rest, None), -(2**63), 2**64), _ENDLESS)
            except ValueError as error:
                warn(f"ignoring go {word}: {error}")
        else:
            ignored.append(word)
    if ignored:
        warn(f"ignoring what go does not support: {values.describe(' '.join(ignored))}")
    return go
