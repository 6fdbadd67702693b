"""How much of a game clock one move may take. Built-in entrants and the UCI engine both ask here."""

from typing import NamedTuple

OVERHEAD_MS = 30
"""Kept back by default, for whatever lies between the search and the one who keeps the clock."""
ENDLESS = 10**15
"""A node budget that is never met. It makes a search deepen, and end once it has found a mate."""

_MOVES_AHEAD = 30
_SHORTEST_MS = 1.0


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
    share_ms: float
    """What a move should take on average."""
    soft_ms: float
    """An iteration that ends after this is the last, as the next would hardly finish."""
    hard_ms: float
    """The search is stopped."""


def allot(clock: Clock, overhead_ms: int = OVERHEAD_MS) -> Allotment:
    """The increment comes only after the move, so no move may take more than a part of the time in hand."""
    usable = max(clock.time_ms - overhead_ms, 0)
    moves = min(max(clock.moves_to_go or _MOVES_AHEAD, 1), _MOVES_AHEAD)
    share = usable / moves + 0.75 * max(clock.increment_ms, 0)
    hard = max(min(2 * share, 0.6 * usable), _SHORTEST_MS)
    return Allotment(min(share, hard), share / 2, hard)
