"""The SAN of every move in a traced tree. python-chess would take twenty times as long as all the rest."""

from engine.core.board.movegen import list_all_moves
from engine.core.board.notation import Text, put, put_san
from engine.core.board.position import DRAWS, NULL_MOVE, make_move, pass_turn
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.jit.records import Array
from engine.core.state import State

LONGEST_SAN = 8
_NEWLINE = ord("\n")


def spell(states: Array[State], plies: Array[int], moves: Array[int], text: Text) -> int:
    """The moves come in the order of search, from the prepared position. Each gets a line; a null move's is empty."""
    state, at = states[0], signed(0)
    for index in range(len(moves)):
        ply, move = plies[index], moves[index] & ~DRAWS
        node, child = state.stack[unsigned(ply - 1)], state.stack[unsigned(ply)]
        if move == NULL_MOVE:
            pass_turn(node.position, child.position)
        else:
            list_all_moves(node)
            make_move(state.weights, node.position, move, child.position)
            at = put_san(text, at, node, move, child, state.request.black ^ (ply - 1) & 1)
        at = put(text, at, signed(_NEWLINE))
    return at
