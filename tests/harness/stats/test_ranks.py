import numpy as np
import pytest
from scipy.stats import wilcoxon

from harness.stats.ranks import signed_rank


@pytest.mark.parametrize("size", [12, 50, 70, 3000])
@pytest.mark.parametrize("places", [1, 9])
def test_the_signed_rank_test_is_scipy_s_with_and_without_ties_and_zeros(size, places):
    differences = np.random.default_rng(size).normal(-0.2, 1, size).round(places)
    expected = wilcoxon(differences[differences != 0]).pvalue
    assert signed_rank(differences) == pytest.approx(expected, rel=1e-9, abs=0)
