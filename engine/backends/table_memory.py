"""The memory behind the compiled engine's transposition table and memo."""

import numpy as np

from engine.core import entry
from engine.core.jit.records import Array, allocate, dtype_of, view
from engine.core.search.memo import MemoEntry
from engine.core.search.table import GENERATIONS, Entry
from engine.core.state import State

_FIRST_MEMO_ENTRIES = 1 << 16
_MAX_MEMO_ENTRIES = 1 << 28


class Storage:
    """Owns a table's entries and tells the compiled state where they are."""

    def __init__(self, states: Array[State], kind: str, megabytes: int) -> None:
        self._states, self._memo = states, kind == "memo"
        self._header = view(states).table
        self._generation = self._age = 0
        power_of_two = 1 << megabytes.bit_length() - 1
        self._allocate(_FIRST_MEMO_ENTRIES if self._memo else (power_of_two << 20) // dtype_of(Entry).itemsize)

    def start_search(self, forget: bool) -> None:
        """Forgetting only raises the generation, which makes every older entry count as empty."""
        self._age += 1
        if forget:
            self._generation = self._age if self._memo else self._generation + 1
            if not self._memo and self._generation == GENERATIONS:
                self._entries.view(np.uint8).fill(0)
                self._generation = 1
            self._header.generation, self._header.used = self._generation, 0
        self._header.age = self._age

    def grow_memo(self) -> None:
        """Make the memo four times as large, and drop what the halted search wrote."""
        old = self._entries
        if len(old) >= _MAX_MEMO_ENTRIES:
            raise MemoryError("the memo has outgrown 4 GB: lower the depth, or use table: on")
        self._allocate(4 * len(old))
        entry.refill_memo(self._states, old)

    def _allocate(self, count: int) -> None:
        self._entries = np.asarray(allocate(MemoEntry if self._memo else Entry, count))
        self._header.address, self._header.size = self._entries.ctypes.data, count
