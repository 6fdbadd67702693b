"""Bootstrap intervals for ratios of sums, resampling whole clusters of rows.

They cover too little in small samples, so the report uses `jackknife`. Released programs may call them, and
`benchmarks.intervals` has them as its peer.
"""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
from scipy.special import stdtrit

from harness.stats.estimates import Estimate as Estimate
from harness.stats.estimates import ratio as ratio

RESAMPLES = 2_000
_MAX_CLUSTERS = 1_000


def resample(clusters: Any) -> Any:
    """Column sums of a (clusters, columns) array: row 0 is the data's own, the rest are seeded resamples.

    Many clusters are first dealt at random into batches, which are independent too. That bounds the work.
    """
    clusters = np.asarray(clusters, dtype=float)
    generator = np.random.RandomState(0)  # The legacy generator's stream is frozen across NumPy versions.
    if len(clusters) > _MAX_CLUSTERS:
        batches = np.zeros((_MAX_CLUSTERS, clusters.shape[1]))
        np.add.at(batches, generator.permutation(len(clusters)) % _MAX_CLUSTERS, clusters)
        clusters = batches
    count = len(clusters)
    draws = generator.randint(max(count, 1), size=(RESAMPLES, count)) + count * np.arange(RESAMPLES)[:, None]
    weights = np.bincount(draws.ravel(), minlength=RESAMPLES * count).reshape(RESAMPLES, count)
    return np.vstack([clusters.sum(axis=0), weights @ clusters])


def estimate(values: Any, clusters: int) -> Estimate:
    """From a statistic of each row of `resample`. With fewer than three clusters there is no interval.

    Percentile intervals are too narrow in small samples, so the percentiles are widened as in Hesterberg,
    "What Teachers Should Know About the Bootstrap".
    """
    value, draws = float(values[0]), values[1:][np.isfinite(values[1:])]
    if clusters < 3 or not math.isfinite(value) or not len(draws):
        return Estimate(value)
    tail = NormalDist().cdf(-math.sqrt(clusters / (clusters - 1)) * float(stdtrit(clusters - 1, 0.975)))
    low, high = np.quantile(draws, [tail, 1 - tail])
    return Estimate(value, min(float(low), value), max(float(high), value))


def noisy_ratio(values: Any, clusters: int) -> Estimate:
    """`estimate`, stretched to hold the t interval of the ratio's logarithm too.

    Times have outliers on either side. Percentiles lean toward whichever was drawn, and so find a
    difference between equal entrants too often; a symmetric interval does not.
    """
    found = estimate(values, clusters)
    if math.isnan(found.low) or found.low <= 0:
        return found
    draws = values[1:][values[1:] > 0]
    factor = math.exp(float(stdtrit(clusters - 1, 0.975)) * np.log(draws).std() * math.sqrt(clusters / (clusters - 1)))
    return Estimate(found.value, min(found.low, found.value / factor), max(found.high, found.value * factor))
