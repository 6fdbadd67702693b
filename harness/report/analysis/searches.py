"""Costs and savings over a set of searches, with intervals over clusters, never over single searches."""

from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from harness.stats import jackknife
from harness.stats.estimates import Estimate, ratio

COSTS = ("nodes", "time_ms")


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


def total(values: Any) -> float:
    """Of those that are known, or `nan` if none is."""
    return np.nan if np.isnan(values).all() else float(np.nansum(values))


def mean(values: Any) -> float:
    """Likewise."""
    return np.nan if np.isnan(values).all() else float(np.nanmean(values))


class Searches:
    def __init__(self, rows: pd.DataFrame, names: list[str], unit: Unit) -> None:
        """`cluster` holds small whole numbers."""
        self.rows = rows.assign(time_ms=rows["time_ns"] / 1e6).drop(columns="time_ns")
        self.names, self.unit = names, unit
        self._arrays: dict[str, Any] = {}
        self._shared_rows: dict[tuple[str, str], tuple[Any, Any]] = {}
        self._paired: dict[tuple[str, str, str], Paired] = {}

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def _indices(self) -> Any:
        return self.rows.groupby("entrant", observed=True).indices

    def _of(self, name: str) -> Any:
        return self._indices.get(name, np.empty(0, int))

    def _array(self, column: str) -> Any:
        """A report reads each column thousands of times, which costs far less than through pandas."""
        if column not in self._arrays:
            self._arrays[column] = self.rows[column].to_numpy()
        return self._arrays[column]

    def count(self, name: str) -> int:
        return len(self._of(name))

    def values(self, name: str, column: str) -> Any:
        return self._array(column)[self._of(name)]

    def column(self, name: str, column: str) -> "pd.Series[Any]":
        values: pd.Series[Any] = self.rows[column].iloc[self._of(name)]
        return values

    def share_off_cpu(self, name: str) -> float:
        """How much of an entrant's measured time was spent waiting for a core."""
        cpu, times = self.values(name, "cpu_ns"), self.values(name, "time_ms")
        cpu, wall = cpu[~np.isnan(cpu)], np.nansum(times[~np.isnan(cpu)])
        # Older runs from Windows, whose clock ticks coarsely, have 0 for short searches and need a long total.
        usable = wall > 1000 or (wall > 0 and cpu.min() > 0)
        return float(1 - cpu.sum() / 1e6 / wall) if usable else 0.0

    def mean(self, name: str, cost: str) -> Estimate:
        totals, counts = self._cluster_sums(name, cost)
        return jackknife.mean(totals[counts > 0], counts[counts > 0]).estimate()

    def median(self, name: str, cost: str) -> float:
        values = self.values(name, cost)
        return np.nan if np.isnan(values).all() else float(np.nanmedian(values))

    def saving(self, base: str, variant: str, cost: str) -> Estimate:
        """In the mean per search, unpaired, in percent."""
        return self.ratio_of_means(base, variant, cost).estimate().saving()

    def ratio_of_means(self, base: str, variant: str, cost: str) -> jackknife.Ratio:
        """Variant / base. A pair that the two played against each other is one cluster of both."""
        sums = np.vstack([self._cluster_sums(variant, cost), self._cluster_sums(base, cost)])
        return jackknife.ratio_of_means(*sums[:, sums[1] + sums[3] > 0])

    def side_by_side(self, base: str, variant: str, *columns: str) -> pd.DataFrame:
        """The test positions that both searched, with these columns or all. The variant's end in `_variant`."""
        sides = zip(self._shared(base, variant), ("", "_variant"), strict=True)
        wanted = columns or self.rows.columns
        return pd.DataFrame({key + end: self._array(key)[rows] for rows, end in sides for key in wanted})

    def on_shared(self, base: str, variant: str, column: str) -> tuple[Any, Any]:
        """Each side's values, on the test positions that both searched."""
        a, b = self._shared(base, variant)
        return self._array(column)[a], self._array(column)[b]

    def paired(self, base: str, variant: str, cost: str) -> Paired:
        if (base, variant, cost) not in self._paired:
            a, b = self._shared(base, variant)
            costs = self._array(cost)
            self._paired[base, variant, cost] = _pair_up(costs[a], costs[b], self._array("cluster")[a])
        return self._paired[base, variant, cost]

    @cached_property
    def _position_numbers(self) -> Any:
        return pd.factorize(self.rows["position_id"])[0]

    def _shared(self, base: str, variant: str) -> tuple[Any, Any]:
        if (base, variant) not in self._shared_rows:
            a, b = self._of(base), self._of(variant)
            _, in_a, in_b = np.intersect1d(self._position_numbers[a], self._position_numbers[b], return_indices=True)
            self._shared_rows[base, variant] = a[in_a], b[in_b]
        return self._shared_rows[base, variant]

    @cached_property
    def _cluster_count(self) -> int:
        return int(self._array("cluster").max(initial=-1)) + 1

    def _cluster_sums(self, name: str, cost: str) -> Any:
        """The totals and the counts, for every cluster that any entrant has."""
        costs, clusters = self.values(name, cost), self.values(name, "cluster").astype(int)
        known = ~np.isnan(costs)
        return np.array([np.bincount(clusters[known], own, self._cluster_count) for own in (costs[known], None)])


def _pair_up(a: Any, b: Any, clusters: Any) -> Paired:
    known = ~np.isnan(a + b)
    a, b, clusters = a[known], b[known], np.unique(clusters[known], return_inverse=True)[1]
    positive = (a > 0) & (b > 0)
    logs = np.log(np.where(positive, ratio(b, a), 1.0))
    base, variant, log_sums, counts = (np.bincount(clusters, own) for own in (a, b, logs, positive))
    log_sums, counts = log_sums[counts > 0], counts[counts > 0]
    geometric = jackknife.geometric_mean(log_sums, counts).estimate()
    totals = jackknife.ratio_of_totals(variant, base)
    return Paired(totals, geometric, int((b < a).sum()), int((b > a).sum()), log_sums / counts)
