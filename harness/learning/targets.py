"""What a position's score should foretell: the game's result, or with `--lambda`, how the game went on as well."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import expit

Floats = NDArray[np.float64]
Columns = dict[str, NDArray[Any]]
_STEEPNESS = math.log(10) / 2000, math.log(10) / 100
"""The range in which to look: odds of ten to one take from 2,000 centipawns down to 100."""
_UNITS = (1, 0.1, 0.01, 10, 100)
"""The centipawns that one of a source's own units may be near."""
_BLOCK = 1 << 20


def blocks(rows: NDArray[Any]) -> list[slice]:
    """Work that is done a block at a time needs little memory. There is always one."""
    return [slice(first, first + _BLOCK) for first in range(0, len(rows) or 1, _BLOCK)]


def mean_error(scores: Floats, results: Floats, steepness: float, counts: Floats | None = None) -> float:
    """The mean square of the result less the points that the score leads one to expect."""
    return float(np.average((expit(steepness * scores) - results) ** 2, weights=counts))


def fit_steepness(scores: Floats, results: Floats, counts: Floats | None = None) -> float:
    """Of the logistic curve from score to points."""
    found = minimize_scalar(
        lambda x: mean_error(scores, results, x, counts), bounds=_STEEPNESS, options={"xatol": 1e-9}
    )
    return float(found.x)


def targets_of(columns: Columns, decay: float, in_games: bool) -> NDArray[np.float32]:
    """Sutton's λ-return, for the mover. With `in_games`, the rows are whole games, each in the order of play.

    A target is `decay` times the next position's, and the rest is the points that the mover's search expected.
    After the last position comes the result. A move without a score passes the next target on.
    Without `in_games`, each position is the last of its game.
    """
    scores, results, black = columns["score"], columns["result"], columns["black"]
    if decay == 1 or not (steepness := _own_steepness(columns)):
        return results
    targets = np.empty_like(results)

    def mixed(rows: Any, later: Floats) -> Floats:
        points = expit(steepness * scores[rows].astype(float))
        targets[rows] = found = np.where(np.isnan(points), later, decay * later + (1 - decay) * points)
        return found

    if not in_games:
        for block in blocks(results):
            mixed(block, results[block].astype(float))
        return targets
    is_last = np.append(columns["game"][1:] != columns["game"][:-1], True) | (columns["game"] < 0)
    later = results[rows := np.flatnonzero(is_last)].astype(float)
    while len(rows):  # All games go back by a move at once.
        found = mixed(rows, later)
        goes_on = ~is_last[rows - 1]
        later, rows = np.where(black[rows] == black[rows - 1], found, 1 - found)[goes_on], rows[goes_on] - 1
    return targets


def _own_steepness(columns: Columns) -> float | None:
    """Of a source's scores, in whatever unit. `None` if it has none, or only one that stands in for none."""
    sums = []
    for block in blocks(columns["score"]):
        rows = pd.DataFrame({name: columns[name][block].astype(float) for name in ("score", "result")})
        sums.append(rows[~columns["held_out"][block]].groupby("score")["result"].agg(["sum", "size"]))
    total = pd.concat(sums).groupby("score").sum()
    if len(total) < 2:
        return None
    scores, counts = total.index.to_numpy(), total["size"].to_numpy(float)
    results = total["sum"].to_numpy() / counts
    found = [unit * fit_steepness(unit * scores, results, counts) for unit in _UNITS]
    return min(found, key=lambda own: round(mean_error(scores, results, own, counts), 9))
