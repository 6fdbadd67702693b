"""Late-move pruning: near the horizon, once enough moves have failed, the quiet ones that remain would fail too."""

from engine.core.jit import inlined
from engine.core.search.tree import is_improving
from engine.core.state import Node, State


@inlined
def are_quiets_too_late(state: State, node: Node, depth: int, searched: int) -> bool:
    if not state.options.late_move_pruning or depth > state.options.late_move_depth:
        return False
    enough = state.options.late_move_base + depth * depth
    late = searched >= enough or (searched >= enough // 2 and not is_improving(state, node))
    state.counters.late_move_prunes += late
    return late
