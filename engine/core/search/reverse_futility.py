"""Reverse futility pruning: near the horizon, a position that stands far above beta will stay there."""

from engine.constants import MAX_STATIC
from engine.core.jit import technique
from engine.core.search.tree import is_improving, static_score
from engine.core.search.window import may_prune
from engine.core.state import Node, State


@technique(otherwise=False)
def is_far_above_beta(state: State, node: Node, depth: int, alpha: int, beta: int) -> bool:
    if not state.options.reverse_futility or depth > state.options.reverse_futility_depth or abs(beta) > MAX_STATIC:
        return False
    if not may_prune(state.options, node, alpha, beta):
        return False
    a_ply = state.options.reverse_futility_margin
    margin = a_ply * depth - (a_ply // 2 if is_improving(state, node) else 0)
    above = static_score(state, node) - margin >= beta
    state.counters.reverse_futility_prunes += above
    return above
