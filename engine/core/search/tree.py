"""Going down the tree, and what a node knows of itself."""

from engine.constants import INFINITY, MATE, MAX_STATIC
from engine.core.board.movegen import is_checkmate
from engine.core.board.position import make_move
from engine.core.evaluation.score import evaluate
from engine.core.hooks import call_hook
from engine.core.jit import compiled, inlined, technique
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.search.correction import correction
from engine.core.search.trace import trace_move
from engine.core.state import Node, State

UNKNOWN = INFINITY + 1
"""Stands in place of a score."""


@inlined
def node_at(state: State, ply: int) -> Node:
    return state.stack[unsigned(ply)]


@inlined
def play(state: State, node: Node, move: int, child: Node) -> None:
    """Enter the position after a move. This is what `nodes` counts."""
    make_move(state.weights, node.position, move, child.position)
    child.last_move, child.cached_score, child.line_length = move, UNKNOWN, 0
    state.counters.nodes += 1
    trace_move(state, node, move)


@compiled
def _with_term(state: State, node: Node, score: int) -> int:
    score += call_hook(state.hooks.evaluate, state, node, score, signed(0), signed(0))
    return max(-MAX_STATIC, min(MAX_STATIC, score))


@inlined
def evaluate_node(state: State, node: Node) -> int:
    """The evaluation, with a plug-in's term and the correction."""
    score = evaluate(state, node.position)
    score = _with_term(state, node, score) if state.hooks.evaluate else score
    change = correction(state, node.position)
    return max(-MAX_STATIC, min(MAX_STATIC, score + change)) if change else score


@inlined
def static_score(state: State, node: Node) -> int:
    """For a technique to judge a node by. It is worked out once, when first asked for, and counts no leaf."""
    if node.cached_score == UNKNOWN:
        node.cached_score = evaluate_node(state, node)
    return node.cached_score


@technique(otherwise=None)
def fix_static_score(state: State, node: Node) -> None:
    """The correction changes as the search goes on, so the score must not wait until it is asked for."""
    if state.options.correction_history:
        static_score(state, node)


@inlined
def is_improving(state: State, node: Node) -> bool:
    """Whether the mover stands better than at its last turn, or that cannot be told. The node is not in check."""
    if node.ply < 2 or node_at(state, node.ply - 2).position.checkers:
        return True
    return static_score(state, node) > static_score(state, node_at(state, node.ply - 2))


@inlined
def leaf_score(state: State, node: Node, ply: int) -> int:
    """The static score, unless it is checkmate. Stalemate is not looked for here."""
    if is_checkmate(node):
        return ply - MATE
    state.counters.leaves += 1
    return evaluate_node(state, node)


@inlined
def score_without_moves(node: Node, ply: int) -> int:
    return ply - MATE if node.position.checkers else 0
