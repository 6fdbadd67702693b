"""What a position's score should foretell: the game's result, or with `--lambda`, how the game went on as well."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import expit

Floats = NDArray[np.float64]
_STEEPNESS = math.log(10) / 2000, math.log(10) / 100
"""The range in which to look: odds of ten to one take from 2,000 centipawns down to 100."""


def mean_error(scores: Floats, results: Floats, steepness: float) -> float:
    """The mean square of the result less the points that the score leads one to expect."""
    return float(np.mean((expit(steepness * scores) - results) ** 2))


def fit_steepness(scores: Floats, results: Floats) -> float:
    """Of the logistic curve from score to points."""
    return float(
        minimize_scalar(lambda x: mean_error(scores, results, x), bounds=_STEEPNESS, options={"xatol": 1e-9}).x
    )


def white_targets(moves: pd.DataFrame, decay: float) -> "pd.Series[float]":
    """Sutton's λ-return, for White. `moves` has whole games of one source, each in the order of play.

    A target is `decay` times the next position's, and the rest is the points that the mover's search expected.
    After the last position comes the result. A move without a score passes the next target on.
    Without `game_id`, each position is the last of its game.
    """
    scores = moves["score"].where(moves["color"] == "white", -moves["score"])
    known = scores.notna() & ~moves["held_out"]
    if decay == 1 or not known.any():
        return moves["white_score"]
    steepness = fit_steepness(scores[known].to_numpy(), moves["white_score"][known].to_numpy())
    if "game_id" not in moves:
        mixed: pd.Series[float] = decay * moves["white_score"] + (1 - decay) * expit(steepness * scores)
        return mixed.fillna(moves["white_score"])
    points = pd.DataFrame({"game_id": moves["game_id"], "points": expit(steepness * scores)})
    results = moves.groupby("game_id", as_index=False).agg(points=("white_score", "last"))
    backward = pd.concat([points, results], ignore_index=True)[::-1].groupby("game_id")["points"]
    targets = backward.ewm(alpha=1 - decay, adjust=False, ignore_na=True).mean().droplevel(0).sort_index()
    return pd.Series(targets.to_numpy()[: len(moves)], moves.index)
