"""Who won: standings, and the sequential test."""

import math
from typing import NamedTuple

import pandas as pd

from harness.players.termination import FORFEITS
from harness.report.analysis.elos import Rated
from harness.report.analysis.study import Study
from harness.stats.sprt import SequentialTest


class Standing(NamedTuple):
    entrant: str
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    score_percent: float
    rating: Rated | None


def standings(study: Study) -> list[Standing]:
    """Group by group, strongest first. Equals stay in the config's order, and the unrated come last."""
    sides = study.sides[study.sides["entrant"] != study.sides["opponent"]]
    score, lost = sides["score"], sides["score"] == 0
    counts = {"games": score.notna(), "wins": score == 1, "draws": score == 0.5, "losses": lost}
    counts["forfeits"] = lost & sides["termination"].isin(FORFEITS)
    totals = sides.assign(**counts).groupby("entrant")[list(counts)].sum().reindex(study.names, fill_value=0)
    totals["percent"] = 100 * ((totals["wins"] + totals["draws"] / 2) / totals["games"])
    found = [Standing._make([*row, rating]) for row, rating in zip(totals.itertuples(), study.ratings, strict=True)]
    return sorted(found, key=lambda s: (s.rating.group, -round(s.rating.elo.value, 3)) if s.rating else (math.inf, 0))


class RatedGroup(NamedTuple):
    ratings: dict[str, Rated]
    left_out: int
    """Rated entrants of other groups."""


def largest_group(study: Study) -> RatedGroup | None:
    """Of the rated entrants that have timed moves. Ratings of different groups have nothing in common."""
    timed = {name for name in study.names if study.matches.column(name, "time_ms").count()}
    rated = {name: r for name, r in zip(study.names, study.ratings, strict=True) if r and name in timed}
    if not rated:
        return None
    group = pd.Series([rating.group for rating in rated.values()]).mode()[0]
    members = {name: rating for name, rating in rated.items() if rating.group == group}
    return RatedGroup(members, len(rated) - len(members))


def sprt_path(study: Study) -> tuple[SequentialTest, list[float]] | None:
    """The test as it stands, and its LLR after each different pair."""
    settings = (study.run.config["matches"] or {}).get("sprt")
    if not settings:
        return None
    test, path = SequentialTest(**settings), []
    pairs = study.pairs
    for pair_id, points in pairs.loc[(pairs["games"] == 2) & ~pairs["repeat"], "points"].items():
        test.add_pair(points, str(pair_id))
        path.append(test.llr)
    return test, path
