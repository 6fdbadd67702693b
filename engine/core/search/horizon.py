"""Where the full-width search ends, and what a position is worth there."""

from engine.core.jit import inlined, technique
from engine.core.search.quiescence import quiesce
from engine.core.search.tree import leaf_score, node_at
from engine.core.state import MAX_TREE_PLY, State


@inlined
def is_past_horizon(ply: int, depth: int) -> bool:
    """A reduction may take the depth below 0, and extensions may keep it from falling at all."""
    return depth <= 0 or ply >= MAX_TREE_PLY


@technique(otherwise=False)
def _looks_at_leaves(state: State) -> bool:
    return bool(state.options.draws or state.options.check_extension)


@inlined
def is_leaf(state: State, depth: int) -> bool:
    """Most nodes are leaves. They need no window, so their parent scores them without a call."""
    return depth <= 0 and not (state.options.quiescence or _looks_at_leaves(state))


@inlined
def horizon_score(state: State, ply: int, alpha: int, beta: int) -> int:
    if state.options.quiescence:
        return quiesce(state, ply, alpha, beta)
    return leaf_score(state, node_at(state, ply), ply)
