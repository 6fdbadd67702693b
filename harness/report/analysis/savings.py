"""What a variant saves against its base: in matches, on the same positions, and up an ablation ladder."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from harness.report.analysis.design import Comparison, Described
from harness.report.analysis.searches import COSTS, Searches, Unit, total
from harness.report.analysis.study import Study
from harness.stats.estimates import Estimate
from harness.stats.jackknife import Ratio
from harness.stats.ranks import signed_rank

SIGNIFICANCE = 0.05


def ratio_of(searches: Searches, comparison: Comparison, cost: str) -> Ratio:
    """Variant / base: paired on test positions, unpaired in matches."""
    if searches.unit == Unit.POSITIONS:
        return searches.paired(*comparison.names, cost).totals
    return searches.ratio_of_means(*comparison.names, cost)


def saving_of(searches: Searches, comparison: Comparison, cost: str) -> Estimate:
    return ratio_of(searches, comparison, cost).estimate().saving()


def measured(study: Study, searches: Searches) -> list[Comparison]:
    return [comparison for comparison in study.comparisons if all(map(searches.count, comparison.names))]


def across_limits(study: Study, comparisons: list[Comparison]) -> list[list[Comparison]]:
    """In groups that compare the same two sides."""
    groups = defaultdict(list)
    for comparison in comparisons:
        groups[comparison.sides, *map(study.counts_own_nodes, comparison.names)].append(comparison)
    return list(groups.values())


class Saving(NamedTuple):
    """One cost on either side, and the percentage saved."""

    base: float
    variant: float
    percent: Estimate


class InMatches(NamedTuple):
    comparison: Comparison
    base_moves: int
    variant_moves: int
    means: dict[str, Saving]
    """By cost."""

    @property
    def switched_on(self) -> bool:
        """Whether the base is the variant with one option off."""
        option, base = self.comparison.option, self.comparison.base
        return base.get(option) in ("off", False) or (option == "plugin" and not base.get(option))


def in_matches(study: Study) -> list[InMatches]:
    searches, found = study.matches, []
    for comparison in measured(study, searches):
        base, variant = comparison.names
        means = {
            cost: Saving(
                searches.mean(base, cost).value,
                searches.mean(variant, cost).value,
                saving_of(searches, comparison, cost),
            )
            for cost in COSTS
        }
        found.append(InMatches(comparison, searches.count(base), searches.count(variant), means))
    return found


class OnPositions(NamedTuple):
    comparison: Comparison
    positions: int
    totals: dict[str, Saving]
    """By cost."""
    ratios: dict[str, Estimate]
    """By cost: the geometric mean of variant / base."""


def on_positions(study: Study) -> list[OnPositions]:
    searches, found = study.positions, []
    for comparison in measured(study, searches):
        totals, ratios = {}, {}
        for cost in COSTS:
            paired = searches.paired(*comparison.names, cost)
            base, variant = searches.on_shared(*comparison.names, cost)
            totals[cost] = Saving(total(base), total(variant), paired.saving)
            ratios[cost] = paired.ratio
        found.append(OnPositions(comparison, len(base), totals, ratios))
    return found


class SignedRank(NamedTuple):
    """Wilcoxon's test, and the numbers of positions on which the variant cost less and more."""

    less: int
    more: int
    p: float

    @property
    def significant(self) -> bool:
        return self.p < SIGNIFICANCE


class Agreement(NamedTuple):
    comparison: Comparison
    positions: int
    same_move: int
    same_score: int | None
    """`None` if either side reports no scores."""
    tests: dict[str, SignedRank]
    """By cost."""


def agreements(study: Study) -> list[Agreement]:
    searches, found = study.positions, []
    for comparison in measured(study, searches):
        moves, scores = (searches.on_shared(*comparison.names, column) for column in ("move", "score"))
        same_move = int(np.equal(*moves).sum())
        same_score = int(np.equal(*scores).sum()) if np.isfinite(np.add(*scores)).any() else None
        paired = {cost: searches.paired(*comparison.names, cost) for cost in COSTS}
        tests = {cost: SignedRank(own.less, own.more, signed_rank(own.log_ratios)) for cost, own in paired.items()}
        found.append(Agreement(comparison, len(moves[0]), same_move, same_score, tests))
    return found


class Gain(NamedTuple):
    """One cost on a rung."""

    mean: Estimate
    saving: Estimate
    """Against the rung before, in percent."""
    times_less: float | None
    """Than the foot."""


class Rung(NamedTuple):
    foot: Described
    step: Comparison | None
    """`None` for the foot itself."""
    name: str
    searches: int
    gains: dict[str, Gain]
    """By cost."""


def rungs(study: Study) -> list[Rung]:
    """Of every ladder whose entrants have all searched, each from its foot up."""
    searches, found = study.fairest, []
    for steps in study.ladders:
        if all(searches.count(name) for step in steps for name in step.names):
            found += [_rung(searches, steps[0].base, step) for step in [None, *steps]]
    return found


def _rung(searches: Searches, foot: Described, step: Comparison | None) -> Rung:
    name, gains = (step.variant if step else foot)["entrant"], {}
    for cost in COSTS:
        mean = searches.mean(name, cost)
        times_less = searches.mean(foot["entrant"], cost).value / mean.value if mean.value else None
        gains[cost] = Gain(mean, saving_of(searches, step, cost) if step else Estimate(), times_less)
    return Rung(foot, step, name, searches.count(name), gains)
