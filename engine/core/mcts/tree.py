"""The tree's memory. It holds moves and their results; the positions are made again on each way down."""

from typing import Annotated

import numpy as np

from engine.core.jit import inlined
from engine.core.jit.intrinsics import record_reader
from engine.core.state import State

ROOT = 0


class Vertex:
    """32 bytes. A vertex's children lie side by side, those that have been tried first."""

    total: int
    """The sum of its results, for the side that made `move`."""
    visits: Annotated[int, np.int32]
    mean: Annotated[int, np.int32]
    doubt: Annotated[int, np.int32]
    """`WIN` over the root of `visits`. It and `mean` are read far more often than they change."""
    move: Annotated[int, np.int32]
    first_child: Annotated[int, np.int32]
    children: Annotated[int, np.int16]
    tried: Annotated[int, np.int16]


_read = record_reader(Vertex)


@inlined
def vertex_at(state: State, index: int) -> Vertex:
    return _read(state.tree.address, index)


@inlined
def add_vertex(state: State, move: int) -> None:
    """The caller has seen that there is room."""
    vertex = vertex_at(state, state.tree.used)
    vertex.move = move
    vertex.total = vertex.visits = vertex.children = vertex.tried = 0
    state.tree.used += 1
