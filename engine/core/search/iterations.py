"""A whole search: iterative deepening, and the passes over the root that one depth takes."""

from engine.constants import INFINITY, MAX_STATIC
from engine.core.board.position import NO_MOVE
from engine.core.jit import inlined, merged
from engine.core.jit.intrinsics import signed
from engine.core.search.aspiration import aspiration_width
from engine.core.search.limits import is_last_iteration
from engine.core.search.mtdf import first_guess, next_window
from engine.core.search.recall import keep_best_replies, take_recalled_move
from engine.core.search.root import search_root
from engine.core.search.sure_mates import may_mate_sooner, recall_mate
from engine.core.search.table import has_table, stored_move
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
        state.iteration = depth
        score = _search_depth(state, depth, score)
        note_seldepth(state)
        if state.status and not _has_found_better(state):
            break
        if state.status:
            depth, score = result.depth, state.root_score
        score = recall_mate(state, score) or score
        keep_line(state, depth, score)
        result.move, result.score, result.depth = state.root_move, score, depth
        if state.status:
            break
        keep_best_replies(state)
        has_mate = abs(score) > MAX_STATIC and not may_mate_sooner(state, depth, score)
        if (request.budgeted and has_mate) or is_last_iteration(state):
            break
    if result.move == NO_MOVE:
        result.move = root.moves[0] if state.root_move == NO_MOVE else state.root_move


@inlined
def _has_found_better(state: State) -> bool:
    """Under a game clock, an unfinished iteration counts if a move beat the last best, which a table puts first."""
    paced = state.last_iteration_at != 0 and has_table(state.options)
    return paced and state.result.depth > 0 and state.root_move != state.result.move


@merged
def _search_depth(state: State, depth: int, last_score: int) -> int:
    """Search the root until its bounds meet. A full window needs one pass."""
    lower, upper = signed(-INFINITY), signed(INFINITY)
    score, misses = first_guess(state.options, last_score), signed(0)
    while lower < upper and not state.status:
        alpha, beta = next_window(state.options, lower, upper, score)
        width = aspiration_width(state, depth, misses)
        if width:
            alpha, beta = max(score - width, -INFINITY), min(score + width, INFINITY)
        score = search_root(state, depth, alpha, beta)
        if width and not alpha < score < beta:
            misses += 1  # A search that prunes may not stand by a bound, so none is kept.
            continue
        if score > alpha:
            lower = score
        if score < beta:
            upper = score
    return score
