"""Ask the techniques that skip moves. A skipped move is no node.

None skips a move in check, or before one is found that avoids mate, so a mate score is never their doing.
"""

from engine.constants import MAX_STATIC
from engine.core.board.position import is_quiet
from engine.core.intrinsics import signed
from engine.core.jit import technique
from engine.core.search.futility import are_quiets_futile, is_capture_futile
from engine.core.search.late_moves import are_quiets_too_late
from engine.core.search.see_pruning import gives_too_much_away
from engine.core.state import Node, State


@technique(otherwise=None)
def weigh_quiet_moves(state: State, node: Node, depth: int, alpha: int, best: int, searched: int) -> None:
    """After a move that did not cut off: give up the quiet moves that remain, before they cost a listing."""
    if not (node.picker.quiets_dropped or node.position.checkers or best < -MAX_STATIC):
        late = are_quiets_too_late(state, node, depth, searched)
        node.picker.quiets_dropped = late or are_quiets_futile(state, node, depth, alpha)


@technique(otherwise=False)
def skips_move(state: State, node: Node, move: int, depth: int, best: int) -> bool:
    if node.picker.quiets_dropped and is_quiet(node.position, move):
        return True
    return best >= -MAX_STATIC and not node.position.checkers and gives_too_much_away(state, node, move, depth)


@technique(otherwise=False)
def skips_capture(state: State, node: Node, move: int, standing: int, alpha: int) -> bool:
    """In quiescence. `standing` is the static score."""
    if node.position.checkers:
        return False
    return is_capture_futile(state, node, move, standing, alpha) or gives_too_much_away(state, node, move, signed(0))
