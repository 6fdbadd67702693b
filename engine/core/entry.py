"""The compiled functions that Python calls, but for the search. Importing this module compiles them or loads them."""

import numba

from engine.core.board.attacks import PAWN
from engine.core.board.movegen import count_moves, legal_form, list_all_moves
from engine.core.board.notation import Text, put, put_number, put_position, put_san, put_uci
from engine.core.board.position import NO_MOVE, OTHER_VIEW, is_capture, make_move, piece_of
from engine.core.jit import compiled, entry_point
from engine.core.jit.intrinsics import check_signals, signed, unsigned
from engine.core.jit.records import Array, dtype_of
from engine.core.search.memo import MemoEntry, refill
from engine.core.state import State

STATES = numba.from_dtype(dtype_of(State))[::1]
"""Python passes the state as an array of one."""
ILLEGAL = -1
_SPACE, _COMMA, _NEWLINE = b" ,\n"


@compiled
def _perft(state: State, ply: int, depth: int) -> int:
    node, child = state.stack[unsigned(ply)], state.stack[unsigned(ply + 1)]
    if depth >= 5:
        check_signals()
    list_all_moves(node)
    total = 0
    if depth == 1:
        return signed(node.count)
    for index in range(node.count):
        make_move(state.weights, node.position, signed(node.moves[unsigned(index)]), child.position)
        total += count_moves(child) if depth == 2 else _perft(state, ply + 1, depth - 1)
    return total


@entry_point(STATES)
def perft(states: Array[State]) -> int:
    """Count the move sequences of the requested depth from the prepared position."""
    return _perft(states[0], signed(0), states[0].request.depth)


@entry_point(STATES, numba.int64[::1], numba.int64, numba.int64, numba.uint8[::1])
def transcribe(states: Array[State], moves: Array[int], halfmoves: int, fullmoves: int, text: Text) -> int:
    """Write a line of `fen,uci,san,legal moves` for each move from the prepared position, and return the length."""
    state = states[0]
    black, at = state.request.black, signed(0)
    for ply in range(len(moves)):
        node, child = state.stack[ply & 1], state.stack[~ply & 1]
        list_all_moves(node)
        move = legal_form(node, moves[ply] ^ OTHER_VIEW * black)
        if move == NO_MOVE:
            return ILLEGAL
        make_move(state.weights, node.position, move, child.position)
        at = put(text, put_position(text, at, node, black), signed(_SPACE))
        at = put(text, put_number(text, at, halfmoves), signed(_SPACE))
        at = put(text, put_number(text, at, fullmoves), signed(_COMMA))
        at = put(text, put_uci(text, at, move, black), signed(_COMMA))
        at = put(text, put_san(text, at, node, move, child, black), signed(_COMMA))
        at = put(text, put_number(text, at, node.count), signed(_NEWLINE))
        halfmoves = 0 if piece_of(move) == PAWN or is_capture(node.position, move) else halfmoves + 1
        fullmoves, black = fullmoves + black, black ^ 1
    return at


@entry_point(STATES, numba.from_dtype(dtype_of(MemoEntry))[::1])
def refill_memo(states: Array[State], old: Array[MemoEntry]) -> None:
    refill(states[0].table, old)
