"""Ask the techniques that skip moves. A skipped move is no node.

Outside a trial, none skips a move in check, or before one is found that avoids mate, so a mate score is never their
doing. Nor is a check dropped: after a sacrifice the static score is hopeless, and the checks are what it was for.
"""

from engine.constants import MAX_STATIC
from engine.core.board.checks import gives_check
from engine.core.board.position import NO_MOVE, is_quiet
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.search.futility import are_quiets_futile, is_capture_futile
from engine.core.search.late_moves import are_quiets_too_late
from engine.core.search.see_pruning import gives_too_much_away
from engine.core.search.trace import trace_drop
from engine.core.search.trials import is_left_out, is_trial
from engine.core.state import Node, State


@technique(otherwise=None)
def weigh_quiet_moves(state: State, node: Node, depth: int, alpha: int, best: int, searched: int) -> None:
    """After a move that did not cut off: give up the quiet moves that remain, before they cost a sort."""
    if not (node.picker.quiets_dropped or node.position.checkers or best < -MAX_STATIC):
        late = are_quiets_too_late(state, node, depth, searched)
        node.picker.quiets_dropped = late or are_quiets_futile(state, node, depth, alpha)
        trace_drop(state, node, late)


@inlined
def _is_droppable(node: Node, move: int) -> bool:
    return is_quiet(node.position, move) and not gives_check(node.position, move)


@technique(otherwise=None)
def leave_out_dropped(state: State, node: Node, start: int) -> None:
    """Of freshly generated moves."""
    if node.picker.quiets_dropped:
        kept = start
        for at in range(start, node.count):
            move = node.moves[unsigned(kept)] = node.moves[unsigned(at)]
            kept += not _is_droppable(node, signed(move))
        node.count = kept


@inlined
def strike_out(state: State, node: Node, move: int) -> None:
    """The move in hand is skipped. It has not failed, so no history must blame it."""
    if is_quiet(node.position, move) or state.options.capture_history:
        node.moves[unsigned(node.picker.given - 1)] = NO_MOVE


@technique(otherwise=False)
def skips_move(state: State, node: Node, move: int, depth: int, alpha: int, best: int) -> bool:
    if is_trial(state, node) and is_left_out(state, node, move, alpha):
        strike_out(state, node, move)
        return True
    if best < -MAX_STATIC or node.position.checkers:
        return False
    if (node.picker.quiets_dropped and _is_droppable(node, move)) or gives_too_much_away(state, node, move, depth):
        strike_out(state, node, move)
        return True
    return False


@technique(otherwise=False)
def skips_capture(state: State, node: Node, move: int, standing: int, alpha: int) -> bool:
    """In quiescence. `standing` is the static score."""
    if node.position.checkers:
        return False
    return is_capture_futile(state, node, move, standing, alpha) or gives_too_much_away(state, node, move, signed(0))
