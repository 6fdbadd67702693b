"""Sorting a node's moves by the keys that an ordering heuristic gave them."""

from engine.core.jit import compiled
from engine.core.jit.intrinsics import LANES, clear, count_above, signed, unsigned
from engine.core.state import Node, State

_LIFT = 1 << 23


@compiled
def sort_moves(state: State, node: Node, start: int) -> None:
    """Sort `node.moves` from `start` by `state.sort_keys`, highest first. Ties keep their order."""
    moves, keys = node.moves, state.sort_keys
    for end in range(start + 1, node.count):
        move, key, at = moves[unsigned(end)], keys[unsigned(end)], end
        while at > start and keys[unsigned(at - 1)] < key:
            moves[unsigned(at)], keys[unsigned(at)] = moves[unsigned(at - 1)], keys[unsigned(at - 1)]
            at -= 1
        moves[unsigned(at)], keys[unsigned(at)] = move, key


@compiled
def rank_moves(state: State, node: Node, start: int) -> None:
    """The same order, several times sooner for keys in disarray: a move's place is the number of keys above its own."""
    lanes, count, spread = state.lanes, node.count - start, 0
    clear(lanes)
    for at in range(min(count, LANES)):
        key = state.sort_keys[unsigned(start + at)] + _LIFT
        spread |= key
        lanes.keys[unsigned(at)] = key * LANES + LANES - 1 - at  # No two are equal, and none is below an empty lane.
        lanes.moves[unsigned(at)] = node.moves[unsigned(start + at)]
    if count > LANES or not 0 <= spread < 2 * _LIFT:
        sort_moves(state, node, start)
        return
    for at in range(count):
        place = count_above(lanes, signed(lanes.keys[unsigned(at)]))
        node.moves[unsigned(start + place)] = lanes.moves[unsigned(at)]
