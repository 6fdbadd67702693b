"""What happens above `negamax`: iterative deepening, and the null-window passes of MTD(f) and SSS*."""

from engine.constants import INFINITY, MAX_STATIC
from engine.core.evaluate import evaluate
from engine.core.intrinsics import signed
from engine.core.jit import merged
from engine.core.ordering import order_root
from engine.core.position import NO_MOVE
from engine.core.recall import copy_replies, recalled_move
from engine.core.search import negamax
from engine.core.state import MTDF, SSS, TRANSPOSITIONS, State
from engine.core.table import probe_table

NO_SCORE = INFINITY


@merged
def _search_depth(state: State, depth: int, guess: int) -> int:
    """Close in on the root's value. A full window needs one pass.

    MTD(f) tests null windows from a guess. SSS* is the same with a guess of infinity (Plaat,
    Schaeffer, Pijls and de Bruin, "Best-First Fixed-Depth Minimax Algorithms").
    """
    options = state.options
    lower, upper = signed(-INFINITY), signed(INFINITY)
    score = upper if options.algorithm == SSS else guess
    while lower < upper and not state.status:
        alpha, beta = lower, upper
        if options.algorithm in (MTDF, SSS):
            test = max(score, lower + 1)
            alpha, beta = test - 1 - options.strict, test + options.strict
        order_root(state, state.root_move if options.table == TRANSPOSITIONS else signed(NO_MOVE))
        score = negamax(state, signed(0), depth, alpha, beta)
        if score > alpha:
            lower = score
        if score < beta:
            upper = score
    return score


@merged
def choose_move(state: State) -> None:
    """Fill in `state.result` from the last iteration that finishes."""
    request, result, root = state.request, state.result, state.stack[0]
    if state.options.recall:
        result.move = recalled_move(state.replies_kept, root)
        state.replies_kept.count = 0
        if result.move != NO_MOVE:
            return
    if state.options.table == TRANSPOSITIONS:
        state.root_move = probe_table(state, root.position, signed(0), signed(0), signed(0), signed(0))[1]
    score = evaluate(state.weights, root.position)
    for depth in range(1 if state.options.deepening else request.depth, request.depth + 1):
        score = _search_depth(state, depth, score)
        if state.status:
            break
        result.move, result.score, result.depth = state.root_move, score, depth
        copy_replies(state.replies_best, state.replies_kept)
        if request.budgeted and abs(score) > MAX_STATIC:
            break
    if result.move == NO_MOVE:
        result.move = root.moves[0] if state.root_move == NO_MOVE else state.root_move
