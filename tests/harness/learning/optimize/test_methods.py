"""The methods, without any chess."""

import random
import statistics

import pytest

from harness.learning.optimize.course import Course
from harness.learning.optimize.methods import Spsa
from harness.learning.optimize.parameters import Parameter
from harness.seeds import Stream


@pytest.mark.parametrize("pair", [1, 300, 1000])
def test_spsa_takes_the_steps_that_openbench_s_formulas_give(pair):
    c_end, r_end, pairs = 8, 0.002, 1000
    c = c_end * pairs**0.101 / pair**0.101
    r = r_end * c_end**2 * (0.1 * pairs + pairs) ** 0.602 / (0.1 * pairs + pair) ** 0.602 / c**2
    spsa = Spsa([Parameter("x", False, 100, 0, 200, c_end, r_end)], pairs)
    (first,), (second,), learn = spsa.propose(pair, Stream(pair))
    assert sorted([first, second]) == pytest.approx([100 - c, 100 + c], abs=1e-3)
    learn(2)
    assert spsa.estimate[0] - 100 == pytest.approx(2 * r * c * (1 if first > second else -1))


def test_whole_numbers_always_differ_and_are_right_on_average():
    spsa = Spsa([Parameter("x", True, 2.3, 0, 9, 0.01, 0.002)], 1000)
    duels = [spsa.propose(1000, Stream(seed))[:2] for seed in range(1000)]
    assert {(first[0], second[0]) for first, second in duels} == {(1, 2), (2, 1), (2, 3), (3, 2)}
    assert statistics.fmean(first[0] + second[0] for first, second in duels) == pytest.approx(4.6, abs=0.1)


@pytest.mark.parametrize("method", ["spsa", "genetic"])
def test_a_method_finds_the_top_of_a_hill_through_noise_and_keeps_within_the_range(method):
    tops, luck = {"whole": 70, "real": 0.2, "beyond": 30}, random.Random(1)
    parameters = [
        Parameter("whole", True, 10, 0, 100, 6, 0.03),
        Parameter("real", False, 0.9, 0, 1, 0.06, 0.03),
        Parameter("beyond", True, 5, 0, 20, 1.2, 0.03),
    ]
    vary = {own.key: own._asdict() for own in parameters}
    course = Course({"seed": 1, "optimize": {"method": method, "games": 4000, "population": 60, "vary": vary}})

    def elo(values):
        assert all(own.min <= value <= own.max for own, value in zip(parameters, values, strict=True))
        assert isinstance(values[0], int)
        return -sum(900 * ((value - tops[p.key]) / p.max) ** 2 for p, value in zip(parameters, values, strict=True))

    while course.open:
        first, second, _ = course.open[course.learnt + 1]
        chance = 1 / (1 + 10 ** ((elo(second) - elo(first)) / 400))
        course.learn(sum(1 if luck.random() < chance else -1 for _ in "wb"))
    assert course.learnt == 2000
    assert course.best == [pytest.approx(70, abs=10), pytest.approx(0.2, abs=0.1), pytest.approx(20, abs=2)]
