"""A value with its interval."""

import math
from typing import Any, NamedTuple

import numpy as np

FEWEST_CLUSTERS = 3
"""For any interval."""


class Estimate(NamedTuple):
    """A value and its 95% interval. What cannot be estimated is `nan`, which tables leave empty."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.low)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    @property
    def is_bound(self) -> bool:
        """The interval is open on one side, so only its other end may be cited."""
        return math.isinf(self.margin)

    def negated(self) -> "Estimate":
        return Estimate(0 - self.value, 0 - self.high, 0 - self.low)  # Never a negative zero.

    def saving(self) -> "Estimate":
        """From a ratio of costs to the percentage saved."""
        return Estimate(100 * (1 - self.value), 100 * (1 - self.high), 100 * (1 - self.low))


def ratio(top: Any, bottom: Any) -> Any:
    """`top / bottom`, with `nan` where `bottom` is 0."""
    return np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=np.asarray(bottom) != 0)
