"""Intervals and LOS where the sample is small. `benchmarks.intervals` measures their coverage far more closely."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

import harness
from harness.stats import jackknife
from harness.stats.pentanomial import SCORES, logistic_elo, score_interval


def test_in_a_large_sample_a_mean_has_the_textbook_interval():
    values = np.random.RandomState(0).gamma(4, size=5000)
    expected = stats.t.interval(0.95, 4999, values.mean(), stats.sem(values))
    found = jackknife.mean(values, np.ones(5000)).estimate()
    assert found == pytest.approx((values.mean(), *expected), abs=0.02 * found.margin)


@pytest.mark.parametrize("clusters", [3, 4, 5, 10, 40])
def test_skewed_costs_are_covered(clusters):
    random, means, savings = np.random.RandomState(clusters), [], []
    for _ in range(600):
        base = random.lognormal(0, 1, clusters)
        found = jackknife.mean(base, np.ones(clusters)).estimate()
        means.append(found.low <= math.exp(0.5) <= found.high)
        # Most positions cost the same with the option, and a fifth cost half.
        found = jackknife.ratio_of_totals(base * np.where(random.rand(clusters) < 0.2, 0.5, 1), base).estimate()
        savings.append(found.low <= 0.9 <= found.high)
    assert 0.93 <= np.mean(means) < 1 and np.mean(savings) >= 0.93


def test_too_few_clusters_or_no_cost_give_no_interval():
    for totals in ([], [5, 7], [0, 0, 0, 0], [0, 0, 0, 9]):
        assert not jackknife.mean(totals, np.ones(len(totals))).estimate().has_interval


def pentanomials(pairs):
    return [[own.count(at) for at in range(5)] for own in itertools.combinations_with_replacement(range(5), pairs)]


@pytest.mark.parametrize("pairs", [1, 2, 3, 7])
def test_the_los_rises_whenever_a_pair_scores_more(pairs):
    for counts, at in itertools.product(pentanomials(pairs), range(4)):
        if counts[at]:
            better = [count - (place == at) + (place == at + 1) for place, count in enumerate(counts)]
            assert harness.elo(counts).los < harness.elo(better).los
            assert harness.elo(counts).los == pytest.approx(1 - harness.elo(counts[::-1]).los)


def test_the_los_is_the_chance_that_a_randomly_weighted_score_is_above_a_half():
    random, counts = np.random.RandomState(0), [1, 0, 2, 3, 1]
    unseen = random.choice([-0.5, 0.5], 200_000) * random.exponential(size=200_000)
    leads = random.exponential(size=(200_000, 7)) @ (np.repeat(SCORES, counts) - 0.5) + unseen
    assert harness.elo(counts).los == pytest.approx((leads > 0).mean(), abs=0.004)
    assert harness.elo([2, 0, 0, 0, 0]).los == 0.125  # The sign test's mid-p.


def test_with_two_results_the_interval_is_clopper_and_pearson_s():
    assert score_interval([3, 0, 0, 0, 9]) == pytest.approx(tuple(stats.binomtest(9, 12).proportion_ci()))


@pytest.mark.parametrize("shares", [(0.1, 0.2, 0.4, 0.2, 0.1), (0.005, 0.005, 0.04, 0.15, 0.8)])
@pytest.mark.parametrize("pairs", [2, 3, 5, 9])
def test_the_elo_s_interval_covers_exactly_enough(shares, pairs):
    truth = logistic_elo(np.dot(shares, SCORES))
    held = [counts for counts in pentanomials(pairs) if (found := harness.elo(counts)).low <= truth <= found.high]
    assert stats.multinomial.pmf(held, pairs, shares).sum() >= 0.95


def test_a_tiny_deficit_is_no_negative_zero():
    assert str(harness.elo([100_000, 1, 0, 0, 100_000])).startswith("+0.0 ± ")


def test_an_interval_that_is_not_symmetric_is_printed_with_both_ends():
    low, high = map(logistic_elo, stats.binomtest(9, 10).proportion_ci())
    assert str(harness.elo([1, 0, 0, 0, 9])) == f"+382 [{low:+.0f}, {high:+.0f}]"
