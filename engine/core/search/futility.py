"""Futility pruning: near the horizon, only a capture can save a position that stands far below alpha."""

from engine.constants import MAX_STATIC, Skip
from engine.core.board.exchange import material_gain
from engine.core.jit import inlined
from engine.core.jit.intrinsics import signed
from engine.core.search.trace import trace_skip
from engine.core.search.tree import static_score
from engine.core.state import Node, State

_FUTILE = int(Skip.FUTILITY)


@inlined
def are_quiets_futile(state: State, node: Node, depth: int, alpha: int) -> bool:
    options = state.options
    if not options.futility or depth > options.futility_depth or alpha > MAX_STATIC:
        return False
    futile = static_score(state, node) + options.futility_base + options.futility_margin * depth <= alpha
    state.counters.futility_prunes += futile
    return futile


@inlined
def is_capture_futile(state: State, node: Node, move: int, standing: int, alpha: int) -> bool:
    """In quiescence, where it is known as delta pruning: even a free capture would fall short."""
    options = state.options
    futile = options.futility != 0 and standing + material_gain(node.position, move) + options.delta_margin <= alpha
    trace_skip(state, node, move, signed(_FUTILE), futile)
    state.counters.futility_prunes += futile
    return futile
