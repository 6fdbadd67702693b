import numpy as np
import pytest
from scipy.stats import binomtest

from harness.stats.proportions import clustered_share


@pytest.mark.parametrize("hits", [0, 1, 40, 200])
def test_independent_observations_get_the_exact_binomial_interval(hits):
    found = clustered_share(np.arange(200) < hits, np.ones(200))
    assert found == pytest.approx((hits / 200, *binomtest(hits, 200).proportion_ci()), abs=1e-9)


@pytest.mark.parametrize("share", [0.02, 0.3])
def test_it_covers_the_truth_when_the_hits_come_in_clusters(share):
    random, covered = np.random.RandomState(1), 0
    for _ in range(1000):
        sizes = random.randint(1, 20, size=30)
        found = clustered_share(random.binomial(sizes, random.beta(5 * share, 5 * (1 - share), size=30)), sizes)
        covered += found.low <= share <= found.high
    assert covered >= 930
