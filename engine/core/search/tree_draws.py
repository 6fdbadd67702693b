"""`draws: tree`: repetition, the fifty-move rule and material that cannot force mate, at every node.

The first two make a node's score depend on the path to it, which a table does not know.
"""

from engine.core.board.attacks import BISHOP, KNIGHT, PAWN, QUEEN, ROOK
from engine.core.board.movegen import is_checkmate
from engine.core.board.position import NULL_MOVE, full_key, is_capture, piece_of
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import popcount, unsigned
from engine.core.search.draws import draws_on_return
from engine.core.search.tree import node_at
from engine.core.state import FIFTY_MOVES, Node, Position, State


@inlined
def _cannot_force_mate(position: Position) -> bool:
    """No more than a minor piece each, or two knights against a bare king."""
    pieces = position.pieces
    if pieces[PAWN] | pieces[ROOK] | pieces[QUEEN]:
        return False
    minors = pieces[KNIGHT] | pieces[BISHOP]
    ours, theirs = popcount(minors & position.us), popcount(minors & position.them)
    return max(ours, theirs) <= 1 or (ours + theirs == 2 and not pieces[BISHOP])


@inlined
def _repeats(state: State, node: Node) -> bool:
    """Within the search one repetition is enough: whoever chose it once would choose it again.

    A position from before the root must have stood twice, as the players may now choose otherwise.
    """
    here = FIFTY_MOVES + node.ply
    key = state.path[unsigned(here)] = full_key(node.position)
    back, stood = 4, draws_on_return(state.options)
    while back <= node.halfmoves and back <= here:
        if state.path[unsigned(here - back)] == key:
            if stood or back <= node.ply:
                return True
            stood = True
        back += 2
    return False


@technique(otherwise=None)
def start_path(state: State, root: Node) -> None:
    root.halfmoves = state.request.halfmoves
    state.path[FIFTY_MOVES] = full_key(root.position)


@technique(otherwise=False)
def is_drawn(state: State, node: Node) -> bool:
    """On entering a node below the root. It also keeps the path's books, in which a null move counts as a pawn's."""
    if not state.options.draws:
        return False
    parent, move = node_at(state, node.ply - 1), node.last_move
    fresh = move == NULL_MOVE or piece_of(move) == PAWN or is_capture(parent.position, move)
    node.halfmoves = 0 if fresh else parent.halfmoves + 1
    drawn = _repeats(state, node) or node.halfmoves >= FIFTY_MOVES or _cannot_force_mate(node.position)
    drawn = drawn and not is_checkmate(node)
    state.counters.tree_draws += drawn
    return drawn
