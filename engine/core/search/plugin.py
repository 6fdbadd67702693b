"""Where the search asks a plug-in about moves. Without one, each place costs a test of one address."""

from engine.constants import INFINITY, Skip
from engine.core.hooks import PRUNED, call_hook
from engine.core.jit import compiled, inlined, technique
from engine.core.jit.intrinsics import signed, unsigned
from engine.core.search.pruning import strike_out
from engine.core.search.sorting import rank_moves
from engine.core.search.trace import trace_skip
from engine.core.search.tree import static_score
from engine.core.state import Node, State

_BY_PLUGIN = int(Skip.PLUGIN)


@inlined
def note_window(state: State, node: Node, depth: int, alpha: int, beta: int) -> None:
    """On entering a node, since its moves may be ordered much later."""
    if state.hooks.own:
        node.depth, node.alpha, node.beta = depth, alpha, beta


@compiled
def _ask(hook: int, state: State, node: Node, first: int, alpha: int, searched: int) -> int:
    if state.hooks.reads_static:
        static_score(state, node)
    return call_hook(hook, state, node, first, alpha, searched)


@inlined
def sort_by_plugin(state: State, node: Node, start: int) -> None:
    if state.hooks.order and node.count > start:
        if not _recall_keys(state, node, start):
            _ask(state.hooks.order, state, node, start, signed(0), signed(0))
            _keep_keys(state, node, start)
        rank_moves(state, node, start)


@inlined
def orders_on_entry(state: State) -> bool:
    """Its memory may change below the node, and its counters must not depend on when moves are listed."""
    return state.hooks.is_stateful != 0 and state.hooks.order != 0


@technique(otherwise=False)
def lists_again(state: State) -> bool:
    """`quiets` reads its tables late. So after the plug-in has ranked the moves on entry, they are listed anew."""
    return state.options.quiets != 0 and orders_on_entry(state)


@technique(otherwise=None)
def _keep_keys(state: State, node: Node, start: int) -> None:
    if lists_again(state):
        kept = state.rankings[unsigned(node.ply)]
        for at in range(start, node.count):
            kept.moves[at - start], kept.keys[at - start] = node.moves[at], state.sort_keys[at]


@technique(otherwise=False)
def _recall_keys(state: State, node: Node, start: int) -> bool:
    if not node.picker.is_ranked:
        return False
    kept = state.rankings[unsigned(node.ply)]
    for at in range(start, node.count):
        place = 0
        while kept.moves[unsigned(place)] != node.moves[at]:
            place += 1
        state.sort_keys[at] = kept.keys[unsigned(place)]
    return True


@inlined
def tell_of_cutoff(state: State, node: Node, move: int, alpha: int, searched: int) -> None:
    if state.hooks.on_cutoff:
        _ask(state.hooks.on_cutoff, state, node, move, alpha, searched)


@compiled
def _weigh(state: State, node: Node, move: int, alpha: int, searched: int) -> int:
    plies = _ask(state.hooks.weigh, state, node, move, alpha, searched)
    trace_skip(state, node, move, signed(_BY_PLUGIN), plies == PRUNED)
    if plies == PRUNED:
        strike_out(state, node, move)
        return plies
    if plies >= 0:
        return plies if alpha > -INFINITY else 0  # Any score would beat alpha, and be searched again.
    extension = max(0, min(-plies, 2 * state.stack[0].depth - node.ply - node.depth))
    state.counters.extensions += extension > 0
    return -extension


@inlined
def plugin_verdict(state: State, node: Node, move: int, alpha: int, searched: int) -> int:
    """`PRUNED`, or the plies to take off the move. No extension takes a line past twice the root's depth."""
    return _weigh(state, node, move, alpha, searched) if state.hooks.weigh else 0
