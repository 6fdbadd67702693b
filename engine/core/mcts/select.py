"""Step 1. Select: each move once, and then the one whose result could plausibly be the best."""

import math

from engine.core.jit import inlined
from engine.core.jit.intrinsics import signed
from engine.core.mcts.chance import random_below
from engine.core.mcts.tree import Vertex, vertex_at
from engine.core.state import State
from engine.options.real import MILLION

LOG_STEPS = 1024
"""Machines differ in a logarithm's last bit. Rounding it down to a 1,024th hides that."""


@inlined
def _untried_child(state: State, parent: Vertex) -> int:
    """A random one, so that the base order favours no move. It changes places with the first that is untried."""
    first = signed(parent.first_child + parent.tried)
    child, drawn = (
        vertex_at(state, first),
        vertex_at(state, first + random_below(state, parent.children - parent.tried)),
    )
    child.move, drawn.move = drawn.move, child.move
    parent.tried += 1
    return first


@inlined
def _most_promising_child(state: State, parent: Vertex) -> int:
    """UCB1: the mean result, plus a bonus that grows while a move is passed over and shrinks when it is tried."""
    log_visits = math.floor(math.log(parent.visits) * LOG_STEPS) / LOG_STEPS
    boldness = state.options.exploration / MILLION * math.sqrt(log_visits)
    best, highest = signed(0), -1.0
    for index in range(parent.first_child, parent.first_child + parent.children):
        child = vertex_at(state, index)
        bound = child.mean + boldness * child.doubt
        if bound > highest:
            best, highest = index, bound
    return best


@inlined
def select(state: State, parent: Vertex) -> int:
    """The index of the child to go to."""
    return _untried_child(state, parent) if parent.tried < parent.children else _most_promising_child(state, parent)
