"""Null-move pruning: if the opponent cannot hurt us even when we pass, a real move would cut off too.

That fails in zugzwang, where passing would be the best move. So a side with only pawns never passes. With few pieces,
or far from the horizon, a null move only reduces the depth, so a deeper search still finds the zugzwang
(David-Tabibi and Netanyahu, "Verified Null-Move Pruning").
"""

from engine.constants import MAX_STATIC
from engine.core.board.attacks import KING, PAWN
from engine.core.board.position import NULL_MOVE, pass_turn
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import popcount
from engine.core.search.trace import trace_move
from engine.core.search.tree import UNKNOWN, static_score
from engine.core.search.window import may_prune
from engine.core.state import Node, State
from engine.options.kinds import ON


@inlined
def _officers(node: Node) -> int:
    return popcount(node.position.us & ~(node.position.pieces[PAWN] | node.position.pieces[KING]))


@technique(otherwise=0)
def null_move_reduction(state: State, node: Node, depth: int, alpha: int, beta: int) -> int:
    """By how many plies to reduce a null move's search; 0 if the node may not try one."""
    options = state.options
    if not options.null_move or depth < options.null_move_depth or node.last_move == NULL_MOVE or not _officers(node):
        return 0
    if not may_prune(options, node, alpha, beta) or abs(beta) > MAX_STATIC:
        return 0
    if static_score(state, node) < beta:
        return 0
    return options.null_move_base + depth // options.null_move_divisor if options.null_move == ON else options.null_move


@technique(otherwise=None)
def play_null_move(state: State, node: Node, child: Node) -> None:
    pass_turn(node.position, child.position)
    child.last_move, child.cached_score, child.line_length = NULL_MOVE, UNKNOWN, 0
    node.picker.stage = 0  # The child may ask its parent to list the rest of its moves, and there are none yet.
    state.counters.nodes += 1
    state.counters.null_tries += 1
    trace_move(state, node, child.last_move)


@technique(otherwise=False)
def trusts_null_move(state: State, node: Node, depth: int) -> bool:
    """After a null move that held beta."""
    trusted = _officers(node) > state.options.null_move_verify_pieces and depth < state.options.null_move_verify_depth
    state.counters.null_cutoffs += trusted
    state.counters.null_verifications += not trusted
    return trusted
