"""The history heuristic: a quiet move that has cut off anywhere in the tree is tried sooner everywhere."""

from engine.core.board.position import FROM_TO, fixed_view, is_capture
from engine.core.jit import inlined
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.search.sorting import sort_moves
from engine.core.state import Node, State


@inlined
def sort_by_history(state: State, node: Node, start: int) -> None:
    if state.options.history:
        for at in range(start, node.count):
            move = signed(node.moves[unsigned(at)])
            merit = state.history[fixed_view(node.position, move) & FROM_TO]
            state.sort_keys[unsigned(at)] = 0 if is_capture(node.position, move) else merit
        sort_moves(state, node, start)


@inlined
def reward_history(state: State, node: Node, depth: int, move: int) -> None:
    if state.options.history:
        state.history[fixed_view(node.position, move) & FROM_TO] += depth * depth


@inlined
def forget_history(state: State) -> None:
    if state.options.history:
        for at in range(len(state.history)):
            state.history[at] = 0
