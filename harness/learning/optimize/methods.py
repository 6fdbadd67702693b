"""SPSA and a genetic algorithm. Each proposes two sets of values for a pair of games, and learns from its result.

Other pairs are proposed and learnt from in between, so that many can be played at once.
"""

import statistics
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from harness.learning.optimize.parameters import Parameter
from harness.seeds import Stream

Values = Sequence[float]
"""One for each parameter."""
_ALPHA, _GAMMA, _A_RATIO = 0.602, 0.101, 0.1
"""The defaults of OpenBench and Fishtest."""


class Duel(NamedTuple):
    first: Values
    second: Values
    learn: Callable[[int], None]
    """It takes the wins of `first` less its losses."""


class Method(Protocol):
    @property
    def estimate(self) -> Values: ...

    def propose(self, pair: int, stream: Stream) -> Duel:
        """Pairs count from 1."""


class Spsa:
    """Move every value up or down at random, play against the opposite moves, and step toward the winner."""

    def __init__(self, parameters: list[Parameter], pairs: int) -> None:
        self._parameters, self._pairs = parameters, pairs
        self.estimate = [own.start for own in parameters]

    def propose(self, pair: int, stream: Stream) -> Duel:
        widening = (self._pairs / pair) ** _GAMMA
        haste = ((_A_RATIO + 1) / (_A_RATIO + pair / self._pairs)) ** _ALPHA
        first, second, steps = [], [], []
        for own, value in zip(self._parameters, self.estimate, strict=True):
            shift = max(own.c_end * widening, 0.5 * own.whole) * (-1, 1)[stream.below(2)]
            chance = _chance(stream)
            first.append(own.playable(value + shift, chance))
            second.append(own.playable(value - shift, chance))
            steps.append(own.r_end * own.c_end**2 * haste / shift)

        def learn(result: int) -> None:
            moving = zip(self._parameters, self.estimate, steps, strict=True)
            self.estimate = [own.clipped(value + result * step) for own, value, step in moving]

        return Duel(first, second, learn)


class Genetic:
    """Breed two opposite children and let them play. The winner takes the place of the population's oldest member.

    One pair of games says little of one member, so the estimate is the population's mean, and not its champion.
    """

    def __init__(self, parameters: list[Parameter], pairs: int, size: int) -> None:
        self._parameters, self._pairs = parameters, pairs
        self._population = deque[Values]([[own.start for own in parameters]] * size, maxlen=size)

    @property
    def estimate(self) -> Values:
        return [statistics.fmean(genes) for genes in zip(*self._population, strict=True)]

    def propose(self, pair: int, stream: Stream) -> Duel:
        widening = (self._pairs / pair) ** _GAMMA
        first, second = [], []
        mother, father = (self._population[stream.below(len(self._population))] for _ in range(2))
        for own, *genes in zip(self._parameters, mother, father, strict=True):
            at, mutation = stream.below(2), own.c_end * widening * statistics.NormalDist().inv_cdf(_chance(stream))
            first.append(own.playable(genes[at] + mutation, _chance(stream)))
            second.append(own.playable(genes[1 - at] - mutation, _chance(stream)))

        def learn(result: int) -> None:
            self._population.extend([first if result > 0 else second] * abs(result))

        return Duel(first, second, learn)


def _chance(stream: Stream) -> float:
    """Strictly between 0 and 1."""
    return (stream.below(2**32) + 0.5) / 2**32
