"""Step 4. Back up: tell every move on the way down how it turned out."""

import math

from engine.core.jit import inlined
from engine.core.mcts.results import WIN
from engine.core.mcts.tree import vertex_at
from engine.core.state import State


@inlined
def back_up(state: State, leaf_ply: int, result: int) -> None:
    """`result` is for the side to move at the leaf. One side's win is the other's loss, so it turns at each ply."""
    for ply in range(leaf_ply, -1, -1):
        result = WIN - result
        vertex = vertex_at(state, state.tree.descent[ply])
        vertex.visits += 1
        vertex.total += result
        vertex.mean, vertex.doubt = vertex.total // vertex.visits, int(WIN / math.sqrt(vertex.visits))
    state.counters.simulations += 1
