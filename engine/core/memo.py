"""Alvaro's memo: exact minimax scores by placement, side to move and remaining depth, never evicted.

Castling rights and en passant are not in the key, as in the paper, so a score can be wrong.
"""

import numpy as np

from engine.core.intrinsics import Bitboard, bit, record_reader, signed
from engine.core.jit import inlined
from engine.core.position import mix
from engine.core.state import MEMO_FULL, Position, Record, State, record
from engine.core.table import UNKNOWN, rebase

# `age` numbers the search that wrote an entry. Entries older than the memo's `generation` are empty.
MEMO_ENTRY = record(key=np.uint64, score=np.int16, age=np.int32)
_entry_at = record_reader(MEMO_ENTRY)


@inlined
def slot_for(memo: Record, key: Bitboard) -> Record:
    """The entry that holds `key`, or the empty one where it belongs."""
    at = signed(key)
    while True:
        entry = _entry_at(memo.address, at & (memo.size - 1))
        if entry.age < memo.generation or entry.key == key:
            return entry
        at += 1


@inlined
def _key(position: Position, depth: int) -> Bitboard:
    key: Bitboard = position.key ^ mix(bit(depth))
    return key


@inlined
def probe_memo(state: State, position: Position, ply: int, depth: int) -> int:
    entry = slot_for(state.table, _key(position, depth))
    return rebase(signed(entry.score), -ply) if entry.age >= state.table.generation else UNKNOWN


@inlined
def store_memo(state: State, position: Position, ply: int, depth: int, score: int) -> None:
    """When half full, halt the search: Python enlarges the memo, off the clock, and searches again."""
    memo, key = state.table, _key(position, depth)
    entry = slot_for(memo, key)
    entry.key, entry.score, entry.age = key, rebase(score, ply), memo.age
    memo.used += 1
    if 2 * memo.used > memo.size:
        state.status = MEMO_FULL
