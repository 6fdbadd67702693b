"""The killer heuristic: a move that refuted one position is tried early in its neighbours.

A killer is a (from, to, promotion) that caused a cut-off. The schemes differ in what they keep:

- `weighted`: a store per ply. A cut-off adds 1 to a move's weight and a failure takes 1 away; the two
  heaviest survive into the next node.
- `recent`: a store per ply, with the last two different cut-off moves.
- `shared`: one store for all plies, with the last five.
- `quiet`: as `recent`, for moves that neither capture nor promote.
"""

from engine.core.board.position import fixed_view, is_quiet
from engine.core.jit import inlined, technique
from engine.core.search.trace import trace_killer
from engine.core.state import KillerStore, Node, State
from engine.options import code_of

WEIGHTED, SHARED = code_of("killer", "weighted"), code_of("killer", "shared")
_QUIET = code_of("killer", "quiet")
_PER_PLY, _FOR_ALL_PLIES = 2, 5


@inlined
def _store_for(state: State, ply: int) -> KillerStore:
    return state.killers[0 if state.options.killer == SHARED else ply]


@inlined
def _keep_two_heaviest(store: KillerStore) -> None:
    moves, weights = store.moves, store.weights
    for start in range(1, store.count):
        at = start
        while at > 0 and weights[at] > weights[at - 1]:
            moves[at], moves[at - 1] = moves[at - 1], moves[at]
            weights[at], weights[at - 1] = weights[at - 1], weights[at]
            at -= 1
    store.count = min(store.count, _PER_PLY)


@inlined
def fetch_killers(state: State, node: Node, ply: int) -> None:
    """On entering a node: copy out its killers, in the order to try them."""
    if not state.options.killer:
        return
    store = _store_for(state, ply)
    if state.options.killer == WEIGHTED:
        _keep_two_heaviest(store)
    node.picker.killer_count = store.count
    for at in range(store.count):
        node.picker.killers[at] = fixed_view(node.position, store.moves[at])
        trace_killer(state, ply, node.picker.killers[at], store.weights[at])


@inlined
def count_killer(state: State, node: Node, cut: bool) -> None:
    """After any move, in case it was tried for being a killer."""
    if node.picker.given <= node.picker.killers_to and node.picker.given > node.picker.killers_from:
        state.counters.killer_tries += 1
        state.counters.killer_cutoffs += cut


@technique(otherwise=False)
def _is_barred(state: State, node: Node, move: int) -> bool:
    return state.options.killer == _QUIET and not is_quiet(node.position, move)


@inlined
def reward_killer(state: State, node: Node, ply: int, move: int) -> None:
    """After a move that cut off. The root has no killers."""
    if not state.options.killer or ply == 0 or _is_barred(state, node, move):
        return
    store, killer = _store_for(state, ply), fixed_view(node.position, move)
    at = 0
    while at < store.count and store.moves[at] != killer:
        at += 1
    if state.options.killer == WEIGHTED:
        if at == store.count:
            store.moves[at], store.weights[at] = killer, 0
            store.count += 1
        store.weights[at] += 1
        return
    if at == store.count:
        store.count = min(store.count + 1, _FOR_ALL_PLIES if state.options.killer == SHARED else _PER_PLY)
        at = store.count - 1
    while at > 0:
        store.moves[at] = store.moves[at - 1]
        at -= 1
    store.moves[0] = killer


@inlined
def penalise_killer(state: State, node: Node, ply: int, move: int) -> None:
    """After a move that did not cut off. The store has two moves at most by now."""
    if state.options.killer != WEIGHTED:
        return
    store, killer = state.killers[ply], fixed_view(node.position, move)
    if killer == store.moves[0]:
        store.weights[0] -= 1
    elif killer == store.moves[1]:
        store.weights[1] -= 1


@inlined
def forget_killers(state: State) -> None:
    if state.options.killer:
        for ply in range(len(state.killers)):
            state.killers[ply].count = 0
