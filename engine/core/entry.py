"""The compiled functions that Python calls. Importing this module compiles them or loads them."""

from typing import Any

import numba

from engine.core.attacks import PAWN
from engine.core.intrinsics import check_signals, signed, unsigned
from engine.core.jit import compiled, entry_point
from engine.core.limits import SIGNAL_INTERVAL
from engine.core.memo import MEMO_ENTRY, slot_for
from engine.core.movegen import count_moves, legal_form, list_all_moves
from engine.core.notation import put, put_number, put_position, put_san, put_uci
from engine.core.ordering import forget_ordering
from engine.core.position import IDENTITY, NO_MOVE, OTHER_VIEW, is_capture, load_position, make_move, piece_of
from engine.core.root import NO_SCORE, choose_move
from engine.core.state import RUNNING, STATE, State

_STATES = numba.from_dtype(STATE)[::1]
UNSOUND = -1
_SPACE, _COMMA, _NEWLINE = b" ,\n"


@entry_point(_STATES)
def prepare(states: Any) -> int:
    """Set up the requested search, off the clock. Lists the root's moves and returns their number."""
    state = states[0]
    root, result = state.stack[0], state.result
    if not load_position(state.weights, state.request, root.position):
        return UNSOUND
    if state.request.forget:
        forget_ordering(state)
    list_all_moves(root)
    result.move, result.score, result.depth, result.legal_moves = NO_MOVE, NO_SCORE, 0, root.count
    result.nodes = result.leaves = result.cutoffs = result.first_move_cutoffs = 0
    result.table_hits = result.table_probes = result.qnodes = 0
    state.status, state.root_move, state.out_of_time = RUNNING, NO_MOVE, 0
    state.next_poll, state.next_signal_check = 0, SIGNAL_INTERVAL
    return signed(root.count)


@entry_point(_STATES)
def search(states: Any) -> int:
    """Run the prepared search, and return its status. This call is all that `time_ns` covers."""
    state = states[0]
    choose_move(state)
    state.result.move &= IDENTITY
    return signed(state.status)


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


@entry_point(_STATES)
def perft(states: Any) -> int:
    """Count the move sequences of the requested depth from the prepared position."""
    return _perft(states[0], signed(0), states[0].request.depth)


@entry_point(_STATES, numba.int64[::1], numba.int64, numba.int64, numba.uint8[::1])
def transcribe(states: Any, moves: Any, halfmoves: int, fullmoves: int, text: Any) -> int:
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


@entry_point(_STATES, numba.from_dtype(MEMO_ENTRY)[::1])
def refill_memo(states: Any, old: Any) -> None:
    """Move the entries of finished searches from an outgrown memo into the state's new one."""
    memo = states[0].table
    memo.used = 0
    for at in range(len(old)):
        if memo.generation <= old[at].age < memo.age:
            entry = slot_for(memo, old[at].key)
            entry.key, entry.score, entry.age = old[at].key, old[at].score, old[at].age
            memo.used += 1
