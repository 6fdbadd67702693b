"""The transposition table: two bounds and a best move for each position, in buckets of two."""

from typing import Annotated

import numpy as np

from engine.constants import INFINITY, MAX_STATIC
from engine.core.board.movegen import find_pins, legal_form
from engine.core.board.position import IDENTITY, NO_MOVE, full_key
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import record_reader, signed, unsigned
from engine.core.jit.records import Bitboard
from engine.core.search.tree import UNKNOWN
from engine.core.search.trials import is_trial
from engine.core.search.window import is_principal
from engine.core.state import Node, State, Switches, Table
from engine.options import code_of

GENERATIONS = 1 << 16
_DEEPER = 3
"""`deep` gives up what this search knows of a position for a newer result, unless that is shallower by more."""
_ON, _DEEP = code_of("table", "on"), code_of("table", "deep")


class Entry:
    tag: Bitboard
    """The key, with the table's generation in the low 16 bits that the bucket's index stands for."""
    lower: Annotated[int, np.int16]
    upper: Annotated[int, np.int16]
    move: Annotated[int, np.uint16]
    depth: Annotated[int, np.uint8]
    age: Annotated[int, np.uint8]


_entry_at = record_reader(Entry)


@inlined
def has_table(options: Switches) -> bool:
    return options.table == _ON or options.table == _DEEP


@inlined
def rebase(score: int, plies: int) -> int:
    """Move a mate score's origin `plies` down the tree. Tables hold mates as seen from their own node."""
    if MAX_STATIC < abs(score) < INFINITY:
        return score + plies if score > 0 else score - plies
    return score


@inlined
def _slot(table: Table, key: Bitboard, way: int) -> Entry:
    return _entry_at(table.address, (signed(key) << 1 | way) & (table.size - 1))


@inlined
def _tag(table: Table, key: Bitboard) -> Bitboard:
    return key >> 16 << 16 | unsigned(table.generation)


@inlined
def _worth(table: Table, entry: Entry) -> int:
    """Empty entries go first, then those of earlier searches, then the shallow ones."""
    if signed(entry.tag) & GENERATIONS - 1 != table.generation:
        return -1
    return signed(entry.depth) + (256 if entry.age == table.age & 255 else 0)


@inlined
def _entry_for(table: Table, key: Bitboard) -> Entry:
    """The position's entry, if the table has one. If not, its tag is another's."""
    first = _slot(table, key, signed(0))
    return first if first.tag == _tag(table, key) else _slot(table, key, signed(1))


@technique(otherwise=False)
def _is_deep(state: State) -> bool:
    return state.options.table == _DEEP


@inlined
def _is_deep_enough(state: State, entry: Entry, depth: int) -> bool:
    return entry.depth >= depth if _is_deep(state) else entry.depth == depth


@inlined
def stored_move(state: State, node: Node) -> int:
    """For the root, which counts no probe."""
    if not has_table(state.options):
        return NO_MOVE
    key = full_key(node.position)
    entry = _entry_for(state.table, key)
    return signed(entry.move) if entry.tag == _tag(state.table, key) else NO_MOVE


@inlined
def stored_lower(state: State, node: Node, depth: int) -> int:
    """The lower bound from a search of at least this depth, or else `-INFINITY`. It counts no probe."""
    if not has_table(state.options):
        return -INFINITY
    key = full_key(node.position)
    entry = _entry_for(state.table, key)
    is_known = entry.tag == _tag(state.table, key) and entry.depth >= depth
    return rebase(signed(entry.lower), -node.ply) if is_known else -INFINITY


@inlined
def proven_move(state: State, node: Node, ply: int, depth: int, score: int) -> int:
    """The stored move, if it was shown to reach `score` at this depth. It counts no probe."""
    key = full_key(node.position)
    entry = _entry_for(state.table, key)
    if entry.tag != _tag(state.table, key) or not _is_deep_enough(state, entry, depth):
        return NO_MOVE
    if rebase(signed(entry.lower), -ply) < score:
        return NO_MOVE
    find_pins(node)
    return legal_form(node, signed(entry.move))


@inlined
def probe_table(state: State, node: Node, ply: int, depth: int, alpha: int, beta: int) -> tuple[int, int]:
    """A score that settles this node (or `UNKNOWN`), and a move to try first (or `NO_MOVE`).

    `on` uses only a score of the same remaining depth, and so never changes the search's value.
    """
    if not has_table(state.options):
        return UNKNOWN, NO_MOVE
    state.counters.table_probes += 1
    key = full_key(node.position)
    entry = _entry_for(state.table, key)
    if entry.tag != _tag(state.table, key):
        return UNKNOWN, NO_MOVE
    score = UNKNOWN
    is_barred = is_trial(state, node) or (_is_deep(state) and is_principal(state.options, alpha, beta))
    if _is_deep_enough(state, entry, depth) and not is_barred:
        lower, upper = rebase(signed(entry.lower), -ply), rebase(signed(entry.upper), -ply)
        if lower >= beta or lower == upper:
            score = lower
        elif upper <= alpha:
            score = upper
    state.counters.table_hits += score != UNKNOWN
    return score, signed(entry.move)


@technique(otherwise=0)
def _plies_sooner(state: State, entry: Entry, ply: int, alpha: int, beta: int, score: int) -> int:
    """Under `sure_mates`: above 0 if the result proves a quicker mate than the entry does, and below 0 if a slower."""
    own = rebase(score, ply)
    proven = max(own if score > alpha else 0, -own if score < beta else 0, MAX_STATIC)
    return proven - max(signed(entry.lower), -signed(entry.upper), MAX_STATIC) if state.options.sure_mates else 0


@inlined
def store_table(state: State, node: Node, ply: int, depth: int, alpha: int, beta: int, score: int, move: int) -> None:
    """Record what a search with the window (alpha, beta) proved."""
    if not has_table(state.options):
        return
    table, key = state.table, full_key(node.position)
    first, second, tag = _slot(table, key, signed(0)), _slot(table, key, signed(1)), _tag(table, key)
    use_first = first.tag == tag or (second.tag != tag and _worth(table, first) <= _worth(table, second))
    entry = first if use_first else second
    if entry.tag != tag:
        table.used += _worth(table, entry) < 0
        entry.tag, entry.move, entry.depth = tag, NO_MOVE, 0
    else:
        sooner = _plies_sooner(state, entry, ply, alpha, beta, score)
        is_deeper = _is_deep(state) and entry.depth > depth + _DEEPER and entry.age == table.age & 255
        if sooner < 0 or (is_deeper and not sooner):
            entry.age = table.age
            return
    if entry.depth != depth or _is_deep(state):  # Bounds from searches that prune can contradict each other.
        entry.lower, entry.upper, entry.depth = -INFINITY, INFINITY, depth
    entry.age = table.age
    if score > alpha:
        entry.lower, entry.move = rebase(score, ply), move & IDENTITY
    if score < beta:
        entry.upper = rebase(score, ply)
