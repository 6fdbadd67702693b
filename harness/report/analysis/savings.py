"""What a variant saves against its base: in matches, on the same positions, and up an ablation ladder."""

from collections import defaultdict
from typing import NamedTuple

from harness.report.analysis.comparisons import Comparison, Described
from harness.report.analysis.searches import Searches, Unit
from harness.report.analysis.study import Study
from harness.stats.estimates import Estimate, ratio
from harness.stats.jackknife import Ratio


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


class Rung(NamedTuple):
    foot: Described
    step: Comparison | None
    """`None` for the foot itself."""

    @property
    def name(self) -> str:
        return str((self.step.variant if self.step else self.foot)["entrant"])

    def times_less(self, searches: Searches, cost: str) -> float:
        """The foot's mean cost over this rung's."""
        return float(ratio(searches.mean(self.foot["entrant"], cost).value, searches.mean(self.name, cost).value))


def rungs(study: Study) -> list[Rung]:
    """Of every ladder whose entrants have all searched, each from its foot up."""
    whole = [
        steps for steps in study.ladders if all(study.fairest.count(name) for step in steps for name in step.names)
    ]
    return [Rung(steps[0].base, step) for steps in whole for step in [None, *steps]]
