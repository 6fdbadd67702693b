"""Who won: standings, each pairing's score, and the sequential test."""

import math
from typing import NamedTuple

import pandas as pd

from harness.players.termination import FORFEITS
from harness.report.analysis.elos import Rated
from harness.report.analysis.study import Study
from harness.stats.sprt import SequentialTest


def _from_both_sides(study: Study) -> pd.DataFrame:
    """Two rows for each game: `entrant`, `opponent`, `points` and `termination`."""
    games = study.run.games
    as_white = games.assign(entrant=games["white"], opponent=games["black"], points=games["white_score"])
    as_black = games.assign(entrant=games["black"], opponent=games["white"], points=1 - games["white_score"])
    return pd.concat([as_white, as_black])[["entrant", "opponent", "points", "termination"]]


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
    sides, found = dict(list(_from_both_sides(study).groupby("entrant"))), []
    for name, rating in zip(study.names, study.ratings, strict=True):
        own = sides.get(name, pd.DataFrame({"points": [], "termination": []}))
        wins, draws, losses = (int((own["points"] == points).sum()) for points in (1, 0.5, 0))
        forfeits = int(((own["points"] == 0) & own["termination"].isin(FORFEITS)).sum())
        found.append(Standing(name, len(own), wins, draws, losses, forfeits, 100 * own["points"].mean(), rating))
    return sorted(found, key=lambda s: (s.rating.group, -round(s.rating.elo.value, 3)) if s.rating else (math.inf, 0))


class RatedGroup(NamedTuple):
    ratings: dict[str, Rated]
    left_out: int
    """Rated entrants of other groups."""


def largest_group(study: Study) -> RatedGroup | None:
    """Of the rated entrants that have moves. Ratings of different groups have nothing in common."""
    rated = {name: r for name, r in zip(study.names, study.ratings, strict=True) if r and study.matches.count(name)}
    if not rated:
        return None
    group = pd.Series([rating.group for rating in rated.values()]).mode()[0]
    members = {name: rating for name, rating in rated.items() if rating.group == group}
    return RatedGroup(members, len(rated) - len(members))


class Score(NamedTuple):
    points: float
    games: int


def head_to_head(study: Study) -> dict[tuple[str, str], Score]:
    """By entrant and opponent, for those who met."""
    totals = _from_both_sides(study).groupby(["entrant", "opponent"])["points"].agg(["sum", "size"]).reset_index()
    return {(row["entrant"], row["opponent"]): Score(row["sum"], row["size"]) for row in totals.to_dict("records")}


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
