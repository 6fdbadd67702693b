"""Wilcoxon's signed-rank test."""

import math
from typing import Any

import numpy as np

_MOST_EXACT = 50


def signed_rank(differences: Any) -> float:
    """The two-sided p, with zeros left out. In a large sample it is the normal approximation, allowing for ties."""
    differing = differences[differences != 0]
    if (n := len(differing)) < 2:
        return 1.0 if len(differences) else math.nan
    if n <= _MOST_EXACT:
        from scipy.stats import wilcoxon  # Late: its import takes longer than all of a large report's tests.

        return float(wilcoxon(differing).pvalue)
    _, group, ties = np.unique(np.abs(differing), return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[group]
    return math.erfc(abs(ranks @ np.sign(differing)) / math.sqrt(2 * ranks @ ranks))
