"""What a position is worth when no depth is left."""

from engine.constants import MATE
from engine.core.evaluate import evaluate
from engine.core.intrinsics import signed, unsigned
from engine.core.jit import compiled, inlined
from engine.core.limits import must_stop
from engine.core.movegen import is_checkmate
from engine.core.ordering import list_tactical_moves
from engine.core.position import make_move
from engine.core.state import Node, State


@inlined
def leaf_score(state: State, node: Node, ply: int) -> int:
    """The static score, unless it is checkmate. Stalemate is not looked for here."""
    if is_checkmate(node):
        return ply - MATE
    state.result.leaves += 1
    return evaluate(state.weights, node.position)


@compiled
def quiesce(state: State, ply: int, alpha: int, beta: int) -> int:
    """Alpha-beta over captures and promotions. The mover may always settle for the static score."""
    node, child = state.stack[unsigned(ply)], state.stack[unsigned(ply + 1)]
    best = leaf_score(state, node, ply)
    if best >= beta:
        return best
    list_tactical_moves(state, node)
    for index in range(node.count):
        if must_stop(state):
            return best
        make_move(state.weights, node.position, signed(node.moves[index]), child.position)
        state.result.nodes += 1
        state.result.qnodes += 1
        alpha = max(alpha, best - state.options.strict)
        best = max(best, -quiesce(state, ply + 1, -beta, -alpha))
        if best >= beta or state.status:
            break
    return best
