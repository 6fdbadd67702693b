import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import harness
from harness.stats.ratings import fit_ratings
from harness.stats.sprt import SequentialTest


# As printed by fastchess 1.8.2.
@pytest.mark.parametrize(
    ("pentanomial", "expected"),
    [
        ([10, 11, 37, 15, 27], (66.82, 44.89, 73.91, 99.87)),
        ([8, 7, 35, 11, 39], (119.11, 49.13, 127.22, 100.0)),
        ([34, 54, 63, 64, 75], (55.58, 27.65, 57.94, 100.0)),
        ([7895, 8757, 5685, 568, 9999], (-21.04, 2.95, -19.01, 0.0)),
    ],
)
def test_elo_equals_fastchess(pentanomial, expected):
    found = harness.elo(pentanomial)
    assert tuple(round(value, 2) for value in (found.elo, found.margin, found.nelo, 100 * found.los)) == expected


@pytest.mark.parametrize(
    ("pentanomial", "model", "elo0", "elo1", "expected"),
    [
        ([10, 11, 37, 15, 27], "logistic", 0, 20, 2.17),
        ([8, 7, 35, 11, 39], "normalized", 0, 10, 1.8),
        ([365, 16618, 36229, 16974, 390], "normalized", 0, 2, 2.25),
        ([223, 9863, 21279, 10037, 246], "logistic", 0.5, 2.5, -3.07),
        ([871, 26175, 55983, 26678, 821], "logistic", 0, 2, -4.98),
    ],
)
def test_llr_equals_fastchess(pentanomial, model, elo0, elo1, expected):
    assert round(harness.llr(pentanomial, elo0, elo1, model), 2) == expected


def test_the_llr_of_a_sweep_equals_its_closed_form():
    # Each hypothesis puts all its mass on 0 and 1, with P(1) = (1 + t / sqrt(1 + t²)) / 2. That gives
    # 111.80; fastchess's own test allows 1% around 111.82.
    t = 5 * math.log(10) / 800 * math.sqrt(2)
    assert harness.llr([0, 0, 0, 0, 5550], 0, 5) == pytest.approx(5550 * math.log(1 + t / math.hypot(1, t)), abs=1e-3)


def best_log_likelihood(counts, nelo):
    """By a general optimiser from many starts."""
    counts, scores = np.maximum(counts, 1e-3), np.linspace(0, 1, 5)

    def shares(x):
        return np.exp(x - x.max()) / np.exp(x - x.max()).sum()

    def off_target(x):
        mean = shares(x) @ scores
        return (mean - 0.5) / math.sqrt(2 * shares(x) @ (scores - mean) ** 2) - nelo * math.log(10) / 800

    options = {"constraints": {"type": "eq", "fun": off_target}, "bounds": [(-20, 20)] * 5, "tol": 1e-12}
    starts = [np.log(counts), *np.random.RandomState(0).normal(scale=4, size=(8, 5))]
    fits = [minimize(lambda x: -counts @ np.log(shares(x)), start, **options) for start in starts]
    return -min(fit.fun for fit in fits if abs(off_target(fit.x)) < 1e-8)


@pytest.mark.parametrize(
    ("counts", "elo0", "elo1"),
    [
        ([144, 3, 1, 0, 0], -1500, -500),
        ([0, 0, 100, 0, 0], 0, 10),
        ([1, 0, 9, 2, 0], -50, 200),
        ([0, 1, 0, 30, 2], 100, 900),
    ],
)
def test_the_normalized_llr_is_the_maximum_likelihood_one(counts, elo0, elo1):
    expected = best_log_likelihood(counts, elo1) - best_log_likelihood(counts, elo0)
    assert harness.llr(counts, elo0, elo1, "normalized") == pytest.approx(expected, abs=0.01)


@given(
    st.lists(st.sampled_from([0, 0, 1, 7, 100, 10**6]), min_size=5, max_size=5),
    st.sampled_from([(0, 5), (-1500, -500), (-2000, 2000)]),
    st.sampled_from(["normalized", "logistic"]),
)
def test_nothing_is_ever_nan(pentanomial, bounds, model):
    found = harness.elo(pentanomial)
    assert not any(math.isnan(value) for value in found[:6])
    assert found.low <= found.elo <= found.high
    assert "nan" not in str(found) and "inf" not in str(found)
    assert math.isfinite(harness.llr(pentanomial, *bounds, model))


def test_a_sweep_is_a_bound_and_a_dead_heat_has_a_margin():
    # Ten double losses in a row are 2.5% likely if a pair is one with probability 0.025 ** 0.1 = 0.6915.
    assert str(harness.elo([10, 0, 0, 0, 0])) == f"lost all: below {-400 * math.log10(0.6915 / 0.3085):.0f}"
    assert harness.elo([1, 0, 0, 0, 0]).elo < 0 < harness.elo([0, 0, 0, 0, 1]).nelo
    assert 0 < harness.elo([0, 0, 100, 0, 0]).margin < harness.elo([0, 0, 10, 0, 0]).margin


@pytest.mark.parametrize("bad", [[1, 2, 3], [1, 2, 3, 4, -1], [1, 2, 3, 4, math.nan]])
def test_a_bad_pentanomial_is_refused(bad):
    with pytest.raises(ValueError, match="five counts"):
        harness.elo(bad)


def test_a_repeated_pair_is_no_new_evidence():
    test = SequentialTest(0, 10, 0.05, 0.05, "normalized")
    for _ in range(500):
        test.add_pair(2, "the same games")
    assert (test.pentanomial, test.decision) == ([0, 0, 0, 0, 1], None)


def ratings(entrants, pairs):
    first, second, points = np.array(pairs).T
    return fit_ratings(
        entrants, first.astype(int), second.astype(int), np.full(len(pairs), 2), points, np.arange(len(pairs))
    )


def test_two_ratings_differ_by_the_pentanomial_elo():
    a, b = ratings(2, [(0, 1, at / 2) for at, count in enumerate([10, 11, 37, 15, 27]) for _ in range(count)])
    assert a.elo - b.elo == pytest.approx(66.82, abs=0.01)
    assert a.margin + b.margin == pytest.approx(44.89, rel=0.02)


def test_level_pairs_give_ratings_about_the_margin_of_their_pentanomial():
    a, b = ratings(2, [(0, 1, 1)] * 50)
    assert a.margin + b.margin == pytest.approx(harness.elo([0, 0, 50, 0, 0]).margin, rel=0.1)


def test_rating_intervals_cover_the_truth():
    rng, truth, covered = np.random.RandomState(1), np.array([150, 50, -60, -140]), []
    for _ in range(100):
        chance = {(a, b): 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400)) for a in range(4) for b in range(a + 1, 4)}
        found = ratings(4, [(*sides, rng.binomial(2, p)) for sides, p in chance.items() for _ in range(15)])
        covered += [abs(rating.elo - elo) <= rating.margin for rating, elo in zip(found, truth, strict=True)]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_sweeps_are_finite_and_unconnected_entrants_are_apart():
    found = ratings(5, [(0, 1, 2)] * 10 + [(2, 3, 1)] * 10)
    assert [rating and (rating.group, rating.regularised) for rating in found] == [
        (1, True),
        (1, True),
        (2, False),
        (2, False),
        None,
    ]
    assert 200 < found[0].elo < 1000
    assert all(0 < rating.margin < 1000 for rating in found[:4])


@pytest.mark.parametrize(
    ("counts", "sweep", "bound"),
    [
        ([0, 0, 0, 0, 4], True, True),
        ([4, 0, 0, 0, 0], True, True),
        ([0, 0, 0, 4, 0], False, True),
        ([0, 0, 4, 0, 0], False, False),
        ([0, 0, 0, 1, 3], False, False),
        ([0, 0, 0, 0, 0], False, False),
    ],
)
def test_an_elo_says_which_of_its_values_are_bounds_and_stays_a_plain_tuple(counts, sweep, bound):
    found = harness.elo(counts)
    assert (found.is_sweep, found.nelo_is_bound) == (sweep, bound)
    assert [type(field) for field in found] == [float] * 6 + [str]
