"""What UCI engines and Python classes share: how long a move is waited for, and what of a reply is believed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import chess

from engine import values
from engine.time_manager import Clock
from harness.players.entrant import Entrant, Entry
from harness.players.protocol import Forfeit
from harness.players.termination import Termination

DEFAULT_TIMEOUT_S = 60.0
_GRACE_S = 0.25
"""Waited after a flag has fallen. The game is lost either way, but a player that answers need not be started again."""
_MOST_COUNTED = 10**14
"""A day at a billion nodes a second stays below it, and a game's total within the 18 digits that a cell may have."""
_MOST_PLIES = {"depth": 20_000, "seldepth": 20_000}
"""No game is as long."""


def read_timeout(entry: Entry) -> float | None:
    return entry.read("timeout_s", lambda value: values.number(value, 0, 1e6)) or None


class Patience(NamedTuple):
    """How long an answer is waited for, and how the game is lost without one."""

    seconds: float
    termination: Termination = Termination.TIMEOUT
    why: str = ""

    def forfeit(self, key: str | None = None) -> Forfeit:
        return Forfeit(self.termination, f"no answer within {self.seconds:g} s{self.why}", key)


class OutsidePlayer:
    declines_finished_games = False
    spent_ns: int | None = None

    def __init__(self, entrant: Entrant) -> None:
        self.entrant = entrant
        self.notes: set[str] = set()
        """What it reported that could not be recorded. Each is a sentence without its subject."""

    def patience(self, clock: Clock | None, timeout_s: float) -> Patience:
        """Under a game clock only the flag counts, since any think that the clock allows is legitimate."""
        if clock is None:
            return Patience(timeout_s + (self.entrant.limit.time_ms or 0) / 1000)
        margin_ms = self.entrant.control.margin_ms if self.entrant.control else 0
        why = f", with {clock.time_ms:,} ms on its clock and a margin of {margin_ms:,} ms"
        return Patience((clock.time_ms + margin_ms) / 1000 + _GRACE_S, Termination.TIME_FORFEIT, why)

    def possible_counts(self, counts: Mapping[str, int | None]) -> dict[str, int]:
        kept = {}
        for name, count in counts.items():
            if count is not None and 0 <= count <= _MOST_PLIES.get(name, _MOST_COUNTED):
                kept[name] = count
            elif count is not None:
                self.notes.add(f"reported a value for {name} that cannot be; such cells are left empty")
        return kept

    def legal_line(self, board: chess.Board, played: chess.Move, words: Sequence[str]) -> list[chess.Move]:
        """The line up to its first illegal move. One that starts with another move says nothing of this one."""
        line, ahead = list[chess.Move](), board.copy(stack=False)
        for word in words:
            move = legal_move(ahead, word)
            if not move:
                self.notes.add("reported a pv with an illegal move; such lines are cut before it")
                break
            if not line and move != played:
                break
            line.append(move)
            ahead.push(move)
        return line


def legal_move(board: chess.Board, word: str) -> chess.Move | None:
    """Castling may be spelled e1h1, and a promotion in capitals."""
    try:
        return board.parse_uci(word.lower()) or None
    except ValueError:
        return None
