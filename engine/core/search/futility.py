"""Futility pruning: near the horizon, only a capture can save a position that stands far below alpha."""

from engine.constants import MAX_STATIC, Skip
from engine.core.board.exchange import material_gain
from engine.core.jit import inlined
from engine.core.jit.intrinsics import signed
from engine.core.search.trace import trace_skip
from engine.core.search.tree import static_score
from engine.core.state import Node, State

_MOST_DEPTH = 4
_MARGIN, _MARGIN_A_PLY = 60, 90
_CAPTURE_MARGIN = 200
_FUTILE = int(Skip.FUTILITY)


@inlined
def are_quiets_futile(state: State, node: Node, depth: int, alpha: int) -> bool:
    if not state.options.futility or depth > _MOST_DEPTH or alpha > MAX_STATIC:
        return False
    futile = static_score(state, node) + _MARGIN + _MARGIN_A_PLY * depth <= alpha
    state.counters.futility_prunes += futile
    return futile


@inlined
def is_capture_futile(state: State, node: Node, move: int, standing: int, alpha: int) -> bool:
    """In quiescence, where it is known as delta pruning: even a free capture would fall short."""
    futile = state.options.futility != 0 and standing + material_gain(node.position, move) + _CAPTURE_MARGIN <= alpha
    trace_skip(state, node, move, signed(_FUTILE), futile)
    state.counters.futility_prunes += futile
    return futile
