"""The search below the root: one fail-soft negamax."""

from engine.constants import INFINITY, MAX_STATIC
from engine.core.board.position import NO_MOVE
from engine.core.hooks import PRUNED
from engine.core.jit import compiled, merged
from engine.core.jit.intrinsics import signed
from engine.core.search.check_extension import check_extension
from engine.core.search.correction import learn_correction
from engine.core.search.horizon import horizon_score, is_leaf, is_past_horizon
from engine.core.search.iir import internal_reduction
from engine.core.search.learning import learn_from_cutoff, learn_from_failure
from engine.core.search.limits import must_stop
from engine.core.search.lmr import late_move_reduction
from engine.core.search.null_move import null_move_reduction, play_null_move, trusts_null_move
from engine.core.search.picker import next_move, start_moves
from engine.core.search.plugin import note_window, plugin_verdict, tell_of_cutoff
from engine.core.search.probcut import REDUCTION, probcut_bar
from engine.core.search.pruning import skips_move, weigh_quiet_moves
from engine.core.search.pvs import tries_null_window
from engine.core.search.quick_leaf import has_quick_leaves, is_quick_leaf, play_quick_leaf
from engine.core.search.recall import note_reply
from engine.core.search.reverse_futility import is_far_above_beta
from engine.core.search.singular import extension_for, singular_bar, singular_extension
from engine.core.search.table import probe_table, store_table
from engine.core.search.trace import trace_resume, trace_score, trace_window
from engine.core.search.tree import (
    UNKNOWN,
    fix_static_score,
    leaf_score,
    node_at,
    play,
    score_without_moves,
    static_score,
)
from engine.core.search.tree_draws import is_drawn
from engine.core.search.trials import GOOD_CAPTURES, is_trial, set_trial
from engine.core.search.variation import extend_line
from engine.core.search.window import raised_alpha
from engine.core.state import Node, State


@compiled
def negamax(state: State, ply: int, depth: int, alpha: int, beta: int) -> int:
    """The value of the node at `ply`: exact between alpha and beta, else a bound on the side it fell.

    Once `state.status` is set, the value means nothing.
    """
    node, child = node_at(state, ply), node_at(state, ply + 1)
    trace_window(state, ply, depth, alpha, beta)

    # Step 1. A draw ends the line. So does the horizon, unless a check pushes it back.
    if is_drawn(state, node):
        return 0
    depth += check_extension(state, node)
    if is_past_horizon(ply, depth):
        return horizon_score(state, ply, alpha, beta)

    # Step 2. Ask the table for the score, or else for a move to try first.
    known, table_move = probe_table(state, node, ply, depth, alpha, beta)
    if known != UNKNOWN:
        return known

    # Step 3. Search no move if the position is so good that it holds beta as it stands, or after a pass.
    fix_static_score(state, node)
    if is_far_above_beta(state, node, depth, alpha, beta):
        return static_score(state, node)
    reduction = null_move_reduction(state, node, depth, alpha, beta)
    if reduction and not must_stop(state):
        play_null_move(state, node, child)
        score = -negamax(state, ply + 1, depth - reduction - 1, -beta, -beta + 1)
        trace_score(state, ply + 1, -score)
        if state.status:
            return 0
        if score >= beta:
            if trusts_null_move(state, node, depth):
                return min(score, MAX_STATIC)
            depth = max(depth - reduction, 1)

    # Step 4. Spend less on a node that the table has no move for.
    depth -= internal_reduction(state, depth, table_move)

    # Step 5. Try some moves less deeply. They may show that beta holds, or that the table move is the only good one.
    bar, extension = probcut_bar(state, node, depth, alpha, beta), signed(0)
    if bar != UNKNOWN:
        score = _trial(state, node, ply, depth - REDUCTION, bar, signed(GOOD_CAPTURES))
        if score >= bar and not state.status:
            state.counters.probcut_cutoffs += 1
            return min(score, MAX_STATIC)
        trace_resume(state, ply)
        if state.status:
            return 0
    bar = singular_bar(state, node, depth, table_move)
    if bar != UNKNOWN:
        score = _trial(state, node, ply, (depth - 1) // 2, bar, table_move)
        if score >= bar >= beta and not state.status:
            state.counters.multi_cuts += 1
            return bar
        trace_resume(state, ply)
        if state.status:
            return 0
        extension = singular_extension(state, node, bar, score, beta)

    # Step 6. Search the moves in order, but for those that look hopeless.
    note_window(state, node, depth, alpha, beta)
    start_moves(state, node, ply, table_move)
    original_alpha, best, best_move, searched = alpha, signed(-INFINITY), signed(NO_MOVE), signed(0)
    quick = has_quick_leaves(state, node, depth)
    while True:
        move = next_move(state, node)
        if move == NO_MOVE:
            break
        if skips_move(state, node, move, depth, alpha, best):
            continue
        verdict = plugin_verdict(state, node, move, alpha, searched)
        if verdict == PRUNED:
            continue
        if must_stop(state):
            return 0
        searched += 1
        if quick and is_quick_leaf(node, move):
            score = play_quick_leaf(state, node, move, child, alpha, beta)
        else:
            play(state, node, move, child)
            plies = depth - 1 + extension_for(state, move, table_move, extension)
            score = search_child(state, ply + 1, plies, alpha, beta, searched, verdict)
            if state.status:
                return 0
        trace_score(state, ply + 1, -score)

        # Step 7. Keep the best, and stop at one that the opponent would never allow.
        if score > best:
            best, best_move = score, move
            if best >= beta:
                learn_from_cutoff(state, node, ply, depth, move, searched)
                tell_of_cutoff(state, node, move, alpha, searched)
                break
            if best > alpha:
                extend_line(node, move, child)
            alpha = raised_alpha(state.options, alpha, best)
        learn_from_failure(state, node, ply, move)
        weigh_quiet_moves(state, node, depth, alpha, best, searched)

    # Step 8. No legal move is checkmate or stalemate. A trial has left moves out, so its result is not kept.
    if is_trial(state, node):
        return best if searched else alpha
    if searched == 0:
        best = score_without_moves(node, ply)
    else:
        learn_correction(state, node, depth, original_alpha, beta, best, best_move)

    # Step 9. Remember the result.
    store_table(state, node, ply, depth, original_alpha, beta, best, best_move)
    if best > original_alpha:
        note_reply(state, node, ply, best_move)
    return best


@merged
def _trial(state: State, node: Node, ply: int, depth: int, bar: int, moves: int) -> int:
    """The score of some of the node's moves in a null window."""
    set_trial(state, node, moves)
    score = negamax(state, ply, depth, bar - 1, bar)
    set_trial(state, node, signed(NO_MOVE))
    return score


@merged
def search_child(state: State, ply: int, depth: int, alpha: int, beta: int, number: int, verdict: int) -> int:
    """The score of a node's `number`-th move, which led to the child at `ply`. The window is the parent's.

    `verdict` is the plies that a plug-in takes off, or if it is negative, adds.
    """
    depth -= min(verdict, 0)
    if is_leaf(state, depth):
        trace_window(state, ply, depth, -beta, -alpha)
        score = -leaf_score(state, node_at(state, ply), ply)
    else:
        reduction = late_move_reduction(state, ply - 1, depth + 1, alpha, beta, number)
        reduction, score = min(reduction + max(verdict, 0), depth), alpha
        if reduction:
            score = -negamax(state, ply, depth - reduction, -alpha - 1, -alpha)
            state.counters.reductions += 1
            state.counters.researches += score > alpha and not state.status
        if not reduction or (score > alpha and not state.status):
            null_window = tries_null_window(state.options, number)
            score = -negamax(state, ply, depth, -alpha - 1 if null_window else -beta, -alpha)
            if null_window and alpha < score < beta and not state.status:
                score = -negamax(state, ply, depth, -beta, -alpha)
    return score
