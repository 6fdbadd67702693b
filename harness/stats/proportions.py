"""An interval for a share of clustered observations."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

from harness.stats.estimates import FEWEST_CLUSTERS, Estimate


def clustered_share(hits: ArrayLike, sizes: ArrayLike) -> Estimate:
    """From each cluster's hits and size: Clopper and Pearson's 95% interval, at the effective sample size.

    That is the number of independent observations that would give the same variance, and never more than there are.
    If all or none are hits, nothing shows how alike a cluster's members are, so each cluster counts as one.
    """
    hit, size = np.asarray(hits, dtype=float), np.asarray(sizes, dtype=float)
    clusters, total = len(size), size.sum()
    if not total:
        return Estimate()
    share = float(hit.sum() / total)
    if clusters < FEWEST_CLUSTERS:
        return Estimate(share)
    effective = float(clusters)
    if 0 < share < 1 and clusters < total:
        variance = clusters / (clusters - 1) * np.square(hit - share * size).sum() / total**2
        few_clusters = (stdtrit(total - 1, 0.975) / stdtrit(clusters - 1, 0.975)) ** 2
        effective = min(total, share * (1 - share) / variance * few_clusters) if variance else total
    return exact_share(share * effective, (1 - share) * effective)._replace(value=share)


def exact_share(found: float, missed: float) -> Estimate:
    """Of independent observations, with Clopper and Pearson's 95% interval."""
    low = betaincinv(found, missed + 1, 0.025) if found else 0.0
    high = betaincinv(found + 1, missed, 0.975) if missed else 1.0
    return Estimate(found / (found + missed), float(low), float(high))
