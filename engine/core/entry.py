"""The compiled functions that Python calls. Importing this module compiles them or loads them."""

import numba

from engine.core.board.attacks import PAWN
from engine.core.board.movegen import count_moves, legal_form, list_all_moves
from engine.core.board.notation import Text, put, put_number, put_position, put_san, put_uci
from engine.core.board.position import IDENTITY, NO_MOVE, OTHER_VIEW, is_capture, load_position, make_move, piece_of
from engine.core.intrinsics import check_signals, clear, signed, unsigned
from engine.core.jit import compiled, entry_point
from engine.core.records import Array, dtype_of
from engine.core.search.iterations import choose_move
from engine.core.search.learning import forget
from engine.core.search.limits import SIGNAL_INTERVAL
from engine.core.search.memo import MemoEntry, refill
from engine.core.search.tree import UNKNOWN
from engine.core.search.variation import unmark_plies
from engine.core.state import RUNNING, State

STATES = numba.from_dtype(dtype_of(State))[::1]
"""Python passes the state as an array of one."""
UNSOUND = -1
_SPACE, _COMMA, _NEWLINE = b" ,\n"


@entry_point(STATES)
def prepare(states: Array[State]) -> int:
    """Set up the requested search, off the clock. Lists the root's moves and returns their number."""
    state = states[0]
    root, result = state.stack[0], state.result
    if not load_position(state.weights, state.request, root.position):
        return UNSOUND
    if state.request.forget:
        forget(state)
    list_all_moves(root)
    root.last_move, root.cached_score = NO_MOVE, UNKNOWN
    result.move, result.score, result.depth, result.legal_moves = NO_MOVE, UNKNOWN, 0, root.count
    unmark_plies(state)
    clear(state.counters)
    state.status = RUNNING
    state.next_poll, state.next_signal_check = 0, SIGNAL_INTERVAL
    return root.count


@entry_point(STATES)
def search(states: Array[State]) -> int:
    """Run the prepared search, and return its status. This call is all that `time_ns` covers."""
    state = states[0]
    choose_move(state)
    state.result.move &= IDENTITY
    return state.status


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
            return UNSOUND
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
