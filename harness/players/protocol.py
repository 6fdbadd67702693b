"""What a Python entrant implements, and what the referee asks of any player."""

import re
from collections import namedtuple
from typing import TYPE_CHECKING, NamedTuple, Protocol

import chess

from engine import SearchResult
from engine.result import FIELDS
from engine.time_manager import Clock, share_ms
from harness.players.termination import Termination

_LONGEST = 1000


class _LimitFields(NamedTuple):
    depth: int | None = None
    nodes: int | None = None
    time_ms: int | None = None


class Limit(_LimitFields):
    """The entrant's limit from the config: always a tuple of three. What the config leaves out is `None`."""

    clock: Clock | None = None
    """Under `tc`, the game's clocks."""

    def under(self, clock: Clock | None) -> "Limit":
        """With the clocks, and with no more `time_ms` than a move's share of them, for a class that reads only that."""
        if clock is None:
            return self
        share = max(int(share_ms(clock)), 1)
        limit = self._replace(time_ms=min(self.time_ms or share, share))
        limit.clock = clock
        return limit


if TYPE_CHECKING:

    class Reply(SearchResult):
        def __new__(cls, move: chess.Move, *measurements: object, **named: object) -> "Reply": ...

else:
    Reply = namedtuple("Reply", FIELDS, defaults=[() if name == "pv" else None for name in FIELDS[1:]])
    Reply.__doc__ = "A move, with whichever fields of a `SearchResult` the player has. The rest stay empty."


class Player(Protocol):
    """A new instance is made for every game and every test position, with the entrant's `options` as keywords."""

    def play(self, board: chess.Board, limit: Limit) -> chess.Move | Reply | SearchResult:
        """Choose a move. The board is the player's own copy, with the game's moves on its stack."""


class Forfeit(Exception):
    """A player failed, and loses the game."""

    def __init__(self, termination: Termination, detail: str, key: str | None = None) -> None:
        """`key` is the entry's key that is to blame, if one is."""
        super().__init__(detail)
        self.termination, self.key = termination, key
        text = " ".join("".join(c if c.isprintable() else " " for c in detail).split())
        # A path that is cut short would end in a folder's name, which may be its owner's.
        self.detail = text if len(text) <= _LONGEST else re.sub(r"(?<=[\\/])[^\\/]{0,100}$", "…", text[:_LONGEST])


class RefereedPlayer(Protocol):
    """A player as the referee sees it. `new_game` and `play` raise `Forfeit` when the player fails."""

    declines_finished_games: bool
    """Whether `play` may be given a position without legal moves, and then raises `PositionError`."""

    spent_ns: int | None
    """What the last `play` took by the game's clock. If `None`, it is the whole call."""

    def new_game(self, seed: int) -> None: ...

    def play(self, board: chess.Board, clock: Clock | None = None) -> Reply | SearchResult:
        """A player that is still silent when its clock and margin are spent raises `Forfeit` with `TIME_FORFEIT`."""

    def stop(self) -> None:
        """From another thread: end the current search if that is possible."""

    def close(self) -> None: ...
