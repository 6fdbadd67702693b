"""Read a `go` command, and decide how long it may take."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import chess

from engine import values
from engine.constants import MAX_DEPTH
from engine.time_manager import ENDLESS, Allotment, Clock, allot

_NUMBERS = ("depth", "nodes", "movetime", "mate", "wtime", "btime", "winc", "binc", "movestogo")
_FLAGS = ("infinite", "ponder", "searchmoves")


@dataclass(frozen=True)
class Plan:
    limits: dict[str, int]
    """`depth` and `nodes`, for the searcher. Time is kept outside it, so that it outlives the move."""
    time: Allotment
    moves: list[chess.Move] | None
    """Those to choose from, if not all."""
    infinite: bool
    ponder: bool
    mate: bool
    lines: int = 1
    """How many of the best lines are wanted."""


def plan(
    words: list[str],
    board: chess.Board,
    own: dict[str, int],
    overhead_ms: int,
    warn: Callable[[str], None],
    mcts: bool = False,
) -> Plan:
    """A depth, nodes or a mate in `words` replaces the entrant's `own` limits. Time never lifts a depth or nodes."""
    go, moves = _read(words, board, warn)
    if mcts and ("depth" in go or "mate" in go or "depth" in own):
        warn("ignoring depth and mate: mcts does not search to a depth; use nodes, movetime or a clock")
        go, own = ({key: n for key, n in given.items() if key not in ("depth", "mate")} for given in (go, own))
    asked: dict[str, int] = {key: go[key] for key in ("depth", "nodes") if key in go}
    if "mate" in go:
        asked = {"depth": 2 * go["mate"] - 1, "nodes": ENDLESS} | asked
    infinite = "infinite" in go
    wanted = asked if asked or infinite else own
    if "movetime" in go:
        wanted = wanted | {"time_ms": go["movetime"] - min(overhead_ms, go["movetime"] // 10)}
    limits = {key: max(value, 1) for key, value in wanted.items()}
    if "depth" in limits:
        limits["depth"] = min(limits["depth"], MAX_DEPTH)
    side, time = "w" if board.turn else "b", Allotment()
    if f"{side}time" in go and not infinite:
        clock = Clock(go[f"{side}time"], go.get(f"{side}inc", 0), go.get("movestogo"))
        time = allot(clock, overhead_ms, paced=not limits, anytime=mcts)
    time = time._replace(hard_ms=min(time.hard_ms, limits.pop("time_ms", math.inf)))
    if infinite or time.hard_ms < math.inf:
        limits.setdefault("nodes", ENDLESS)
    return Plan(limits, time, moves or None, infinite, "ponder" in go, "mate" in go)


def _read(words: list[str], board: chess.Board, warn: Callable[[str], None]) -> tuple[dict[str, int], list[chess.Move]]:
    """The numbers and flags by name, and the legal moves among those after `searchmoves`."""
    go, moves, ignored, listing = dict[str, int](), list[chess.Move](), list[str](), False
    rest = iter(words)
    for word in rest:
        if word in _FLAGS:
            go[word], listing = 1, word == "searchmoves"
        elif word in _NUMBERS:
            listing = False
            try:
                go[word] = min(values.integer(next(rest, None), -(2**63), 2**64), ENDLESS)
            except ValueError as error:
                warn(f"ignoring go {word}: {error}")
        elif not listing:
            ignored.append(word)
        elif move := _legal_move(board, word):
            moves.append(move)
        else:
            warn(f"ignoring searchmoves {values.describe(word)}, which is no legal move here")
    if ignored:
        warn(f"ignoring what go does not support: {values.describe(' '.join(ignored))}")
    return go, moves


def _legal_move(board: chess.Board, word: str) -> chess.Move | None:
    try:
        return board.parse_uci(word)
    except ValueError:
        return None
