"""The compiled search in a build that logs its steps. The build is compiled on first use."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import chess
import numba
import numpy as np

from engine.backends.compiled import CompiledSearch, decode_move, encode_move
from engine.constants import Event
from engine.core.board import tree_san
from engine.core.board.position import IDENTITY, NULL_MOVE, OTHER_VIEW
from engine.core.builds import traced_build
from engine.core.entry import STATES
from engine.core.jit import entry_point
from engine.core.jit.records import dtype_of
from engine.core.search.trace import Record
from engine.options import Options
from engine.result import SearchResult


class Log(NamedTuple):
    result: SearchResult
    records: Any
    """Of `Record`."""
    sans: list[str]
    """One for each `Event.ENTER`. A null move's is empty."""


class TracedSearch(CompiledSearch):
    """Until `trace` is called it logs nothing, so earlier searches of a game can fill its tables."""

    def __init__(self, options: Options) -> None:
        super().__init__(options, traced_build())
        self._state.trace.size = -1

    def trace(self, board: chess.Board, nodes: int, line: Sequence[chess.Move], most_records: int) -> Log | None:
        """Only the nodes on `line` and below it are logged. `None` if they do not fit."""
        records, trace = np.empty(most_records, dtype_of(Record)), self._state.trace
        trace.address, trace.size, trace.line_length = records.ctypes.data, most_records, len(line)
        for at, move in enumerate(line):
            trace.line[at] = encode_move(move) ^ (0 if board.turn != at & 1 else OTHER_VIEW) if move else NULL_MOVE
        try:
            result = self.search_within(board, nodes)
        finally:
            trace.size = -1
        if trace.used == most_records:
            return None
        records = records[: trace.used].copy()
        entered = records[records["event"] == Event.ENTER]
        text = np.empty(tree_san.LONGEST_SAN * len(entered), np.uint8)
        length = _spell()(self._states, entered["ply"].astype(np.int64), entered["first"].astype(np.int64), text)
        return Log(result, records, bytes(text[:length]).decode().splitlines())

    def _run(self) -> tuple[int, int, int]:
        self._state.trace.used = 0  # A memo that fills up has the search begin again.
        return super()._run()


@functools.cache
def move_of(code: int, mover: chess.Color) -> chess.Move:
    """From a record."""
    return chess.Move.null() if code == NULL_MOVE else decode_move(code & IDENTITY, mover)


@functools.cache
def _spell() -> Callable[..., int]:
    return entry_point(STATES, numba.int64[::1], numba.int64[::1], numba.uint8[::1])(tree_san.spell)
