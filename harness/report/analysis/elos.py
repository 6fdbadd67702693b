"""The source of every Elo in a report, so that one set of games has one Elo.

An estimate counts every game, as a score does. An interval counts the copies of a game once.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from harness.stats.estimates import Estimate
from harness.stats.pentanomial import Elo, effective_counts, elo
from harness.stats.ratings import fit_ratings


class Pairing(NamedTuple):
    entrant: str
    opponent: str
    games: int
    points: float
    pentanomial: list[int]
    """Of the different pairs that have both their games."""
    elo: Elo

    @property
    def lead(self) -> Estimate:
        return Estimate(self.elo.elo, self.elo.low, self.elo.high)


def pairings_of(names: list[str], pairs: pd.DataFrame) -> dict[tuple[int, int], Pairing]:
    """By the two entrants' numbers. `pairs` is a study's."""
    different = defaultdict(list)
    copies = pairs.groupby(["first", "second", "games", "points", "as_white", "as_black"]).size()
    for (first, second, games, points, *_), count in zip(copies.index, copies, strict=True):
        different[first, second].append((games, round(4 * points / games), games * count, points * count))
    found = {}
    for (first, second), rows in different.items():
        sizes, cells, games, points = map(np.array, zip(*rows, strict=True))
        whole = np.bincount(cells[sizes == 2], minlength=5).tolist()
        lead = elo(effective_counts(cells.tolist(), games.tolist()))
        found[first, second] = Pairing(names[first], names[second], int(games.sum()), float(points.sum()), whole, lead)
    return found


class Rated(NamedTuple):
    elo: Estimate
    """After a clean sweep of or by the reference, one end is infinite, and the value only serves to sort by."""
    group: int
    """Entrants that games connect share a group. Ratings of different groups cannot be compared."""
    reference: str | None
    """The entrant at 0. If there is none, the group's mean is 0."""
    pooled: bool
    """Whether it rests on more games than the entrant's own against the reference."""
    regularised: bool


def rate(
    names: list[str], pairs: pd.DataFrame, pairings: dict[tuple[int, int], Pairing], references: Sequence[str]
) -> list[Rated | None]:
    """A group's reference is the first of `references` in it, or else the last entrant that played all its games."""
    met = np.zeros((len(names), len(names)), bool)
    met[pairs["first"], pairs["second"]] = met[pairs["second"], pairs["first"]] = True
    centres = np.flatnonzero(~met[:, met.sum(axis=1) > 1].any(axis=1))
    columns = (pairs[key].to_numpy() for key in ("first", "second", "games", "points", "cluster"))
    ratings = fit_ratings(len(names), *columns, anchors=[*map(names.index, references), *centres[::-1].tolist()])
    exact: dict[int, Estimate] = {}
    for anchor in {rating.anchor for rating in ratings if rating and rating.anchor is not None}:
        exact[anchor] = Estimate(0.0)
        for other in _linked_by_one_pairing(met, anchor):
            duel = pairings[min(other, anchor), max(other, anchor)]
            exact[other] = duel.lead if other < anchor else duel.lead.negated()
            if duel.elo.is_sweep and (fitted := ratings[other]):  # It sorts among those that are rated through it.
                exact[other] = exact[other]._replace(value=fitted.elo)
    return [
        own
        and Rated(
            exact.get(at, Estimate(own.elo, own.elo - own.margin, own.elo + own.margin)),
            own.group,
            None if own.anchor is None else names[own.anchor],
            at not in exact,
            own.regularised and at not in exact,
        )
        for at, own in enumerate(ratings)
    ]


def _linked_by_one_pairing(met: Any, anchor: int) -> list[int]:
    """The anchor's opponents that no other chain of games connects to it."""
    others = np.arange(len(met)) != anchor
    opponents = np.flatnonzero(met[anchor])
    parts = connected_components(met & others & others[:, None])[1][opponents]
    return [int(own) for own in opponents[np.bincount(parts)[parts] == 1]]
