"""The quiet positions of some games, and how well an evaluation foretells the games' results from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from tqdm import tqdm

from engine.backends.features import features_of, vector_of
from engine.errors import PositionError
from engine.evaluations.terms import Evaluation
from harness.errors import InputError
from harness.store.reader import Run
from harness.tuning.games import Games
from harness.tuning.targets import Floats, mean_error, white_targets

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
    games: int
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


def read_samples(
    runs: Sequence[Run], games: Games, start: Evaluation, decay: float, quiet: bool
) -> tuple[Samples, Samples]:
    """Those to train on, and those that are held out. `start` gives the stages and the switches."""
    moves = pd.concat(_candidates(runs, games, decay), ignore_index=True).sort_values(["place", "ply"])
    sides = []
    with tqdm(total=len(moves), desc="positions", disable=quiet, mininterval=1) as bar:
        for held_out in (False, True):
            own = moves[moves["held_out"] == held_out]
            sides.append(samples := Samples(int((games.kept["held_out"] == held_out).sum())))
            for first in range(0, len(own), _BATCH):
                rows = own.iloc[first : first + _BATCH]
                samples.batches.append(_batch_of(rows, start))
                bar.update(len(rows))
            if not samples.positions:
                raise InputError("these games have too few quiet positions; play longer games")
    return sides[0], sides[1]


def _batch_of(rows: pd.DataFrame, start: Evaluation) -> Batch:
    """Of the quiet ones."""
    try:
        counts, *columns, quiet = features_of(rows["fen"].tolist(), start)
    except PositionError as error:
        raise InputError(f"a run's moves.csv has an {error}; restore the file from a copy") from None
    kept: list[Any] = [np.asarray(column)[quiet] for column in (*columns, rows["result"], rows["target"])]
    return Batch(csr_array(counts[quiet]), *kept)


def _candidates(runs: Sequence[Run], games: Games, decay: float) -> Iterator[pd.DataFrame]:
    """By run: the positions in which the move that was played is no capture and no promotion."""
    kept = games.kept.assign(place=range(len(games.kept)))
    for at, run in enumerate(runs):
        moves = run.read_moves(["ply", "color", "fen", "san", "score"]).merge(kept[kept["run"] == at], on="game_id")
        moves = moves.sort_values(["place", "ply"], ignore_index=True)
        points = pd.DataFrame({"result": moves["white_score"], "target": white_targets(moves, decay)})
        points = points.where(moves["color"] == "white", 1 - points)
        found = moves[["place", "ply", "held_out"]].join(points).assign(fen=moves["fen"].astype(object))
        yield found[~moves["san"].str.contains("[x=]")]
