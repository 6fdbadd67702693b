"""Alvaro's memo: exact minimax scores by placement, side to move and remaining depth, never evicted.

Castling rights and en passant are not in the key, as in the paper, so a score can be wrong.
"""

from typing import Annotated

import numpy as np

from engine.constants import INFINITY
from engine.core.board.movegen import list_all_moves
from engine.core.board.position import NO_MOVE, make_move, mix
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import bit, record_reader, signed
from engine.core.jit.records import Array, Bitboard
from engine.core.search.base_order import put_in_base_order
from engine.core.search.horizon import horizon_score
from engine.core.search.limits import must_stop
from engine.core.search.recall import note_reply
from engine.core.search.table import rebase
from engine.core.search.trace import trace_score, trace_window
from engine.core.search.tree import node_at, play, score_without_moves
from engine.core.state import MEMO_FULL, Node, State, Table
from engine.options import code_of

MEMO = code_of("table", "memo")


class MemoEntry:
    key: Bitboard
    score: Annotated[int, np.int16]
    age: Annotated[int, np.int32]
    """The number of the search that wrote it. Entries older than the memo's `generation` are empty."""


_entry_at = record_reader(MemoEntry)


@inlined
def _key(node: Node, depth: int) -> Bitboard:
    return node.position.key ^ mix(bit(depth))


@inlined
def _slot_for(memo: Table, key: Bitboard) -> MemoEntry:
    """The entry that holds `key`, or the empty one where it belongs."""
    at = signed(key)
    while True:
        entry = _entry_at(memo.address, at & (memo.size - 1))
        if entry.age < memo.generation or entry.key == key:
            return entry
        at += 1


@inlined
def _add(memo: Table, key: Bitboard, score: int, age: int) -> None:
    entry = _slot_for(memo, key)
    entry.key, entry.score, entry.age = key, score, age
    memo.used += 1


@compiled
def memo_minimax(state: State, ply: int, depth: int) -> int:
    """Minimax below the root, with every node looked up first and stored after, leaves too."""
    node, child, memo = node_at(state, ply), node_at(state, ply + 1), state.table
    trace_window(state, ply, depth, signed(-INFINITY), signed(INFINITY))
    key = _key(node, depth)
    entry = _slot_for(memo, key)
    state.counters.table_probes += 1
    if entry.age >= memo.generation:
        state.counters.table_hits += 1
        return rebase(signed(entry.score), -ply)

    best, best_move = signed(-INFINITY), signed(NO_MOVE)
    if depth == 0:
        best = horizon_score(state, ply, best, -best)
    else:
        list_all_moves(node)
        put_in_base_order(state, node, signed(0))
        for index in range(node.count):
            if must_stop(state):
                break
            play(state, node, signed(node.moves[index]), child)
            score = -memo_minimax(state, ply + 1, depth - 1)
            if state.status:
                break
            trace_score(state, ply + 1, -score)
            if score > best:
                best, best_move = score, child.last_move
        if node.count == 0:
            best = score_without_moves(node, ply)
    if state.status:
        return 0

    note_reply(state, node, ply, best_move)
    _add(memo, key, rebase(best, ply), memo.age)
    if 2 * memo.used > memo.size:
        state.status = MEMO_FULL  # Python enlarges the memo, off the clock, and searches again.
    return best


@inlined
def memo_move(state: State, node: Node, ply: int, depth: int, score: int) -> int:
    """The first move that leads to `score`, going by the memo. It counts no node or probe."""
    child = node_at(state, ply + 1)
    list_all_moves(node)
    for index in range(node.count):
        make_move(state.weights, node.position, signed(node.moves[index]), child.position)
        entry = _slot_for(state.table, _key(child, depth - 1))
        if entry.age >= state.table.generation and -rebase(signed(entry.score), -ply - 1) == score:
            return signed(node.moves[index])
    return NO_MOVE


@inlined
def refill(memo: Table, old: Array[MemoEntry]) -> None:
    """Move the entries of finished searches from an outgrown memo into its successor."""
    memo.used = 0
    for at in range(len(old)):
        if memo.generation <= old[at].age < memo.age:
            _add(memo, old[at].key, signed(old[at].score), signed(old[at].age))
