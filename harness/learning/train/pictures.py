"""How a network learnt, and what."""

from dataclasses import replace

import numpy as np

from engine.backends.features import Boards, features_of, men_of, vector_of, with_vector
from engine.constants import HIDDEN_ONE, OUTPUT_ONE
from engine.evaluations.network_arrays import Arrays
from engine.evaluations.presets import PRESETS
from engine.evaluations.terms import Evaluation
from harness.figures.chart import figure_file
from harness.figures.style import new_figure, series
from harness.learning.targets import Floats

_SQUARES = np.arange(64)
_PAWN, _KING = 0, 5
_MEN = 300
"""So many men of each kind and side are tried on every square."""


def draw_losses(curve: Floats) -> bytes:
    figure, (axes,) = new_figure()
    for at, label in enumerate(("training games", "held-out games")):
        axes.plot(curve[:, 0], curve[:, at + 1], label=label, **series(at))
    axes.set(xlabel="Epochs", ylabel="Loss (mean squared error)", xlim=(0, None), ylim=(0, None))
    axes.legend(frameon=False)
    return figure_file(figure, ".png")


def worth_tables(arrays: Arrays, boards: Boards) -> Evaluation:
    """An evaluation whose piece values and square tables are the network's means over these positions."""
    standard = PRESETS["standard"]
    men, is_opening = men_of(boards), features_of(boards, standard).share > 0.5
    stages = {}
    for stage, own in ("opening", men[is_opening]), ("ending", men[~is_opening]):
        worths = np.array([_worths(arrays, own, piece) for piece in range(6)])
        known = np.isfinite(worths)
        values = np.nansum(worths, 1) / known.sum(1).clip(1)
        tables = np.where(known, worths - values[:, None], 0)[:, _SQUARES ^ 56]
        vector = vector_of(standard.opening)
        vector[: 6 + tables.size] = [*values[:_KING], 0, *tables.flat]
        stages[stage] = with_vector(standard.opening, vector)
    return replace(standard, opening=stages["opening"], ending=stages["ending"])


def _worths(arrays: Arrays, men: np.ndarray, piece: int) -> Floats:
    """For each square, as its owner sees it: the mean score with such a man moved there, less that without him.

    A board without a king is none that the network knows, so a king is compared with where he stood.
    Each square is free in other positions, and a man's worth differs more between positions than between squares. So a
    square is compared with the mean of its own position.
    """
    inputs = np.arange(768)
    weights = np.stack([arrays.hidden_weights, arrays.hidden_weights[(inputs + 384) % 768 ^ 56]], 1) / HIDDEN_ONE
    rows = weights.astype(np.float32).reshape(12, 64, -1)
    biases, outputs = np.tile(arrays.hidden_biases / HIDDEN_ONE, 2), arrays.output_weights.ravel() / OUTPUT_ONE

    def score(hidden: Floats) -> Floats:
        return np.asarray(np.square(hidden.clip(0, 1)) @ outputs.astype(np.float32) * arrays.scale)

    total, count, means = np.zeros(64), np.zeros(64), []
    for man, sign, seen in (piece, 1, _SQUARES), (piece + 6, -1, _SQUARES ^ 56):
        found = np.argwhere(men == man)
        for at, square in np.random.default_rng(1).permutation(found)[:_MEN]:
            board = men[at]
            whole = rows[board[board >= 0], board >= 0].sum(0) + biases.astype(np.float32)
            without = whole - rows[man, square]
            gains = sign * (score(without + rows[man]) - score(whole if piece == _KING else without))
            is_free = ((board < 0) | (square == _SQUARES)) & ((piece != _PAWN) | (_SQUARES // 8 % 7 > 0))
            means.append(gains[is_free].mean())
            total, count = total + ((gains - means[-1]) * is_free)[seen], count + is_free[seen]
    return np.asarray(total / np.where(count, count, np.nan) + np.mean(means or 0))
