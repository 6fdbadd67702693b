"""Intervals for means and ratios of clustered costs. Every array holds a sum for each cluster.

Each is Student's interval with the jackknife's standard error, widened for two things that a sample hides. Costs are
skewed, so a sample that misses the dearest clusters also underrates its error, and the more so the larger that error
is. And among n clusters, a kind that makes up about 3/n of all may be missing altogether, however alike the rest are.
`benchmarks.intervals` measures the coverage that the constants give.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from harness.stats.estimates import FEWEST_CLUSTERS, Estimate, ratio

_MOST_SKEW, _ERROR_OF_MOST_SKEW = 0.9, 0.3
_ROUNDING = 1e-9
_UNSEEN, _UNSEEN_IN_PAIRS = 1.5, 3.5
"""Paired costs may be equal in most clusters and far apart in a few."""


class Spread(NamedTuple):
    """What a sample says of a statistic, on a scale where 1 is a large difference."""

    centre: float
    error: float
    clusters: int
    unseen: float

    def reach(self, clusters: float) -> float:
        """Half the interval's width, in a sample of that size with this one's scatter."""
        error = self.error * math.sqrt(self.clusters / clusters)
        skew = 1 + _MOST_SKEW * min(error / _ERROR_OF_MOST_SKEW, 1) ** 2
        return math.hypot(float(stdtrit(clusters - 1, 0.975)) * error * skew, self.unseen / clusters)

    def estimate(self, value: float, back: Callable[[float], float], clusters: float | None = None) -> Estimate:
        """`back` leads from this scale to the value's."""
        if self.clusters < FEWEST_CLUSTERS or not math.isfinite(self.centre + self.error):
            return Estimate(value)
        reach = self.reach(clusters or self.clusters)
        if reach < _ROUNDING:
            return Estimate(value, value, value)
        return Estimate(value, back(self.centre - reach), back(self.centre + reach))


class Ratio(NamedTuple):
    value: float
    spread: Spread
    """Of its logarithm."""

    def estimate(self, clusters: float | None = None) -> Estimate:
        """With the interval that this sample has, or that one of so many clusters would."""
        return self.spread.estimate(self.value, lambda log: math.exp(min(log, 700)), clusters)


def mean(totals: Any, counts: Any) -> Ratio:
    """Of values that are never negative."""
    return _logged(_quotients(totals, counts), len(totals), _UNSEEN)


def ratio_of_totals(top: Any, bottom: Any) -> Ratio:
    """Of two costs that were measured on the same things."""
    return _logged(_quotients(top, bottom), len(top), _UNSEEN_IN_PAIRS)


def ratio_of_means(top: Any, top_counts: Any, bottom: Any, bottom_counts: Any) -> Ratio:
    """A cluster may hold either side, or both."""
    clusters = min(np.count_nonzero(top_counts), np.count_nonzero(bottom_counts))
    return _logged(ratio(_quotients(top, top_counts), _quotients(bottom, bottom_counts)), int(clusters), _UNSEEN)


def geometric_mean(log_ratios: Any, counts: Any) -> Ratio:
    spread = _spread(_quotients(log_ratios, counts), len(counts), _UNSEEN)
    return Ratio(math.exp(spread.centre), spread)


def mean_difference(totals: Any, counts: Any, large: float) -> Estimate:
    """Of paired values. `large` is the size of a large difference."""
    means = _quotients(totals, counts)
    spread = _spread(means / large, len(counts), _UNSEEN_IN_PAIRS)
    return spread.estimate(float(means[0]), lambda scaled: scaled * large)


def _quotients(top: Any, bottom: Any) -> Any:
    """Of all clusters, and then without each in turn."""
    top, bottom = (np.append(0.0, np.asarray(side, dtype=float)) for side in (top, bottom))
    return ratio(top.sum() - top, bottom.sum() - bottom)


def _logged(values: Any, clusters: int, unseen: float) -> Ratio:
    return Ratio(float(f"{values[0]:.12g}"), _spread(np.log(np.where(values > 0, values, np.nan)), clusters, unseen))


def _spread(values: Any, clusters: int, unseen: float) -> Spread:
    error = math.sqrt((len(values) - 2) * values[1:].var()) if len(values) > 2 else math.nan
    return Spread(float(values[0]), error, clusters, unseen)
