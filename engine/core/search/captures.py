"""The order of captures."""

from engine.core.board.exchange import loses_more_than
from engine.core.board.position import is_capture, piece_of, piece_on, target_of
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.search.capture_history import capture_key
from engine.core.search.sorting import sort_moves
from engine.core.state import Node, State
from engine.options import code_of

_SEE = code_of("captures", "see")


@inlined
def sort_by_mvv_lva(state: State, node: Node, start: int) -> None:
    """Most valuable victim, then least valuable attacker, by kind: pawn < knight < bishop < rook < queen."""
    if node.count - start < 2:
        return
    for at in range(start, node.count):
        move = signed(node.moves[at])
        worth = capture_key(state, node, move) or 8 * (1 + piece_on(node.position, target_of(move))) - piece_of(move)
        state.sort_keys[at] = worth if is_capture(node.position, move) else 0
    sort_moves(state, node, start)


@technique(otherwise=None)
def put_off_losing_captures(state: State, node: Node, start: int) -> None:
    """Take those that lose the exchange out of the list, and keep them in their order."""
    if state.options.captures == _SEE:
        picker, kept = node.picker, start
        for at in range(start, node.count):
            move = signed(node.moves[at])
            if loses_more_than(node.position, move, signed(0)):
                state.losing[unsigned(node.ply)][picker.losing_count] = move
                picker.losing_count += 1
            else:
                node.moves[kept] = move
                kept += 1
        node.count = kept


@technique(otherwise=None)
def list_losing_captures(state: State, node: Node) -> None:
    node.picker.losing_from = node.count
    for at in range(node.picker.losing_count):
        node.moves[node.count] = state.losing[unsigned(node.ply)][at]
        node.count += 1


@technique(otherwise=None)
def count_losing_capture(state: State, node: Node) -> None:
    """After any move, in case it was one of those."""
    state.counters.losing_captures += node.picker.given > node.picker.losing_from
