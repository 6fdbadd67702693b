"""The commonest node is a leaf after a quiet move. Its score follows from the parent's, without making the move.

This saves time and changes no count.
"""

from engine.constants import MAX_STATIC
from engine.core.board.attacks import KING
from engine.core.board.checks import gives_check
from engine.core.board.position import is_quiet, origin_of, piece_of, target_of
from engine.core.evaluation.score import blended
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import signed, unsigned, without_lowest
from engine.core.search.horizon import is_leaf
from engine.core.search.trace import trace_move, trace_window
from engine.core.state import Node, State


@technique(otherwise=False)
def _has_positional_terms(state: State) -> bool:
    options = state.options
    return bool(state.weights.is_cached or state.weights.drawish or options.endings or options.correction_history)


@inlined
def has_quick_leaves(state: State, node: Node, depth: int) -> bool:
    """Whether the node's children are leaves, scored by material and squares alone."""
    position = node.position
    if not is_leaf(state, depth - 1) or state.hooks.evaluate or state.hooks.weigh or _has_positional_terms(state):
        return False
    has_bare_king = not without_lowest(position.us) or not without_lowest(position.them)
    return position.phase < state.weights.mobility_phase and not has_bare_king


@inlined
def is_quick_leaf(node: Node, move: int) -> bool:
    """A king may castle, and a check may be mate."""
    return is_quiet(node.position, move) and piece_of(move) != KING and not gives_check(node.position, move)


@inlined
def play_quick_leaf(state: State, node: Node, move: int, child: Node, alpha: int, beta: int) -> int:
    """In place of `play` and `leaf_score`. The score is the mover's."""
    child.last_move, child.line_length = move, 0
    state.counters.nodes += 1
    state.counters.leaves += 1
    trace_move(state, node, move)
    trace_window(state, node.ply + 1, signed(0), -beta, -alpha)
    squares = state.weights.squares[unsigned(piece_of(move))]
    packed = node.position.score + squares[unsigned(target_of(move))] - squares[unsigned(origin_of(move))]
    return max(-MAX_STATIC, min(MAX_STATIC, blended(state.weights, packed, node.position.phase)))
