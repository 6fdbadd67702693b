"""A change in a cost, in words and in a table: a fall as a percentage, and a rise as a factor."""

from typing import Any, NamedTuple

import pandas as pd

from harness.languages import later, tr
from harness.report.exhibits.numbers import Format, fixed, significant
from harness.report.exhibits.table import Column
from harness.stats.estimates import Estimate
from harness.stats.jackknife import Ratio

STEEP_RISE = -50
"""Beyond this saving, in percent, tables and plots show factors too."""


class _Words(NamedTuple):
    fall: str
    rise: str
    equal: str
    unclear: str


_WORDS = {
    "nodes": _Words(
        later("searches {n}% fewer nodes"),
        later("searches {n} times as many nodes"),
        later("searches the same number of nodes"),
        later("shows no clear difference in total nodes"),
    ),
    "time_ms": _Words(
        later("takes {n}% less time"),
        later("takes {n} times as long"),
        later("takes the same time"),
        later("shows no clear difference in total time"),
    ),
    "memory_kb": _Words(
        later("uses {n}% less memory"),
        later("uses {n} times as much memory"),
        later("uses the same memory"),
        later("shows no clear difference in mean memory"),
    ),
}


def measured_change(cost: str, saving: float) -> str:
    """What the sample shows, as a clause without its subject."""
    words = _WORDS[cost]
    if saving > 0:
        return tr(words.fall, n=_percent(saving))
    return tr(words.rise, n=_factor(saving)) if saving else tr(words.equal)


def change(cost: str, saving: Estimate, *, with_interval: bool) -> str:
    """The same, but that it claims only what the interval supports."""
    if not saving.value:
        return measured_change(cost, 0)
    text = measured_change(cost, saving.value) if saving.excludes_zero else tr(_WORDS[cost].unclear)
    if not with_interval:
        return text
    if not saving.has_interval:
        return tr("{change} (too few searches for an interval)", change=measured_change(cost, saving.value))
    if _factor(saving.low) == _factor(saving.high):
        return text
    if saving.low > 0:
        return f"{text} ({interval(saving, lambda end: _percent(end) + '%')})"
    factors = interval(Estimate(saving.value, saving.high, saving.low), _factor)
    if saving.excludes_zero:
        return f"{text} ({factors})"
    return tr("{change} (a factor of {n}, {interval})", change=text, n=_factor(saving.value), interval=factors)


def interval(found: Estimate, form: Format) -> str:
    return tr("95% interval {low} to {high}", low=form(found.low), high=form(found.high))


def _percent(saving: float) -> str:
    """With more places where one would round it to all or nothing."""
    return fixed(1 if 0.1 <= saving <= 99.9 else 3)(saving)


def _factor(saving: float) -> str:
    return (significant if abs(saving) >= 1 else fixed(3))(1 - saving / 100)


def change_cells(cost: str, ratio: Ratio | None) -> dict[str, Any]:
    found = ratio.estimate() if ratio else Estimate()
    return {f"{cost}_saving_percent": found.saving(), f"{cost}_factor": found}


def change_column(data: pd.DataFrame, cost: str, group: str) -> Column:
    """Of `change_cells`."""
    if (data[f"{cost}_saving_percent"] < STEEP_RISE).any():
        return Column(f"{cost}_factor", tr("Factor"), significant, group, interval=True)
    return Column(f"{cost}_saving_percent", tr("Saving %"), fixed(1), group, interval=True)
