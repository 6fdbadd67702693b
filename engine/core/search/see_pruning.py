"""Pruning by static exchange: near the horizon, a move that gives material away is not worth a search."""

from engine.constants import Skip
from engine.core.board.checks import gives_check
from engine.core.board.exchange import loses_more_than
from engine.core.board.position import is_quiet
from engine.core.jit import inlined
from engine.core.jit.intrinsics import signed
from engine.core.search.trace import trace_skip
from engine.core.state import Node, State

_LOSES = int(Skip.SEE_PRUNING)


@inlined
def gives_too_much_away(state: State, node: Node, move: int, depth: int) -> bool:
    """Quiescence has depth 0, where any loss is too much, even with check."""
    options = state.options
    if not options.see_pruning or depth > options.see_depth:
        return False
    margin = depth * (options.see_quiet_margin if is_quiet(node.position, move) else options.see_capture_margin)
    loses = loses_more_than(node.position, move, margin)
    loses = loses and not (depth and not options.prune_checks and gives_check(node.position, move))
    trace_skip(state, node, move, signed(_LOSES), loses)
    state.counters.see_prunes += loses
    return loses
