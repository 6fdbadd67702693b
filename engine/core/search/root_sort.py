"""Root sort: try first the moves after which the position looks best."""

from engine.core.board.position import make_move
from engine.core.evaluate import evaluate
from engine.core.intrinsics import signed
from engine.core.jit import inlined
from engine.core.search.sorting import sort_moves
from engine.core.state import State


@inlined
def sort_root(state: State) -> None:
    """The table move stays first. The pass counts no nodes or leaves."""
    root, child = state.stack[0], state.stack[1].position
    if state.options.root_sort:
        for at in range(root.count):
            make_move(state.weights, root.position, signed(root.moves[at]), child)
            state.sort_keys[at] = -evaluate(state, child)
        sort_moves(state, root, root.picker.early_count)
