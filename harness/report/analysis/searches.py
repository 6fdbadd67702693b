"""Costs and savings over a set of searches, with intervals over clusters, never over single searches."""

from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_integer_dtype
from scipy.stats import wilcoxon

from harness.stats import jackknife
from harness.stats.estimates import Estimate, ratio

COSTS = ("nodes", "time_ms")
"""Those that any kind of entrant may have."""
SIGNIFICANCE = 0.05
_SCALED = {"time_ms": ("time_ns", 1e6), "memory_kb": ("memory_bytes", 1e3)}


class Unit(StrEnum):
    """What was searched: the moves of games, or test positions."""

    MOVES = auto()
    POSITIONS = auto()


class Paired(NamedTuple):
    """One cost of a variant against its base, on the positions that both searched."""

    totals: jackknife.Ratio
    """Variant / base."""
    ratio: Estimate
    """Geometric mean of variant / base."""
    less: int
    """The number of positions on which the variant cost less."""
    more: int
    log_ratios: Any
    """Each cluster's mean."""

    @property
    def saving(self) -> Estimate:
        """Of the total, in percent."""
        return self.totals.estimate().saving()

    def p_value(self) -> float:
        """Of Wilcoxon's two-sided signed-rank test, without the clusters whose costs are equal."""
        differing = self.log_ratios[self.log_ratios != 0]
        if len(differing) < 2:
            return 1.0 if len(self.log_ratios) else np.nan
        return float(wilcoxon(differing).pvalue)


class Searches:
    def __init__(self, rows: pd.DataFrame, names: list[str], unit: Unit) -> None:
        """`cluster` holds small whole numbers. Those of moves may be packed, and `column` gives them as floats."""
        scaled = {
            cost: rows[column].astype("float64") / size for cost, (column, size) in _SCALED.items() if column in rows
        }
        self.rows = rows.assign(**scaled).drop(columns=[_SCALED[cost][0] for cost in scaled])
        self.names, self.unit = names, unit

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def _indices(self) -> Any:
        return self.rows.groupby("entrant", observed=True).indices

    def _of(self, name: str) -> Any:
        return self._indices.get(name, np.empty(0, int))

    def count(self, name: str) -> int:
        return len(self._of(name))

    def has(self, cost: str) -> bool:
        return bool(self.rows[cost].gt(0).any())

    def column(self, name: str, column: str) -> "pd.Series[Any]":
        values: pd.Series[Any] = self.rows[column].iloc[self._of(name)]
        return values.astype("float64") if self.unit == Unit.MOVES and is_integer_dtype(values) else values

    def percent(self, name: str, part: str, whole: str) -> float:
        """One counter's total as a percentage of another's, or `nan` if either is unknown."""
        return 100 * float(ratio(*(self.column(name, key).sum(min_count=1) for key in (part, whole))))

    def share_off_cpu(self, name: str) -> float:
        """How much of an entrant's measured time was spent waiting for a core."""
        cpu = self.column(name, "cpu_ns")
        wall = self.column(name, "time_ms")[cpu.notna()].sum()
        # Older runs from Windows, whose clock ticks coarsely, have 0 for short searches and need a long total.
        usable = wall > 1000 or (wall > 0 and cpu.min() > 0)
        return float(1 - cpu.sum() / 1e6 / wall) if usable else 0.0

    def mean(self, name: str, cost: str) -> Estimate:
        totals, counts = self._cluster_sums(name, cost)
        return self._bounded(jackknife.mean(totals[counts > 0], counts[counts > 0]), cost, name).estimate()

    def ratio_of_means(self, base: str, variant: str, cost: str) -> jackknife.Ratio:
        """Variant / base. A pair that the two played against each other is one cluster of both."""
        sums = np.vstack([self._cluster_sums(variant, cost), self._cluster_sums(base, cost)])
        return self._bounded(jackknife.ratio_of_means(*sums[:, sums[1] + sums[3] > 0]), cost, base, variant)

    def side_by_side(self, base: str, variant: str, *columns: str) -> pd.DataFrame:
        """These columns of the test positions that both searched. The variant's end in `_variant`."""
        a, b = self._of(base), self._of(variant)
        _, in_a, in_b = np.intersect1d(self._position_numbers[a], self._position_numbers[b], return_indices=True)
        sides = {"": a[in_a], "_variant": b[in_b]}
        return pd.DataFrame({key + end: self.rows[key].array[rows] for end, rows in sides.items() for key in columns})

    def paired(self, base: str, variant: str, cost: str) -> Paired:
        both = self.side_by_side(base, variant, cost, "cluster").dropna()
        a, b = both[cost].to_numpy(), both[f"{cost}_variant"].to_numpy()
        clusters, positive = np.unique(both["cluster"], return_inverse=True)[1], (a > 0) & (b > 0)
        logs = np.log(np.where(positive, ratio(b, a), 1.0))
        base_sums, variant_sums, log_sums, counts = (np.bincount(clusters, own) for own in (a, b, logs, positive))
        log_sums, counts = log_sums[counts > 0], counts[counts > 0]
        geometric = jackknife.geometric_mean(log_sums, counts).estimate()
        totals = self._bounded(jackknife.ratio_of_totals(variant_sums, base_sums), cost, base, variant)
        return Paired(totals, geometric, int((b < a).sum()), int((b > a).sum()), log_sums / counts)

    def _bounded(self, found: jackknife.Ratio, cost: str, *names: str) -> jackknife.Ratio:
        """Memory that is mostly near its greatest is fixed by the depth, so no dearer kind of position is missing."""
        columns = (self.column(name, cost) for name in names)
        is_fixed = cost == "memory_kb" and all(own.gt(0.9 * own.max()).mean() > 0.5 for own in columns)
        return found._replace(spread=found.spread._replace(unseen=0)) if is_fixed else found

    @cached_property
    def _position_numbers(self) -> Any:
        return pd.factorize(self.rows["position_id"])[0]

    @cached_property
    def _cluster_count(self) -> int:
        return int(self.rows["cluster"].to_numpy().max(initial=-1)) + 1

    def _cluster_sums(self, name: str, cost: str) -> Any:
        """The totals and the counts, for every cluster that any entrant has."""
        costs, clusters = self.column(name, cost).to_numpy(), self.column(name, "cluster").to_numpy(int)
        known = ~np.isnan(costs)
        return np.array([np.bincount(clusters[known], own, self._cluster_count) for own in (costs[known], None)])
