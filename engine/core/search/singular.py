"""Singular extensions: a table move that is far better than all others decides the line, so it gets more depth.

After Anantharaman, Campbell and Hsu, "Singular Extensions: Adding Selectivity to Brute-Force Searching".
"""

from engine.constants import MAX_STATIC
from engine.core.board.position import IDENTITY, NO_MOVE
from engine.core.jit import technique
from engine.core.jit.intrinsics import signed
from engine.core.search.table import stored_lower
from engine.core.search.tree import UNKNOWN
from engine.core.search.trials import is_trial
from engine.core.state import Node, State

_SHALLOWER = 3
"""The table's bound may come from a search that was so many plies less deep."""


@technique(otherwise=UNKNOWN)
def singular_bar(state: State, node: Node, depth: int, table_move: int) -> int:
    """What the other moves must all miss, or `UNKNOWN` if the node has no trial."""
    options = state.options
    if not options.singular or depth < options.singular_depth or table_move == NO_MOVE or is_trial(state, node):
        return UNKNOWN
    lower = stored_lower(state, node, depth - _SHALLOWER)
    if abs(lower) > MAX_STATIC or node.ply + depth >= 2 * state.iteration:
        return UNKNOWN
    state.counters.singular_trials += 1
    return lower - options.singular_margin * depth // 4


@technique(otherwise=0)
def singular_extension(state: State, node: Node, bar: int, others: int, beta: int) -> int:
    """Plies for the table move, after a trial in which the other moves scored `others`."""
    if others >= bar:
        return -1 if stored_lower(state, node, signed(0)) >= beta else 0
    state.counters.extensions += 1
    return 2 if others < bar - state.options.singular_double else 1


@technique(otherwise=0)
def extension_for(state: State, move: int, table_move: int, extension: int) -> int:
    return extension if move & IDENTITY == table_move else 0
