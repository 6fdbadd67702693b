"""Which positions a network learns from at each step, and how fast. That depends on the step's number alone."""

import hashlib
import math
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from harness.learning.sources.part import BOARD, boards_of
from harness.learning.targets import Floats, mean_error
from harness.learning.train.checkpoint import Checkpoint
from harness.learning.train.model import SHARDS, Model, outputs_of
from harness.running.progress import say

Rows = NDArray[np.uint32]
SAVE_S = 10
_RATE, _WARM_STEPS = 0.006, 100
_DECAY = 15_000
"""Times the root of the batch, over the positions. Like a prior, the decay then counts less as the data grows."""
_POINTS, _MEASURED = 40, 100_000
"""The points of a loss curve, and the most positions of a side that a loss is measured on."""


class Settings(NamedTuple):
    units: int
    epochs: int
    seed: int
    decay: float | None = None
    """The λ of the targets."""
    positions: int | None = None
    """Only the first so many are learnt from."""

    def __str__(self) -> str:
        flags = zip(("units", "epochs", "seed", "lambda", "positions"), self, strict=True)
        return " ".join(f"--{flag} {value}" for flag, value in flags if value is not None)


def some(rows: Rows, most: int = _MEASURED) -> Rows:
    """Evenly spread. The stride is odd, so that one colour does not have most of the moves."""
    return rows[:: math.ceil(len(rows) / most) | 1]


class Course:
    def __init__(self, rows: pd.DataFrame, settings: Settings) -> None:
        """Of the rows of `Examples`."""
        self.settings, self.model = settings, Model(settings.units, np.random.default_rng(settings.seed))
        self._columns = {name: rows[name].to_numpy() for name in (*BOARD, "target")}
        quiet, held_out = rows["quiet"].to_numpy(), rows["held_out"].to_numpy()
        self.training, self.held_out = (np.flatnonzero(quiet & own).astype(np.uint32) for own in (~held_out, held_out))
        self.training = self.training[: settings.positions]
        self.batch = min(8192, 1 << round(math.log2(2.5 * math.sqrt(len(self.training)))))
        self._steps_an_epoch = math.ceil(len(self.training) / self.batch)
        self.steps, self.done = settings.epochs * self._steps_an_epoch, 0
        self.curve: list[list[float]] = []
        """The epochs so far, the loss on the training positions, and that on the held-out ones."""
        self._shuffled = -1, self.training

    def run(self, checkpoint: Checkpoint, workers: int, quiet: bool) -> None:
        """Take the steps that the checkpoint lacks."""
        data, saved = self._checksum(), -math.inf
        if state := checkpoint.load(data):
            self.done, self.curve, self.model.state[:] = int(state["done"]), state["curve"].tolist(), state["model"]
            self.model.compose()
            say(f"Resuming from {checkpoint.path}, with {self.done / self.steps:.0%} done.")
        look: dict[str, Any] = {"unit": " positions", "unit_scale": True, "disable": quiet, "mininterval": 1}
        with (
            ThreadPoolExecutor(min(workers, SHARDS)) as pool,
            tqdm(desc="training", total=self.steps * self.batch, initial=self.done * self.batch, **look) as bar,
        ):
            while self.done < self.steps:
                if time.monotonic() - saved >= SAVE_S:
                    checkpoint.save(data, done=self.done, curve=self.curve, model=self.model.state)
                    saved = time.monotonic()
                self.step(pool.map if workers > 1 else map)
                if self.done * _POINTS // self.steps > (self.done - 1) * _POINTS // self.steps:
                    losses = (pool.map if workers > 1 else map)(self._loss, (self.training, self.held_out))
                    self.curve.append([self.done / self._steps_an_epoch, *losses])
                    bar.set_postfix_str(f"held-out loss {self.curve[-1][2]:.5f}", refresh=False)
                bar.update(self.batch)

    def step(self, mapped: Any = map) -> None:
        """A position is mirrored from left to right in every other epoch."""
        epoch, at = divmod(self.done, self._steps_an_epoch)
        if self._shuffled[0] != epoch:
            self._shuffled = epoch, np.random.default_rng([self.settings.seed, 1, epoch]).permutation(self.training)
        batch = self._shuffled[1][at * self.batch : (at + 1) * self.batch].astype(np.intp)

        def learn(shard: int) -> None:
            rows = batch[shard::SHARDS]
            mirrored = (rows + epoch) % 2 == 1
            self.model.learn(shard, boards_of(self._columns, rows), mirrored, self._columns["target"][rows])

        list(mapped(learn, range(SHARDS)))
        rate = _RATE * min(1, (self.done + 1) / _WARM_STEPS) * (1 - self.done / self.steps)
        self.done += 1
        self.model.step(self.done, rate, _DECAY * math.sqrt(self.batch) / len(self.training))

    def outputs(self, rows: Rows) -> Floats:
        return outputs_of(self.model.network, boards_of(self._columns, rows)).astype(float)

    def _loss(self, side: Rows) -> float:
        return mean_error(self.outputs(some(side)), self._columns["target"][some(side)], 1)

    def _checksum(self) -> str:
        digest = hashlib.sha256()
        for column in (*self._columns.values(), self.training, self.held_out):
            digest.update(np.ascontiguousarray(column).data)
        return digest.hexdigest()
