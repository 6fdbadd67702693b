"""A *trial* is a shallow search of some of a node's moves, before the node's own. It only asks if one reaches a bar.

`singular` tries all moves but the table's, and `probcut` tries the good captures.
"""

from engine.constants import Skip
from engine.core.board.exchange import loses_more_than
from engine.core.board.position import IDENTITY, NO_MOVE, is_quiet
from engine.core.jit import technique
from engine.core.jit.intrinsics import signed
from engine.core.search.trace import trace_skip
from engine.core.search.tree import node_at, static_score
from engine.core.state import MAX_TREE_PLY, Node, State

GOOD_CAPTURES = -1
"""`Picker.trial` is this, or the one move that is left out, or `NO_MOVE` outside a trial."""
_SINGULAR, _PROBCUT = int(Skip.SINGULAR), int(Skip.PROBCUT)


@technique(otherwise=False)
def is_trial(state: State, node: Node) -> bool:
    return node.picker.trial != NO_MOVE


@technique(otherwise=None)
def set_trial(state: State, node: Node, moves: int) -> None:
    node.picker.trial = moves


@technique(otherwise=None)
def end_trials(state: State) -> None:
    """An error in a plug-in may have left one open."""
    for ply in range(MAX_TREE_PLY if state.options.singular or state.options.probcut else 0):
        node_at(state, ply).picker.trial = NO_MOVE


@technique(otherwise=False)
def is_left_out(state: State, node: Node, move: int, alpha: int) -> bool:
    """A good capture or promotion takes the static score past alpha by its exchange."""
    trial, position = signed(node.picker.trial), node.position
    if trial != GOOD_CAPTURES:
        trace_skip(state, node, move, signed(_SINGULAR), move & IDENTITY == trial)
        return move & IDENTITY == trial
    left_out = is_quiet(position, move) or loses_more_than(position, move, static_score(state, node) - alpha - 1)
    trace_skip(state, node, move, signed(_PROBCUT), left_out)
    return left_out
