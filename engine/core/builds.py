"""The search is compiled up to three times from one source, each build on its first use.

The *plain* build leaves out every function that is marked `@technique`, so the classic algorithms pay nothing for the
modern ones. The *full* build has everything, and the *traced* one also logs what it does. They differ only in the type
of the state, which has one layout in all.
"""

import functools
import os
from collections.abc import Callable
from typing import NamedTuple

import numba

from engine.core.board.movegen import list_all_moves
from engine.core.board.position import IDENTITY, NO_MOVE, load_position
from engine.core.evaluation.cache import forget_scores
from engine.core.jit import PLAIN_MARK, TRACED_MARK, entry_point
from engine.core.jit.intrinsics import clear
from engine.core.jit.records import Array, dtype_of
from engine.core.search.best_move_time import forget_efforts
from engine.core.search.draws import find_draws, trace_game
from engine.core.search.iterations import choose_move
from engine.core.search.learning import forget
from engine.core.search.limits import SIGNAL_INTERVAL
from engine.core.search.tree import UNKNOWN
from engine.core.search.tree_draws import start_path
from engine.core.search.trials import end_trials
from engine.core.search.variation import unmark_plies
from engine.core.state import RUNNING, State

UNSOUND = -1
_FULL_MARK = "full_build"


def prepare(states: Array[State]) -> int:
    """Set up the requested search, off the clock. Lists the root's moves and returns their number."""
    state = states[0]
    root, result = state.stack[0], state.result
    if not load_position(state.weights, state.request, root.position):
        return UNSOUND
    if state.request.forget:
        forget(state)
        forget_scores(state)
    list_all_moves(root)
    trace_game(state)
    find_draws(state)
    start_path(state, root)
    end_trials(state)
    forget_efforts(state)
    root.last_move, root.cached_score = NO_MOVE, UNKNOWN
    result.move, result.score, result.depth, result.legal_moves = NO_MOVE, UNKNOWN, 0, root.count
    unmark_plies(state)
    clear(state.counters)
    state.status = RUNNING
    state.next_poll, state.next_signal_check = 0, SIGNAL_INTERVAL
    return root.count


def search(states: Array[State]) -> int:
    """Run the prepared search, and return its status. This call is all that `time_ns` covers."""
    state = states[0]
    choose_move(state)
    state.result.move &= IDENTITY
    return state.status


class Build(NamedTuple):
    prepare: Callable[[Array[State]], int]
    search: Callable[[Array[State]], int]


def build_for(plain: bool) -> Build:
    """`PLYGROUND_BUILD=full` has the full build do all the work, to test that the two agree."""
    return _build(PLAIN_MARK if plain and os.environ.get("PLYGROUND_BUILD") != "full" else _FULL_MARK)


def traced_build() -> Build:
    return _build(TRACED_MARK)


@functools.cache
def _build(mark: str) -> Build:
    dtype = dtype_of(State)
    dtype.names = tuple(mark if name == _FULL_MARK else name for name in dtype.names or ())
    return Build(*map(entry_point(numba.from_dtype(dtype)[::1]), (prepare, search)))
