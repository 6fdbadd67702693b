"""What several charts are built from: error bars, and the dot plot with a row for each label."""

import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.figures.style import SERIES_A_PANEL, new_figure, plain, series
from harness.languages import later, tr
from harness.report.analysis.comparisons import Described
from harness.stats.estimates import Estimate

T = TypeVar("T")
MOST_ROWS = 60
SAVING_AXES = {"nodes": later("Saving in nodes (%)"), "time_ms": later("Saving in time (%)")}
_COST_AXES = {
    "nodes": later("Mean nodes per move"),
    "time_ms": later("Mean time per move (ms)"),
    "memory_kb": later("Mean memory per move (kB)"),
}
_LABEL_WIDTH = 44
_BREAKS = re.compile(r"(?=\+)|(?= \()")
"""A line may break before a plus sign or a bracket."""


def cost_axis(cost: str) -> str:
    return tr(_COST_AXES[cost])


def errorbar(
    axes: Axes, places: Sequence[float], found: Sequence[Estimate], style: dict[str, Any], *, across: bool = False
) -> Any:
    """A bound has no point, but an arrow that starts at it."""
    value, low, high = np.array(found, dtype=float).T
    value = np.where([own.is_bound for own in found], np.nan, value)
    error = np.nan_to_num([value - low, high - value])
    for place, own in zip(places, found, strict=True):
        if own.is_bound:
            above = own.high == math.inf
            end, head = (own.low, "^>"[across]) if above else (own.high, "v<"[across])
            line = ([end, own.value], [place, place])
            axes.plot(*(line if across else line[::-1]), color=style["color"], linewidth=1, marker=head, markevery=[1])
    if across:
        style = style | {"linestyle": "none"}
        return axes.errorbar(value, places, xerr=error, elinewidth=1, capsize=2, **style)[0]
    return axes.errorbar(places, value, yerr=error, elinewidth=1, capsize=2, **style)[0]


def cut_note(shown: int, total: int) -> str:
    return tr("Only the first {shown} of {total:,} are drawn.", shown=shown, total=total) if shown < total else ""


def chunks(items: Sequence[T]) -> list[Sequence[T]]:
    """Equal shares, each small enough for one panel."""
    size = math.ceil(len(items) / math.ceil(len(items) / SERIES_A_PANEL))
    return [items[start : start + size] for start in range(0, len(items), size)]


def by_family(entrants: Sequence[Described]) -> dict[str, list[Described]]:
    families = defaultdict(list)
    for entrant in entrants:
        families[entrant["family"]].append(entrant)
    return families


def _wrapped(phrases: Sequence[str]) -> str:
    """On one line if the phrases fit, and else each on lines of its own."""
    if len(label := " ".join(phrases)) <= _LABEL_WIDTH:
        phrases = [label]
    lines = []
    for at, phrase in enumerate(phrases):
        lines.append("")
        for part in _BREAKS.split(" " + phrase if at else phrase):
            if len(lines[-1] + part) > _LABEL_WIDTH:
                lines.append("")
            lines[-1] += part
    return plain("\n".join(textwrap.fill(line.strip(), _LABEL_WIDTH) for line in lines if line))


def dot_plot(rows: list[list[str]], panels_data: dict[str, list[Estimate]]) -> tuple[Figure, list[Axes]]:
    """Each row is labelled by its phrases. There is one panel for each axis title."""
    labels = list(map(_wrapped, rows))
    lines = 1 + max(label.count("\n") for label in labels)
    figure, panels = new_figure(1, len(panels_data), 0.9 + len(labels) * (0.11 + 0.13 * lines), sharey=True)
    for axes, (title, found) in zip(panels, panels_data.items(), strict=True):
        errorbar(axes, range(len(labels)), found, series(0), across=True)
        axes.set(xlabel=textwrap.fill(title, 60 if len(panels) == 1 else 20), ylim=(len(labels) - 0.5, -0.5))
        axes.locator_params("x", nbins=8 if len(panels) == 1 else 3)
        axes.set_yticks(range(len(labels)), labels, fontsize=8.5 if lines == 1 else 7.5)
    return figure, panels
