"""History as engines keep it today: a quiet move gains for a cut-off, and those tried before it lose as much.

`butterfly` keeps a merit for each side's (from, to). `continuation` adds two by (piece, to): as a reply to the
opponent's last move, and as a sequel to our own.
"""

from engine.core.board.attacks import QUEEN
from engine.core.board.position import FROM_TO, NO_MOVE, is_quiet, piece_of, promotion_of, target_of
from engine.core.jit import compiled, inlined, technique
from engine.core.jit.intrinsics import clear, signed, unsigned
from engine.core.jit.records import Array
from engine.core.search.sorting import sort_moves
from engine.core.search.tree import node_at
from engine.core.state import Node, State
from engine.options import code_of

_CONTINUATION = code_of("quiets", "continuation")
_SCALE = 14
"""A merit stays within 2 to this power, as each change also takes back a part of what is there."""
_FIRST = 1 << 20


@inlined
def _piece_to(move: int) -> int:
    return unsigned(piece_of(move) << 6 | target_of(move))


@inlined
def _context(state: State, node: Node, back: int) -> int:
    """Which row of a continuation table: by the last move, or with `back` 1 by the one before. With none, row 0."""
    return _piece_to(node_at(state, node.ply - back).last_move if node.ply >= back else signed(NO_MOVE))


@inlined
def merit_of(state: State, node: Node, move: int) -> int:
    merits = state.merits[unsigned(node.position.side)]
    merit = signed(merits.butterfly[unsigned(move & FROM_TO)])
    if state.options.quiets == _CONTINUATION:
        merit += merits.replies[_context(state, node, signed(0))][_piece_to(move)]
        merit += merits.sequels[_context(state, node, signed(1))][_piece_to(move)]
    return merit


@technique(otherwise=None)
def sort_quiets(state: State, node: Node, start: int) -> None:
    """Captures and queenings that are still among them come first, and lesser promotions last."""
    if state.options.quiets:
        for at in range(start, node.count):
            move = signed(node.moves[unsigned(at)])
            if is_quiet(node.position, move):
                state.sort_keys[unsigned(at)] = merit_of(state, node, move)
            else:
                state.sort_keys[unsigned(at)] = -_FIRST if 0 < promotion_of(move) < QUEEN else _FIRST
        sort_moves(state, node, start)


@inlined
def bonus_for(state: State, depth: int) -> int:
    return min(state.options.history_bonus * depth, state.options.history_bonus_max)


@inlined
def nudged(merit: int, bonus: int) -> int:
    return merit + bonus - (merit * abs(bonus) >> _SCALE)


@compiled
def _add(state: State, node: Node, move: int, bonus: int) -> None:
    merits, from_to = state.merits[unsigned(node.position.side)], unsigned(move & FROM_TO)
    merits.butterfly[from_to] = nudged(signed(merits.butterfly[from_to]), bonus)
    if state.options.quiets == _CONTINUATION:
        replies: Array[int] = merits.replies[_context(state, node, signed(0))]
        sequels: Array[int] = merits.sequels[_context(state, node, signed(1))]
        replies[_piece_to(move)] = nudged(signed(replies[_piece_to(move)]), bonus)
        sequels[_piece_to(move)] = nudged(signed(sequels[_piece_to(move)]), bonus)


@technique(otherwise=None)
def reward_quiet(state: State, node: Node, depth: int, move: int) -> None:
    """After a move that cut off."""
    if state.options.quiets and is_quiet(node.position, move):
        bonus = bonus_for(state, depth)
        _add(state, node, move, bonus)
        for at in range(node.picker.given - 1):
            earlier = signed(node.moves[unsigned(at)])
            if earlier != NO_MOVE and is_quiet(node.position, earlier):
                _add(state, node, earlier, -bonus)


@technique(otherwise=None)
def forget_quiets(state: State) -> None:
    if state.options.quiets:
        clear(state.merits[0])
        clear(state.merits[1])
