"""Keep the time that other programs took out of a built-in search's `time_ns`. No count changes.

One interruption outweighs hundreds of shallow searches, so on a busy machine means of wall time say little.
A search with a limit in time loses nodes instead, so its wait is only recorded.
"""

import math
from collections import deque
from time import perf_counter_ns, thread_time_ns

import chess

from engine import Options, Searcher, SearchResult
from engine.system.cpu_clock import SHORTEST_CPU_NS
from engine.time_manager import Allotment

_WAITING_PARTS = 100
"""A search was interrupted if it was off the processor for more than one of so many parts of its time."""
_PACES_KEPT, _FIXED_COST_IN_NODES = 16, 50
_SLOW, _SHORTEST_INTERRUPTION_NS = 2.5, 100_000
_MOST_REPEATS = 4
_WAITED_AT = SearchResult._fields.index("waited_ns")
"""`repeats` follows it."""


def search_in_time(searcher: Searcher, board: chess.Board, time: Allotment | None = None) -> SearchResult:
    """Under `time_ms`, or a clock that allots `time`. Its `time_ns` stays the wall time, which the limit spends.

    The wait is that of the whole call, as a game clock also runs while the search is set up.
    """
    # The wall clock is outermost, as a thread often loses its core just as it asks for its CPU time.
    start, cpu_start = perf_counter_ns(), thread_time_ns()
    if time:
        searcher.stop_at(*time.moments(start))
    found = searcher.search(board)
    cpu, wall = thread_time_ns() - cpu_start, perf_counter_ns() - start
    if wall >= SHORTEST_CPU_NS:
        waited = wall - cpu
        return found._replace(waited_ns=waited * (waited > max(wall / _WAITING_PARTS, _SHORTEST_INTERRUPTION_NS)))
    return found


class Retimer:
    """For a searcher with no limit in time."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher
        self._paces = deque[float](maxlen=_PACES_KEPT)

    def search(self, board: chess.Board) -> SearchResult:
        """The thread's CPU clock shows an interruption, and gives the time without it.

        Windows has none that is fine enough for a short search, which is repeated if it was far slower than its like.
        """
        found = self._searcher.search(board)
        if found.cpu_ns is None:
            found = found._replace(waited_ns=0, repeats=0)
            return self._repeated(board, found) if _can_repeat(self._searcher.options, found) else found
        waited = found.time_ns - found.cpu_ns
        if waited * _WAITING_PARTS > found.time_ns:
            return found._replace(time_ns=found.cpu_ns, waited_ns=waited, repeats=0)
        fields = list(found)  # As `_replace`, but sooner.
        fields[_WAITED_AT] = fields[_WAITED_AT + 1] = 0
        return tuple.__new__(SearchResult, fields)

    def _repeated(self, board: chess.Board, found: SearchResult) -> SearchResult:
        """With the quickest time."""
        work, times = found.nodes + _FIXED_COST_IN_NODES, [found.time_ns]
        if self._paces:
            longest = _SLOW * min(self._paces) * work + _SHORTEST_INTERRUPTION_NS
            while times[-1] > longest and len(times) <= _MOST_REPEATS:
                times.append(self._searcher.search(board).time_ns)
        self._paces.append(min(times) / work)
        return found._replace(time_ns=min(times), repeats=len(times) - 1)


def _can_repeat(options: Options, found: SearchResult) -> bool:
    """It must start from the same state again, and have run to its limit: a stopped one might go on for ever."""
    reached = found.depth == options.depth or found.nodes >= (options.nodes or math.inf)
    return reached and options.keep == "move" and not options.recall and options.algorithm != "random"
