"""Stopping a search: the node budget, the clock, a cancel from another thread, and Ctrl-C."""

from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import check_signals, clock_ns
from engine.core.search.best_move_time import extra_time
from engine.core.state import STOPPED, State

_POLL_INTERVAL = 1 << 10
SIGNAL_INTERVAL = 1 << 20
"""Looking for Ctrl-C takes the GIL, so it is rare: some ten times a second."""


@inlined
def _has_come(moment: int) -> bool:
    """A search without a time limit never reads the clock."""
    return moment != 0 and clock_ns() >= moment


@inlined
def is_last_iteration(state: State) -> bool:
    """A soft limit of nodes is only looked at here, between two iterations.

    Under a game clock, time is better kept than spent on an iteration that cannot finish, or on a forced move.
    """
    if state.options.node_limit and state.counters.nodes >= state.options.nodes:  # type: ignore[operator]
        return True
    moment = state.last_iteration_at
    return moment != 0 and (state.result.legal_moves == 1 or clock_ns() - extra_time(state) >= moment)


@compiled
def _poll(state: State) -> bool:
    nodes, budget = state.counters.nodes, state.request.node_limit
    if nodes >= state.next_signal_check:
        state.next_signal_check = nodes + SIGNAL_INTERVAL
        check_signals()
    state.next_poll = min(nodes + _POLL_INTERVAL, budget)
    if nodes >= budget or _has_come(state.deadline) or state.cancelled or _has_come(state.cancel_at):
        state.status = STOPPED
    return bool(state.status)


@inlined
def must_stop(state: State) -> bool:
    """Ask before entering a node. It costs one comparison, and the node budget is met exactly."""
    return state.counters.nodes >= state.next_poll and _poll(state)
