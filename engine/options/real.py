"""An option whose value is a real number."""

from typing import Unpack

from engine import values
from engine.options.kinds import Option, Traits

MILLION = 10**6
"""Compiled code sees a real number in millionths."""


class Real(Option):
    """From `low` to `high`, rounded to six decimals."""

    def __init__(self, low: float, high: float, default: float, **traits: Unpack[Traits]) -> None:
        super().__init__(**traits)
        self.low, self.high, self.default = low, high, default

    def read(self, given: object) -> float:
        number = values.number(given)
        if not self.low <= number <= self.high:
            raise ValueError(f"must be from {self.low:g} to {self.high:g}, got {values.describe(given)}")
        return self.code(number) / MILLION

    def word(self, value: float) -> str:
        return f"{value:f}".rstrip("0").rstrip(".")

    def code(self, value: float) -> int:
        return round(value * MILLION)
