"""Root sort: try first the moves after which the position looks best."""

from engine.core.board.position import make_move
from engine.core.jit import inlined
from engine.core.search.sorting import sort_moves
from engine.core.search.tree import evaluate_node
from engine.core.state import State


@inlined
def sort_root(state: State) -> None:
    """The table move stays first. The pass counts no nodes or leaves."""
    root, child = state.stack[0], state.stack[1]
    if state.options.root_sort:
        for at in range(root.count):
            child.last_move = root.moves[at]
            make_move(state.weights, root.position, child.last_move, child.position)
            state.sort_keys[at] = -evaluate_node(state, child)
        sort_moves(state, root, root.picker.early_count)
