"""The killer heuristic: a move that refuted one position is tried early in its neighbours.

A killer is a (from, to, promotion) that caused a cut-off. The three schemes differ in what they keep:

- `WEIGHTED`: a store per ply. A cut-off adds 1 to a move's weight and a failure takes 1 away; the two
  heaviest survive into the next node.
- `RECENT`: a store per ply, with the last two different cut-off moves.
- `SHARED`: one store for all plies, with the last five.
"""

from engine.core.jit import inlined
from engine.core.position import fixed_view
from engine.core.state import Node, Record, State

NO_KILLERS, WEIGHTED, RECENT, SHARED = range(4)
_STORE_SIZES = (0, 2, 2, 5)


@inlined
def _store_for(state: State, ply: int) -> Record:
    return state.killers[0 if state.options.killer == SHARED else ply]


@inlined
def _keep_two_heaviest(store: Record) -> None:
    moves, weights = store.moves, store.weights
    for start in range(1, store.count):
        at = start
        while at > 0 and weights[at] > weights[at - 1]:
            moves[at], moves[at - 1] = moves[at - 1], moves[at]
            weights[at], weights[at - 1] = weights[at - 1], weights[at]
            at -= 1
    store.count = min(store.count, _STORE_SIZES[WEIGHTED])


@inlined
def fetch_killers(state: State, node: Node, ply: int) -> None:
    """On entering a node: copy out its killers, in the order to try them."""
    store = _store_for(state, ply)
    if state.options.killer == WEIGHTED:
        _keep_two_heaviest(store)
    node.killer_count = store.count
    for at in range(store.count):
        node.killers[at] = fixed_view(node.position, store.moves[at])


@inlined
def reward_killer(state: State, node: Node, ply: int, move: int) -> None:
    """After a move that cut off."""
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
        store.count = min(store.count + 1, _STORE_SIZES[state.options.killer])
        at = store.count - 1
    while at > 0:
        store.moves[at] = store.moves[at - 1]
        at -= 1
    store.moves[0] = killer


@inlined
def penalise_killer(state: State, node: Node, ply: int, move: int) -> None:
    """After a move that did not cut off, under `WEIGHTED`. The store has two moves at most by now."""
    store, killer = state.killers[ply], fixed_view(node.position, move)
    if killer == store.moves[0]:
        store.weights[0] -= 1
    elif killer == store.moves[1]:
        store.weights[1] -= 1
