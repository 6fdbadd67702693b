"""Find the weights with the least error plus penalty."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize
from scipy.special import expit
from tqdm import tqdm

from engine.backends.features import with_vector
from engine.evaluations.terms import Evaluation
from harness.learning.samples import Samples, weights_of
from harness.learning.targets import Floats

_MOST_STEPS = 200
_CURVATURE_POSITIONS = 50_000


def fit(samples: Samples, start: Evaluation, steepness: float, penalty: Floats, quiet: bool) -> Evaluation:
    """L-BFGS, in coordinates in which the error is nearly a round bowl, so that a few dozen steps find its bottom."""
    first = weights_of(start)
    root = cholesky(_curvature(samples, first, steepness) + 2 * penalty)
    bar = tqdm(desc="fitting", disable=quiet, mininterval=1, bar_format="{desc}: step {n} [{elapsed}{postfix}]")

    def objective(point: Floats) -> tuple[float, Floats]:
        change = solve_triangular(root, point)
        error, gradient = error_and_gradient(samples, first + change.reshape(first.shape), steepness)
        bar.set_postfix_str(f"error {error:.5f}", refresh=False)
        bar.update()
        pull = penalty @ change
        return error + float(change @ pull), solve_triangular(root, gradient.ravel() + 2 * pull, trans="T")

    with bar:
        options: Any = {"maxiter": _MOST_STEPS, "ftol": 1e-14, "gtol": 1e-8}
        point = minimize(objective, np.zeros(first.size), jac=True, method="L-BFGS-B", options=options).x
    opening, ending = first + solve_triangular(root, point).reshape(first.shape)
    return replace(start, opening=with_vector(start.opening, opening), ending=with_vector(start.ending, ending))


def error_and_gradient(samples: Samples, weights: Floats, steepness: float) -> tuple[float, Floats]:
    error, gradient = 0.0, np.zeros_like(weights)
    for batch in samples.batches:
        scores, growth = batch.scores(weights)
        expected = expit(steepness * scores)
        miss = expected - batch.target
        error += float(np.sum(miss**2))
        slopes = growth * (2 * miss * steepness * expected * (1 - expected))[:, None]
        gradient += np.asarray(batch.counts.T @ slopes).T
    return error / samples.positions, gradient / samples.positions


def _curvature(samples: Samples, weights: Floats, steepness: float) -> Floats:
    """Gauss and Newton's estimate of the error's second derivatives, from some positions. Only speed depends on it."""
    every = math.ceil(samples.positions / _CURVATURE_POSITIONS)
    total, rows = np.zeros((weights.size, weights.size)), 0
    for batch in samples.batches:
        scores, growth = (own[::every] for own in batch.scores(weights))
        expected, counts = expit(steepness * scores), batch.counts[::every].toarray()
        growth = growth * (steepness * expected * (1 - expected))[:, None]
        slopes = np.hstack([counts * growth[:, :1], counts * growth[:, 1:]])
        total, rows = total + slopes.T @ slopes, rows + len(slopes)
    return 2 * total / rows
