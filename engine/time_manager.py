"""How much of a game clock one move may take. Built-in entrants and the UCI engine both ask here."""

import math
from typing import NamedTuple

OVERHEAD_MS = 30
"""Kept back by default, for whatever lies between the search and the one who keeps the clock."""
ENDLESS = 10**15
"""A node budget that is never met. It makes a search deepen, and end once it has found a mate."""

_MOVES_AHEAD = 30
_GLANCE_MS = 1.0
"""Enough for a few plies. It is taken even out of the overhead, since a move without a search loses at once."""
_FARTHEST_NS = 2**63 - 1


class Clock(NamedTuple):
    """The game's clocks, as the side to move finds them."""

    time_ms: int
    increment_ms: int = 0
    moves_to_go: int | None = None
    """Until more time is added, this move included; `None` if this time is for the rest of the game."""
    opponent_time_ms: int | None = None
    """`None` if the opponent plays without a clock."""
    opponent_increment_ms: int = 0


class Allotment(NamedTuple):
    hard_ms: float = math.inf
    """The search is stopped."""
    soft_ms: float = math.inf
    """An iteration that ends after this is the last, as the next would hardly finish."""

    def moments(self, start_ns: int) -> tuple[int, int]:
        """What `Searcher.stop_at` takes, for a move that began at this `perf_counter_ns`."""
        hard, soft = (0 if ms == math.inf else min(start_ns + int(ms * 1e6), _FARTHEST_NS) for ms in self)
        return hard, soft


def share_ms(clock: Clock, overhead_ms: int = OVERHEAD_MS) -> float:
    """What a move should take on average."""
    return min(_share(clock, overhead_ms), allot(clock, overhead_ms).hard_ms)


def allot(clock: Clock, overhead_ms: int = OVERHEAD_MS, *, paced: bool = True, anytime: bool = False) -> Allotment:
    """A search with a limit of its own is not `paced`: it ends sooner only where the clock demands it.

    The increment comes only after the move, so no move may take more than a part of the time in hand.
    An `anytime` search, as MCTS is, loses nothing by stopping, so it takes just its share.
    """
    share = _share(clock, overhead_ms)
    glance = min(_GLANCE_MS, max(clock.time_ms, 0) / 4)
    hard = max(min(2 * share, 0.6 * (clock.time_ms - overhead_ms)), glance)
    return Allotment(hard, math.inf if not paced else share if anytime else share / 2)


def _share(clock: Clock, overhead_ms: int) -> float:
    moves = min(max(clock.moves_to_go or _MOVES_AHEAD, 1), _MOVES_AHEAD)
    return max(clock.time_ms - overhead_ms, 0) / moves + 0.75 * max(clock.increment_ms, 0)
