"""The backend of `algorithm: mcts`: an entry point of its own, compiled on first use, and the tree's memory."""

import functools
from collections.abc import Collection

import chess
import numpy as np

from engine.backends.compiled import CompiledSearch
from engine.core.builds import Build, prepare
from engine.core.entry import STATES
from engine.core.jit import entry_point
from engine.core.jit.records import allocate, dtype_of
from engine.core.mcts.simulate import search
from engine.core.mcts.tree import Vertex
from engine.options import Options, code_of
from engine.result import SearchResult


@functools.cache
def _build() -> Build:
    return Build(*map(entry_point(STATES), (prepare, search)))


class MonteCarloSearch(CompiledSearch):
    def __init__(self, options: Options, seed: int) -> None:
        super().__init__(options, _build())
        self.seed = seed
        self._vertices = np.asarray(allocate(Vertex, (options.tree_mb << 20) // dtype_of(Vertex).itemsize))
        self._state.tree.address, self._state.tree.size = self._vertices.ctypes.data, len(self._vertices)
        np.asarray(self._states)["options"]["draws"] = code_of("draws", "tree")  # Its tree has the same draws.

    def search(self, board: chess.Board, banned: Collection[chess.Move] = ()) -> SearchResult:
        """Every search starts from the seed, so none depends on those before it."""
        self._state.tree.random = self.seed % 2**64
        return super().search(board, banned)
