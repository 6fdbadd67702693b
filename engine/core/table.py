"""The transposition table: two bounds and a best move for each position, in buckets of two."""

import numpy as np

from engine.constants import INFINITY, MAX_STATIC
from engine.core.intrinsics import Bitboard, record_reader, signed, unsigned
from engine.core.jit import inlined
from engine.core.position import IDENTITY, NO_MOVE, full_key
from engine.core.state import Position, Record, State, record

# A tag is the key with the table's generation in its low 16 bits, which the bucket's index stands for.
ENTRY = record(tag=np.uint64, lower=np.int16, upper=np.int16, move=np.uint16, depth=np.uint8, age=np.uint8)
_entry_at = record_reader(ENTRY)
GENERATIONS = 1 << 16
UNKNOWN = INFINITY + 1
"""Returned in place of a score that the table cannot give."""


@inlined
def rebase(score: int, plies: int) -> int:
    """Move a mate score's origin `plies` down the tree. Tables hold mates as seen from their own node."""
    if MAX_STATIC < abs(score) < INFINITY:
        return score + plies if score > 0 else score - plies
    return score


@inlined
def _slot(table: Record, key: Bitboard, way: int) -> Record:
    return _entry_at(table.address, (signed(key) << 1 | way) & (table.size - 1))


@inlined
def _tag(table: Record, key: Bitboard) -> Bitboard:
    return key >> 16 << 16 | unsigned(table.generation)


@inlined
def _worth(table: Record, entry: Record) -> int:
    """Empty entries go first, then those of earlier searches, then the shallow ones."""
    if signed(entry.tag) & GENERATIONS - 1 != table.generation:
        return -1
    return signed(entry.depth) + (256 if entry.age == table.age & 255 else 0)


@inlined
def probe_table(state: State, position: Position, ply: int, depth: int, alpha: int, beta: int) -> tuple[int, int]:
    """A score that settles this node (or `UNKNOWN`), and a move to try first (or `NO_MOVE`).

    Only a score of the same remaining depth is used, so the table never changes the search's value.
    """
    table, key = state.table, full_key(position)
    first, second, tag = _slot(table, key, signed(0)), _slot(table, key, signed(1)), _tag(table, key)
    entry = first if first.tag == tag else second
    if entry.tag != tag:
        return UNKNOWN, NO_MOVE
    score = UNKNOWN
    if entry.depth == depth:
        lower, upper = rebase(signed(entry.lower), -ply), rebase(signed(entry.upper), -ply)
        if lower >= beta or lower == upper:
            score = lower
        elif upper <= alpha:
            score = upper
    return score, signed(entry.move)


@inlined
def store_table(
    state: State, position: Position, ply: int, depth: int, alpha: int, beta: int, score: int, move: int
) -> None:
    """Record what a search with the window (alpha, beta) proved."""
    table, key = state.table, full_key(position)
    first, second, tag = _slot(table, key, signed(0)), _slot(table, key, signed(1)), _tag(table, key)
    use_first = first.tag == tag or (second.tag != tag and _worth(table, first) <= _worth(table, second))
    entry = first if use_first else second
    if entry.tag != tag:
        entry.tag, entry.move, entry.depth = tag, NO_MOVE, 0
    if entry.depth != depth:
        entry.lower, entry.upper, entry.depth = -INFINITY, INFINITY, depth
    entry.age = table.age
    if score > alpha:
        entry.lower, entry.move = rebase(score, ply), move & IDENTITY
    if score < beta:
        entry.upper = rebase(score, ply)
