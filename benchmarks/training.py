"""How fast `train` learns, beside the same step in plain NumPy."""

import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from benchmarks.measure import Row, interleaved, middlegames, ratio_row
from engine.backends.features import Boards, men_of, pack
from harness.learning.sources.part import BOARD
from harness.learning.train.course import Course, Settings
from harness.learning.train.kernels import BIASES, OUTPUT_BIAS, OUTPUTS
from harness.learning.train.model import Singles

_POSITIONS, _UNITS = 6_000_000, 128


def train(rounds: int) -> Iterator[Row]:
    boards = np.resize(_boards(), (_POSITIONS, 3))
    targets = np.random.default_rng(1).random(_POSITIONS, np.float32)
    rows = pd.DataFrame(dict(zip(BOARD, boards.T, strict=True)) | {"target": targets, "quiet": True, "held_out": False})
    course = Course(rows, Settings(_UNITS, epochs=1000, seed=1))
    plain = partial(_numpy_step, course.model.state[:, : OUTPUT_BIAS + 1].copy(), boards, targets, course.batch)
    epoch = _POSITIONS // course.batch

    def speed(step: Callable[[], None], steps: int, clock: Callable[[], float]) -> float:
        start = clock()
        for _ in range(steps):
            step()
        return steps * course.batch / (clock() - start)

    with ThreadPoolExecutor(2) as pool:
        for title, step, clock in (
            ("two threads", partial(course.step, pool.map), time.perf_counter),
            ("one thread, by CPU time", course.step, time.process_time),
        ):
            ours, peer = interleaved(rounds, partial(speed, step, epoch, clock), partial(speed, plain, 10, clock))
            shown = f"{ours / 1e6:.1f} M positions/s", f"NumPy: {peer / 1e6:.2f} M"
            yield ratio_row(f"`train`, {_UNITS} units, {title}", *shown, ours / peer)


def _boards() -> Boards:
    """Middlegames, and random moves from them."""
    fens, draw = [], random.Random(1)
    for board in middlegames(200):
        while len(board.move_stack) < 50 and (moves := list(board.legal_moves)):
            fens.append(board.fen())
            board.push(draw.choice(moves))
    return pack(fens).boards


def numpy_gradient(network: Singles, boards: Boards, targets: Singles) -> NDArray[np.float32]:
    """Of the sum of the losses. The inputs are a dense matrix, as they would be in a deep-learning framework."""
    ours = (men_of(boards)[:, None] == np.arange(12)[:, None]).reshape(-1, BIASES)
    inputs = np.stack([ours, ours[:, (np.arange(BIASES) + 384) % BIASES ^ 56]]).astype(network.dtype)
    hidden, outputs = (inputs @ network[:BIASES] + network[BIASES]).clip(0, 1), network[OUTPUTS:OUTPUT_BIAS, None]
    points = expit((hidden**2 * outputs).sum((0, 2)) + network[OUTPUT_BIAS, 0])
    slopes = (2 * (points - targets) * points * (1 - points))[:, None]
    changes = 2 * hidden * (hidden < 1) * outputs * slopes
    gradient = np.zeros_like(network)
    gradient[:BIASES], gradient[BIASES] = (inputs.transpose(0, 2, 1) @ changes).sum(0), changes.sum((0, 1))
    gradient[OUTPUTS:OUTPUT_BIAS], gradient[OUTPUT_BIAS, 0] = (hidden**2 * slopes).sum(1), slopes.sum()
    return gradient


def _numpy_step(state: Singles, boards: Boards, targets: Singles, batch: int) -> None:
    rows, (weights, means, squares) = np.random.default_rng().integers(len(boards), size=batch), state
    gradient = numpy_gradient(weights, boards[rows], targets[rows])
    means += 0.1 * (gradient - means)
    squares += 0.001 * (gradient**2 - squares)
    weights -= 0.001 * means / (np.sqrt(squares) + 1e-5)
