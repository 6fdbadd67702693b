"""A whole search: iterative deepening, and the passes over the root that one depth takes."""

from engine.constants import INFINITY, MAX_STATIC
from engine.core.board.position import NO_MOVE
from engine.core.intrinsics import signed
from engine.core.jit import merged
from engine.core.search.limits import is_last_iteration
from engine.core.search.mtdf import first_guess, next_window
from engine.core.search.recall import keep_best_replies, take_recalled_move
from engine.core.search.root import search_root
from engine.core.search.table import stored_move
from engine.core.search.tree import static_score
from engine.core.search.variation import keep_line, note_seldepth
from engine.core.state import State


@merged
def choose_move(state: State) -> None:
    """Fill in `state.result` from the last iteration that finishes."""
    request, result, root = state.request, state.result, state.stack[0]
    result.move = take_recalled_move(state, root)
    if result.move != NO_MOVE:
        return
    state.root_move = signed(NO_MOVE) if request.banned_count else stored_move(state, root)
    score = static_score(state, root)
    for depth in range(1 if state.options.deepening else request.depth, request.depth + 1):
        score = _search_depth(state, depth, score)
        note_seldepth(state)
        if state.status:
            break
        keep_line(state, depth, score)
        result.move, result.score, result.depth = state.root_move, score, depth
        keep_best_replies(state)
        if (request.budgeted and abs(score) > MAX_STATIC) or is_last_iteration(state):
            break
    if result.move == NO_MOVE:
        result.move = root.moves[0] if state.root_move == NO_MOVE else state.root_move


@merged
def _search_depth(state: State, depth: int, last_score: int) -> int:
    """Search the root until its bounds meet. A full window needs one pass."""
    lower, upper = signed(-INFINITY), signed(INFINITY)
    score = first_guess(state.options, last_score)
    while lower < upper and not state.status:
        alpha, beta = next_window(state.options, lower, upper, score)
        score = search_root(state, depth, alpha, beta)
        if score > alpha:
            lower = score
        if score < beta:
            upper = score
    return score
