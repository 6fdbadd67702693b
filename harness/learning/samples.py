"""The quiet positions of some games, and how well an evaluation foretells the games' results from them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.backends.features import features_of, vector_of
from engine.evaluations.terms import Evaluation
from harness.learning.sources.part import boards_of
from harness.learning.targets import Floats, mean_error

_BATCH = 20_000
"""Positions. It bounds the memory that a step needs beside the sparse counts."""


def weights_of(evaluation: Evaluation) -> Floats:
    """A row for the opening, and one for the ending."""
    return np.stack([vector_of(evaluation.opening), vector_of(evaluation.ending)])


class Batch(NamedTuple):
    """Some rows of `engine.backends.features.Features`, with the mover's points from the game and what to fit to."""

    counts: "csr_array[np.int16]"
    share: Floats
    mop_up: NDArray[np.int64]
    our_divisor: NDArray[np.int64]
    their_divisor: NDArray[np.int64]
    result: Floats
    target: Floats

    def scores(self, weights: Floats, drawish: bool = True) -> tuple[Floats, Floats]:
        """The unrounded scores, and what each grows by with one count of a weight in each stage."""
        stages = np.stack([self.share, 1 - self.share], axis=1)
        score = np.sum(np.asarray(self.counts @ weights.T) * stages, axis=1) + self.mop_up
        divisor = np.where(score > 0, self.our_divisor, self.their_divisor) if drawish else np.ones_like(score)
        return score / divisor, stages / divisor[:, None]


@dataclass
class Samples:
    batches: list[Batch] = field(default_factory=list)

    @property
    def positions(self) -> int:
        return sum(len(batch.result) for batch in self.batches)

    def scores(self, evaluation: Evaluation) -> Floats:
        weights = weights_of(evaluation)
        return np.concatenate([batch.scores(weights, evaluation.drawish)[0] for batch in self.batches])

    def results(self) -> Floats:
        return np.concatenate([batch.result for batch in self.batches])

    def error(self, evaluation: Evaluation, steepness: float) -> float:
        return mean_error(self.scores(evaluation), self.results(), steepness)


def take_samples(rows: pd.DataFrame, start: Evaluation, advance: Callable[[int], object]) -> Samples:
    """Of the quiet ones among some rows of `Examples`. `start` gives the stages and the switches."""
    samples = Samples()
    for first in range(0, len(rows), _BATCH):
        own = rows.iloc[first : first + _BATCH]
        quiet = own[own["quiet"]]
        counts, *columns = features_of(boards_of(quiet), start)
        kept: list[Any] = [*map(np.array, columns), *(quiet[name].to_numpy(float) for name in ("result", "target"))]
        samples.batches.append(Batch(csr_array(counts), *kept))
        advance(len(own))
    return samples
