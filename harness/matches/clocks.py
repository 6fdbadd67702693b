"""The game clocks, which the referee keeps."""

from time import perf_counter_ns

import chess

from engine import SearchResult
from engine.time_manager import Clock
from harness.players.protocol import Forfeit, RefereedPlayer, Reply
from harness.players.termination import Termination
from harness.players.time_control import TimeControl

_MS = 1_000_000


class SideClock:
    """One player's. It counts nanoseconds, and shows whole milliseconds, rounded down."""

    def __init__(self, control: TimeControl) -> None:
        self._control = control
        # Under 0+1 the first move has the increment, as in fastchess.
        self._left_ns, self._moves_to_go = (control.base_ms or control.increment_ms) * _MS, control.moves
        self._margin_ns = control.margin_ms * _MS

    @property
    def left_ms(self) -> int:
        return self._left_ns // _MS

    def ask(self, player: RefereedPlayer, board: chess.Board, other: "SideClock | None") -> Reply | SearchResult:
        """The player's move, on this clock. Raises `Forfeit`."""
        opponent = (other.left_ms, other._control.increment_ms) if other else ()
        clock = Clock(self.left_ms, self._control.increment_ms, self._moves_to_go, *opponent)
        start = perf_counter_ns()
        reply = player.play(board, clock)
        self._charge(perf_counter_ns() - start if player.spent_ns is None else player.spent_ns)
        return reply

    def _charge(self, spent_ns: int) -> None:
        """An overrun empties the clock, and the rest comes out of the margin, which has to last the game."""
        control = self._control
        if spent_ns > self._left_ns + self._margin_ns:
            state = f"with {self.left_ms:,} ms on its clock and a margin of {self._margin_ns // _MS:,} ms"
            raise Forfeit(Termination.TIME_FORFEIT, f"took {spent_ns / _MS:,.1f} ms {state}")
        self._margin_ns -= max(spent_ns - self._left_ns, 0)
        self._left_ns = max(self._left_ns - spent_ns, 0) + control.increment_ms * _MS
        if self._moves_to_go == 1:
            self._left_ns += control.base_ms * _MS
            self._moves_to_go = control.moves
        elif self._moves_to_go:
            self._moves_to_go -= 1
