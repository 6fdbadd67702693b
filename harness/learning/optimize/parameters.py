"""A varied number, with all that its config leaves out filled in."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from harness.learning.optimize.known import Known


class Parameter(NamedTuple):
    key: str
    whole: bool
    start: float
    min: float
    max: float
    c_end: float
    """How far from the estimate the last trials lie."""
    r_end: float
    """SPSA's last step for each game won, in units of `c_end`."""

    def clipped(self, value: float) -> float:
        return min(max(value, self.min), self.max)

    def playable(self, value: float, chance: float = 0.5) -> float:
        """With a random `chance` from 0 to 1, a whole number is right on average: 2.3 becomes 3 in 30% of cases."""
        return self.clipped(math.floor(value + chance) if self.whole else float(f"{value:.6g}"))


def parameter_of(key: str, given: Mapping[str, Any], known: Known, pairs: int) -> Parameter:
    """Raises `ValueError`."""
    if (start := given.get("start", known.value)) is None:
        raise ValueError("the entrant has no number here to start from; give one, like {start: 10, min: 0, max: 50}")
    usual = _usual_range(max(start, known.value or 0, key=abs), known)
    low, high = given.get("min", min(start, usual[0])), given.get("max", max(start, usual[1]))
    if low == high and not {"min", "max"} <= given.keys():
        raise ValueError("its range cannot be told from its value; give min and max")
    if not low <= start <= high or low == high:
        raise ValueError(f"expected min below max, and start between them; got {low:g}, {high:g} and {start:g}")
    if low < known.min or high > known.max:
        raise ValueError(f"it takes values from {known.min:g} to {known.max:g}, so min and max must lie there")
    whole = known.whole
    if whole and given.get("type") == "float":
        raise ValueError("it takes whole numbers only, so its type is int")
    if "type" in given:
        whole = given["type"] == "int"
    elif whole is None:
        whole = all(isinstance(own, int) for own in (start, low, high, known.value or 0))
    if whole and any(own % 1 for own in (start, low, high)):
        raise ValueError("it takes whole numbers only, so start, min and max must be whole")
    start, low, high = map(int if whole else float, (start, low, high))
    # A shorter tuning needs longer steps to cross the same share of the range.
    c_end, r_end = max((high - low) / 16, 0.5 * whole), min(50 / pairs, 0.1)
    return Parameter(key, whole, start, low, high, given.get("c_end", c_end), given.get("r_end", r_end))


def _usual_range(size: float, known: Known) -> tuple[float, float]:
    """Declared limits often say only what is possible, such as a hash table of 33 million MB."""
    if known.max - known.min <= 10 * abs(size):
        return known.min, known.max
    return max(min(0, 2 * size), known.min), min(max(0, 2 * size), known.max)
