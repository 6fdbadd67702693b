"""The search: one fail-soft negamax, with every technique a switch."""

from engine.constants import INFINITY, MATE
from engine.core.horizon import leaf_score, quiesce
from engine.core.intrinsics import signed, unsigned
from engine.core.jit import compiled
from engine.core.killers import WEIGHTED, penalise_killer
from engine.core.limits import must_stop
from engine.core.memo import probe_memo, store_memo
from engine.core.ordering import DONE, learn_from_cutoff, more_moves, start_moves
from engine.core.position import DRAWS, NO_MOVE, make_move
from engine.core.recall import copy_replies, note_reply
from engine.core.state import MEMO, MINIMAX, PVS, TRANSPOSITIONS, State
from engine.core.table import UNKNOWN, probe_table, store_table


@compiled
def negamax(state: State, ply: int, depth: int, alpha: int, beta: int) -> int:
    """The value of `state.stack[ply]`: exact between alpha and beta, else a bound on the side it fell.

    The caller lists the root's moves. Once `state.status` is set, the value means nothing.
    """
    options, counters = state.options, state.result
    node, child = state.stack[unsigned(ply)], state.stack[unsigned(ply + 1)]
    position = node.position

    # Step 1. Ask the table. The root is left out: draws by history make its value depend on the game.
    hint = signed(NO_MOVE)
    if ply > 0 and (options.table == MEMO or (options.table == TRANSPOSITIONS and depth > 0)):
        if options.table == MEMO:
            known = probe_memo(state, position, ply, depth)
        else:
            known, hint = probe_table(state, position, ply, depth, alpha, beta)
        counters.table_probes += 1
        if known != UNKNOWN:
            counters.table_hits += 1
            return known

    # Step 2. At the horizon, evaluate.
    if depth == 0:
        score = quiesce(state, ply, alpha, beta) if options.quiescence else leaf_score(state, node, ply)
        if options.table == MEMO and not state.status:
            store_memo(state, position, ply, depth, score)
        return score

    # Step 3. Search the moves in order, until one cuts off.
    if ply > 0:
        start_moves(state, node, ply, depth, hint)
    above_leaves = depth == 1 and not options.quiescence and options.table != MEMO
    weighing = options.killer == WEIGHTED and ply > 0
    first_alpha, best, best_move, searched = alpha, signed(-INFINITY), signed(NO_MOVE), 0
    while searched < node.count or (node.stage != DONE and more_moves(state, node)):
        if must_stop(state):
            return 0
        move = signed(node.moves[unsigned(searched)])
        make_move(state.weights, position, move, child.position)
        counters.nodes += 1
        searched += 1

        # Step 4. Score the move. PVS first asks only whether a later move beats alpha.
        if ply == 0:
            state.replies_seen.count = 0
        if move & DRAWS:
            score = 0
        elif above_leaves:
            score = -leaf_score(state, child, ply + 1)
        else:
            scouting = options.algorithm == PVS and searched > 1
            score = -negamax(state, ply + 1, depth - 1, -alpha - 1 if scouting else -beta, -alpha)
            if scouting and alpha < score < beta and not state.status:
                score = -negamax(state, ply + 1, depth - 1, -beta, -alpha)
            if state.status:
                return 0

        # Step 5. Keep the best. Minimax never narrows its window, so it never cuts off. A strict
        # cut-off leaves alpha one below the best, so that a reply that only ties refutes nothing.
        if score > best:
            best, best_move = score, move
            if options.algorithm != MINIMAX:
                alpha = max(alpha, best - options.strict)
            if ply == 0 and best > first_alpha:
                state.root_move = move
                copy_replies(state.replies_seen, state.replies_best)
            if best >= beta:
                counters.cutoffs += 1
                counters.first_move_cutoffs += searched == 1
                learn_from_cutoff(state, node, ply, depth, move)
                break
        if weighing:
            penalise_killer(state, node, ply, move)

    # Step 6. No legal move is checkmate or stalemate.
    if searched == 0:
        best = ply - MATE if position.checkers else 0

    # Step 7. Remember the result.
    if ply > 0 and options.table == TRANSPOSITIONS:
        store_table(state, position, ply, depth, first_alpha, beta, best, best_move)
    elif ply > 0 and options.table == MEMO:
        store_memo(state, position, ply, depth, best)
    if options.recall and ply == 2 and searched > 0 and best > first_alpha:
        note_reply(state.replies_seen, position, best_move)
    return best
