"""What the entrants' moves lose by the judge's scores: alone, and against each other on the same positions."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.constants import MAX_STATIC
from engine.options import LIMITS
from harness.matches.judging import BLUNDER_CP, CAP_CP
from harness.players.limits import falls_short, overruns
from harness.report.analysis.comparisons import MOST_COMPARISONS, Comparison, limit_steps
from harness.report.analysis.questions import questions
from harness.report.analysis.searches import COSTS, Searches, Unit
from harness.report.analysis.study import RunStudy, Study
from harness.stats.estimates import Estimate, ratio
from harness.stats.jackknife import mean_difference
from harness.stats.proportions import clustered_share
from harness.store.config_changes import has_judge

FEWEST_DIFFERING = 6
"""With fewer clusters that differ, all on one side is no rarer than 5%."""


def is_judged(study: RunStudy) -> bool:
    return has_judge(study.run.manifest) and len(judged(study)) > 0


@lru_cache(maxsize=1)
def judged(study: RunStudy) -> Searches:
    """The searches whose move has a score, with the judge's `best_move`."""
    best = study.run.judgements[["fen", "move", "best_move"]]
    rows = study.positions.rows.merge(best, on=["fen", "move"]).astype({"loss_cp": "float64"})
    return Searches(rows, study.names, Unit.POSITIONS)


class Losses(NamedTuple):
    positions: int
    mean_loss_cp: Estimate
    median_loss_cp: float
    blunder_percent: Estimate
    agreement_percent: Estimate
    """How often it chose the judge's own move."""
    mean_nodes: float
    mean_time_ms: float


def losses_of(searches: Searches, name: str) -> Losses:
    def percent(hits: "pd.Series[bool]") -> Estimate:
        by_cluster = hits.groupby(searches.column(name, "cluster"))
        return Estimate(*(100 * end for end in clustered_share(by_cluster.sum(), by_cluster.size())))

    return Losses(
        searches.count(name),
        mean_loss(searches, name),
        searches.column(name, "loss_cp").median(),
        percent(searches.column(name, "loss_cp") >= BLUNDER_CP),
        percent(searches.column(name, "move") == searches.column(name, "best_move")),
        *(searches.column(name, cost).mean() for cost in COSTS),
    )


def mean_loss(searches: Searches, name: str) -> Estimate:
    return _possible(searches.mean(name, "loss_cp"))


def _possible(loss: Estimate) -> Estimate:
    """A small sample's interval may reach past the greatest loss that there is."""
    return Estimate(*(float(np.clip(end, -2 * CAP_CP, 2 * CAP_CP)) for end in loss))


class Difference(NamedTuple):
    base: str
    variant: str
    positions: int
    loss_change_cp: Estimate
    """The variant's mean loss less the base's."""
    better: int
    """The number of positions on which the variant lost less."""
    worse: int
    nodes_ratio: float
    """Of the totals, variant / base."""
    time_ms_ratio: float


def differences(study: Study, searches: Searches) -> list[Difference]:
    found = (difference(searches, comparison) for comparison in _comparisons(study))
    return [own for own in found if own.positions]


def difference(searches: Searches, comparison: Comparison) -> Difference:
    both = searches.side_by_side(*comparison.names, "cluster", "loss_cp", *COSTS)
    changes = both["loss_cp_variant"] - both["loss_cp"]
    sums = changes.groupby(both["cluster"]).agg(["sum", "count"])
    change = _possible(mean_difference(sums["sum"], sums["count"], BLUNDER_CP))
    if (sums["sum"] != 0).sum() < FEWEST_DIFFERING:
        change = Estimate(change.value)

    def of_totals(cost: str) -> float:
        base, variant = both[[cost, f"{cost}_variant"]].dropna().sum()
        return float(ratio(variant, base))

    better, worse = int((changes < 0).sum()), int((changes > 0).sum())
    return Difference(*comparison.names, len(both), change, better, worse, of_totals("nodes"), of_totals("time_ms"))


def _comparisons(study: Study) -> list[Comparison]:
    """Those of cost, those that the run asks about, and each limit against the next."""
    asked = [own for question in questions(study) for contrast in question for own in (contrast.main, *contrast.others)]
    found = [*study.comparisons, *asked, *limit_steps(study.entrants)]
    return list({comparison.names: comparison for comparison in found}.values())[:MOST_COMPARISONS]


def ignored_by_judge(study: RunStudy) -> dict[str, float]:
    """The limits that most of the judge's searches did not keep to, with the median of what they used."""
    judge, scores, found = study.run.config["positions"]["judge"], study.run.judgements, {}
    alone = sum(bool(judge[key]) for key in LIMITS) == 1
    for key in ("depth", "nodes"):
        used = scores.loc[scores["score"].abs() <= MAX_STATIC, key].dropna().astype("float64")
        if judge[key] and (overruns(key, judge[key], used) | (alone & falls_short(key, judge[key], used))).mean() > 0.5:
            found[key] = used.median()
    return found


class Coverage(NamedTuple):
    """How far the judge's scores can be trusted to tell moves apart."""

    positions: int
    decided: int
    """Positions where the judge's own move is at the cap."""
    other_moves: int
    """Distinct chosen moves that are not the judge's."""
    overrules: int
    """Those of them that scored above the judge's, within the cap."""
    mean_excess: float


def coverage(study: RunStudy) -> Coverage:
    scores = study.run.judgements.merge(judged(study).rows[["fen", "move"]].drop_duplicates())
    best = scores.groupby("fen")["best_score"].first()
    capped = scores.loc[scores["move"] != scores["best_move"], ["score", "best_score"]].clip(-CAP_CP, CAP_CP)
    excess = (capped["score"] - capped["best_score"]).astype("float64")
    above = excess[excess > 0]
    return Coverage(len(best), int((best.abs() >= CAP_CP).sum()), len(excess), len(above), above.mean())
