"""How precise the run's figures are, and how large a sample would bring them within a given margin."""

import bisect
import math
from typing import NamedTuple

from harness.report.analysis import savings
from harness.report.analysis.comparisons import Comparison
from harness.report.analysis.searches import COSTS, Searches, Unit
from harness.report.analysis.study import Study
from harness.stats.estimates import FEWEST_CLUSTERS
from harness.stats.jackknife import Ratio
from harness.stats.pentanomial import Z95

MARGIN = 2
"""In percentage points, either way."""
_MOST_CLUSTERS = 10**9


class Precision(NamedTuple):
    margin: float
    needed: float
    """`nan`, like the margin, if the sample is too small to tell."""


class Sample(NamedTuple):
    comparison: Comparison
    unit: Unit
    size: int
    """Positions that both searched, or the games of the side that played fewer."""
    costs: dict[str, Precision]


def samples(study: Study) -> list[Sample]:
    """Of each saving on the test positions, and then in matches."""
    sources = (study.positions, study.matches)
    return [sample_of(study, searches, own) for searches in sources for own in savings.measured(study, searches)]


def sample_of(study: Study, searches: Searches, comparison: Comparison) -> Sample:
    if searches.unit == Unit.POSITIONS:
        size = len(searches.side_by_side(*comparison.names, "cluster"))
    else:
        size = min(study.games_played[name] for name in comparison.names)
    costs = {cost: _precision(savings.ratio_of(searches, comparison, cost), size) for cost in COSTS}
    return Sample(comparison, searches.unit, size, costs)


def _precision(ratio: Ratio, size: int) -> Precision:
    """A larger sample is taken to have clusters like these, and more of them."""
    if not ratio.estimate().has_interval:
        return Precision(math.nan, math.nan)
    sizes = range(FEWEST_CLUSTERS, _MOST_CLUSTERS)
    at = bisect.bisect_left(sizes, True, key=lambda clusters: ratio.estimate(clusters).saving().margin <= MARGIN)
    return Precision(ratio.estimate().saving().margin, _rounded_up((sizes.start + at) * size / ratio.spread.clusters))


def games_for_a_score(draw_share: float) -> float:
    """For two entrants of equal strength, whose score scatters the most."""
    return _rounded_up((1 - draw_share) / 4 * (100 * Z95 / MARGIN) ** 2)


def _rounded_up(size: float) -> float:
    """To two digits: more would claim too much."""
    step: float = 10 ** max(math.floor(math.log10(size)) - 1, 0)
    return step * math.ceil(size / step)
