"""The log of a traced search. Every other build has nothing in place of these calls."""

from typing import Annotated

import numpy as np

from engine.constants import Event, Source
from engine.core.board.position import IDENTITY, NO_MOVE, NULL_MOVE
from engine.core.jit import compiled, traced
from engine.core.jit.intrinsics import record_reader, signed, unsigned
from engine.core.state import STOPPED, Node, State

_ENTER, _OPEN, _QUIESCE, _KILLER, _SKIP, _DROP, _SCORE, _RESUME = map(int, Event)
_OTHER, _TABLE, _FOR_KILLER, _COUNTERMOVE, _LOSING = map(int, Source)


class Record:
    """`Event` says what the three values are."""

    event: Annotated[int, np.int16]
    ply: Annotated[int, np.int16]
    first: Annotated[int, np.int32]
    second: Annotated[int, np.int32]
    third: Annotated[int, np.int32]
    table_hits: Annotated[int, np.uint8]
    tree_draws: Annotated[int, np.uint8]
    reverse_futility_prunes: Annotated[int, np.uint8]
    null_cutoffs: Annotated[int, np.uint8]
    """The lowest byte of each of these counters. One that has just risen says why a node ended."""


_record_at = record_reader(Record)


@compiled
def _is_wanted(state: State, ply: int) -> bool:
    """Whether the node lies on the line to be traced, or below its end."""
    for at in range(min(ply, state.trace.line_length)):
        if state.stack[unsigned(at + 1)].last_move & (IDENTITY | NULL_MOVE) != state.trace.line[unsigned(at)]:
            return False
    return True


@compiled
def _log(state: State, event: int, ply: int, first: int, second: int, third: int) -> None:
    trace, counters = state.trace, state.counters
    if state.status or trace.size < 0 or not _is_wanted(state, ply):
        return
    if trace.used == trace.size:
        state.status, state.next_poll = STOPPED, 0
        return
    record = _record_at(trace.address, trace.used)
    trace.used += 1
    record.event, record.ply, record.first, record.second, record.third = event, ply, first, second, third
    record.table_hits, record.tree_draws = counters.table_hits, counters.tree_draws
    record.reverse_futility_prunes, record.null_cutoffs = counters.reverse_futility_prunes, counters.null_cutoffs


@compiled
def _source(node: Node, move: int) -> int:
    picker, at = node.picker, 0
    while at < node.count and node.moves[unsigned(at)] & IDENTITY != move & IDENTITY:
        at += 1
    if picker.table_move != NO_MOVE and picker.table_move & IDENTITY == move & IDENTITY:
        return _TABLE
    if picker.killers_from <= at < picker.killers_to:
        return _FOR_KILLER
    if at + 1 == picker.countermove_at:
        return _COUNTERMOVE
    return _LOSING if at >= picker.losing_from else _OTHER


@traced
def trace_move(state: State, node: Node, move: int) -> None:
    """Once the move is made and counted."""
    _log(state, signed(_ENTER), node.ply + 1, move, _source(node, move), state.counters.nodes)


@traced
def trace_window(state: State, ply: int, depth: int, alpha: int, beta: int) -> None:
    _log(state, signed(_OPEN), ply, depth, alpha, beta)


@traced
def trace_quiescence(state: State, ply: int, alpha: int, beta: int) -> None:
    _log(state, signed(_QUIESCE), ply, signed(0), alpha, beta)


@traced
def trace_killer(state: State, ply: int, move: int, weight: int) -> None:
    _log(state, signed(_KILLER), ply, move, weight, signed(0))


@traced
def trace_skip(state: State, node: Node, move: int, reason: int, skipped: bool) -> None:
    if skipped:
        _log(state, signed(_SKIP), node.ply, move, reason, signed(0))


@traced
def trace_drop(state: State, node: Node, late: bool) -> None:
    if node.picker.quiets_dropped:
        _log(state, signed(_DROP), node.ply, signed(late), signed(0), signed(0))


@traced
def trace_resume(state: State, ply: int) -> None:
    _log(state, signed(_RESUME), ply, signed(0), signed(0), signed(0))


@traced
def trace_score(state: State, ply: int, score: int) -> None:
    _log(state, signed(_SCORE), ply, score, signed(0), signed(0))
