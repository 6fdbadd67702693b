"""The compiled functions that Python calls. Importing this module compiles them or loads them."""

from typing import Any

import numba

from engine.core.attacks import EVERYWHERE
from engine.core.intrinsics import check_signals, signed, unsigned
from engine.core.jit import compiled, entry_point
from engine.core.limits import SIGNAL_INTERVAL
from engine.core.memo import MEMO_ENTRY, slot_for
from engine.core.movegen import count_moves, find_pins, generate
from engine.core.ordering import forget_ordering
from engine.core.position import IDENTITY, NO_MOVE, load_position, make_move
from engine.core.root import NO_SCORE, choose_move
from engine.core.state import RUNNING, STATE, State

_STATES = numba.from_dtype(STATE)[::1]
UNSOUND = -1


@entry_point(_STATES)
def prepare(states: Any) -> int:
    """Set up the requested search, off the clock. Lists the root's moves and returns their number."""
    state = states[0]
    root, result = state.stack[0], state.result
    if not load_position(state.weights, state.request, root.position):
        return UNSOUND
    if state.request.forget:
        forget_ordering(state)
    find_pins(root)
    root.count = 0
    generate(root, EVERYWHERE, EVERYWHERE)
    result.move, result.score, result.depth, result.legal_moves = NO_MOVE, NO_SCORE, 0, root.count
    result.nodes = result.leaves = result.cutoffs = result.first_move_cutoffs = 0
    result.table_hits = result.table_probes = result.qnodes = 0
    state.status, state.root_move, state.out_of_time = RUNNING, NO_MOVE, 0
    state.next_poll, state.next_signal_check = 0, SIGNAL_INTERVAL
    return signed(root.count)


@entry_point(_STATES)
def search(states: Any) -> int:
    """Run the prepared search, and return its status. This call is all that `time_ns` covers."""
    state = states[0]
    choose_move(state)
    state.result.move &= IDENTITY
    return signed(state.status)


@compiled
def _perft(state: State, ply: int, depth: int) -> int:
    node, child = state.stack[unsigned(ply)], state.stack[unsigned(ply + 1)]
    if depth >= 5:
        check_signals()
    find_pins(node)
    node.count = total = 0
    generate(node, EVERYWHERE, EVERYWHERE)
    if depth == 1:
        return signed(node.count)
    for index in range(node.count):
        make_move(state.weights, node.position, signed(node.moves[unsigned(index)]), child.position)
        total += count_moves(child) if depth == 2 else _perft(state, ply + 1, depth - 1)
    return total


@entry_point(_STATES)
def perft(states: Any) -> int:
    """Count the move sequences of the requested depth from the prepared position."""
    return _perft(states[0], signed(0), states[0].request.depth)


@entry_point(_STATES, numba.from_dtype(MEMO_ENTRY)[::1])
def refill_memo(states: Any, old: Any) -> None:
    """Move the entries of finished searches from an outgrown memo into the state's new one."""
    memo = states[0].table
    memo.used = 0
    for at in range(len(old)):
        if memo.generation <= old[at].age < memo.age:
            entry = slot_for(memo, old[at].key)
            entry.key, entry.score, entry.age = old[at].key, old[at].score, old[at].age
            memo.used += 1
