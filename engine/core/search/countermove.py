"""The countermove heuristic: the quiet move that refuted a move once may refute it in another position too.

Uiterwijk, "The Countermove Heuristic".
"""

from engine.core.board.position import FROM_TO, IDENTITY, NO_MOVE, NULL_MOVE, is_quiet
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import unsigned
from engine.core.state import Node, State


@inlined
def _slot(node: Node) -> int:
    return unsigned(node.position.side << 12 | node.last_move & FROM_TO)


@technique(otherwise=NO_MOVE)
def countermove_for(state: State, node: Node) -> int:
    """The root and a null move have none: their slot stays empty."""
    return state.countermoves[_slot(node)] if state.options.countermove else NO_MOVE


@technique(otherwise=None)
def learn_countermove(state: State, node: Node, move: int, cut: bool) -> None:
    if state.options.countermove and node.last_move != NO_MOVE and node.last_move != NULL_MOVE:
        if node.picker.given == node.picker.countermove_at:
            state.counters.countermove_tries += 1
            state.counters.countermove_cutoffs += cut
        if cut and is_quiet(node.position, move):
            state.countermoves[_slot(node)] = move & IDENTITY


@technique(otherwise=None)
def forget_countermoves(state: State) -> None:
    if state.options.countermove:
        for at in range(len(state.countermoves)):
            state.countermoves[at] = NO_MOVE
