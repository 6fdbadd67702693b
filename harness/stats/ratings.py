"""Ratings for a whole field by maximum likelihood, in the Bradley-Terry model with a draw as half a point."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit, stdtrit

from harness.stats.estimates import FEWEST_CLUSTERS, ratio
from harness.stats.pentanomial import Z95

_ELO = 400 / math.log(10)
_UNSEEN_VARIANCE = (math.log(0.025) / Z95) ** 2


class Rating(NamedTuple):
    elo: float
    """Against the mean of the entrant's group, or against an anchor in it."""
    margin: float
    """`nan` for an entrant with too few pairs."""
    group: int
    """Entrants that games connect share a group. Ratings of different groups cannot be compared."""
    regularised: bool
    """Whether a sweep left the group without a finite maximum, so that virtual draws were added."""
    anchor: int | None


def fit_ratings(
    entrants: int, first: Any, second: Any, games: Any, points: Any, clusters: Any, *, anchors: Sequence[int] = ()
) -> list[Rating | None]:
    """Each index of the arrays is one pair of games: who played, how many games, and the first's points.

    Every game counts in the ratings. The 95% margins are sandwich estimates over clusters, so they allow for draws,
    for a pair's shared opening, and for pairs that are copies. An entrant without games gets `None`. In a group that
    holds any of `anchors`, ratings and margins are of the difference from the first of those.
    """
    clusters = np.unique(clusters, return_inverse=True)[1]
    won = np.zeros((entrants, entrants))
    np.add.at(won, (first, second), points)
    np.add.at(won, (second, first), games - points)
    ratings: list[Rating | None] = [None] * entrants
    labels = connected_components(won + won.T > 0)[1]
    groups = [members for label in np.unique(labels) if len(members := np.flatnonzero(labels == label)) > 1]
    met = np.unique([np.concatenate([first, second]), np.concatenate([clusters, clusters])], axis=1)[0]
    samples = np.bincount(met.astype(int), minlength=entrants)
    quantiles = np.where(samples < FEWEST_CLUSTERS, np.nan, stdtrit(np.maximum(samples - 1, 1), 0.975))
    for number, members in enumerate(groups, 1):
        inside = np.isin(first, members)
        local = np.searchsorted(members, first[inside]), np.searchsorted(members, second[inside])
        own = games[inside], points[inside], clusters[inside]
        strength, covariance, regularised = _fit_group(won[np.ix_(members, members)], *local, *own)
        anchor = next((own for own in anchors if labels[own] == labels[members[0]]), None)
        if anchor is not None:
            differences = np.eye(len(members)) - (members == anchor)
            strength, covariance = differences @ strength, differences @ covariance @ differences.T
        elos, margins = _ELO * strength, _ELO * quantiles[members] * np.sqrt(np.diag(covariance))
        for member, elo, margin in zip(members, elos, margins, strict=True):
            ratings[member] = Rating(float(elo), float(margin), number, regularised, anchor)
    return ratings


def _fit_group(won: Any, first: Any, second: Any, games: Any, points: Any, clusters: Any) -> tuple[Any, Any, bool]:
    played = won + won.T
    share = played / played.sum(axis=1, keepdims=True)
    virtual = (share + share.T) / 2  # about one game for each entrant, spread over its opponents
    tiers = connected_components(won > 0, connection="strong")[1]
    draws = virtual * (tiers[:, None] != tiers)  # only in the clean sweeps that leave no finite maximum
    won, played = won + draws / 2, played + draws

    def cost(strength: Any) -> tuple[float, Any]:
        lead = strength[:, None] - strength
        return -(won * log_expit(lead)).sum(), (played * expit(lead) - won).sum(axis=1)

    options: Any = {"ftol": 1e-15, "gtol": 1e-9}
    strength = minimize(cost, np.zeros(len(won)), jac=True, method="L-BFGS-B", options=options).x
    strength -= strength.mean()
    expected = expit(strength[:, None] - strength)
    residuals = points - games * expected[first, second]
    places = (np.concatenate([clusters, clusters]), np.concatenate([first, second]))
    surprises = coo_array((np.concatenate([residuals, -residuals]), places)).tocsr()
    meat = (surprises.T @ surprises).toarray()
    # A virtual game, won or lost at even odds, widens small samples. Where an entrant's results show no
    # scatter at all, the margin is raised to about the exact bound that its pentanomial would get.
    flat = np.diag(meat) < 1e-6
    variance = np.where(flat[:, None] | flat, _UNSEEN_VARIANCE, (expected**2 + expected.T**2) / 2)
    # It has as many copies as its pairing's real games have, or copies would narrow the margins.
    different = coo_array((games / np.bincount(clusters)[clusters], (first, second)), shape=won.shape).toarray()
    copies = np.nan_to_num(ratio(played - draws, different + different.T))
    meat += _laplacian(virtual * variance * copies**2)
    bread = np.linalg.pinv(_laplacian(played * expected * expected.T), hermitian=True, rcond=1e-12)
    return strength, bread @ meat @ bread, bool(draws.any())


def _laplacian(weights: Any) -> Any:
    return np.diag(weights.sum(axis=1)) - weights
