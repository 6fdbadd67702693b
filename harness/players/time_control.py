"""An entrant's `tc`: the time that it has for a game."""

import re
from decimal import Decimal
from typing import NamedTuple

from engine import values

MARGIN_MS = 50
_LONGEST_MS = 10**9
_SECONDS = r"(?:\d{1,9}(?:\.\d*)?|\.\d+)"
_WRITTEN = re.compile(rf"(?:(\d{{1,9}})/)?(?:(\d{{1,9}}):)?({_SECONDS})s?(?:\+({_SECONDS})s?)?")
_FORMS = "write seconds + increment like 10+0.1, or moves/seconds like 40/60"


class TimeControl(NamedTuple):
    base_ms: int
    increment_ms: int = 0
    moves: int | None = None
    """After so many moves, `base_ms` is added again."""
    margin_ms: int = MARGIN_MS
    """How far a move may overrun the clock before the flag falls."""

    def __str__(self) -> str:
        """As a config and the PGN's `TimeControl` have it."""
        period = f"{self.moves}/" if self.moves else ""
        return period + _seconds(self.base_ms) + (f"+{_seconds(self.increment_ms)}" if self.increment_ms else "")

    def expected_ms(self, moves: int) -> float:
        """The time that each move of a game of that length can have."""
        return self.base_ms / min(self.moves or moves, moves) + self.increment_ms


def read_time_control(given: object) -> TimeControl:
    """`10+0.1`, `40/60`, `40/2:30+1` or `60`. Raises `ValueError`."""
    text = re.sub(r"\s*([+/:])\s*|(?<=\d)\s+(?=s)", r"\1", str(given).strip().lower())
    found = _WRITTEN.fullmatch(text)
    if not found:
        hint = "write decimals with a point, like 10+0.1" if re.search(r"\d,\d", text) else _FORMS
        raise ValueError(f"{values.describe(given)} is no time control; {hint}")
    moves, minutes, seconds, increment = found.groups()
    base_ms, increment_ms = 1000 * (60 * int(minutes or 0) + Decimal(seconds)), 1000 * Decimal(increment or 0)
    if base_ms % 1 or increment_ms % 1:
        raise ValueError(f"{text} is finer than a millisecond")
    if not base_ms and not increment_ms:
        raise ValueError(f"{text} leaves no time for the first move; for a fixed time a move, use time_ms")
    if moves and not int(moves):
        raise ValueError(f"{text} has a period of no moves; {_FORMS}")
    if max(base_ms, increment_ms) > _LONGEST_MS:
        raise ValueError(f"{text} is past the limit of {_LONGEST_MS // 1000:,} seconds")
    return TimeControl(int(base_ms), int(increment_ms), int(moves) if moves else None)


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.3f}".rstrip("0").removesuffix(".")
