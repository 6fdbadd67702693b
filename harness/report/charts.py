"""The report's plots. Each returns `None` when the run has no data for it."""

import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from harness.report import saving_tables
from harness.report.cost_tables import source_note
from harness.report.design import Described, fixed_depth, limit_of
from harness.report.searches import COSTS, Searches
from harness.report.study import Study
from harness.report.style import (
    COLOURS,
    GREY,
    SERIES_A_PANEL,
    Chart,
    legend_below,
    legend_beside,
    log_scale,
    new_figure,
    plain,
    series,
)
from harness.stats.bootstrap import Estimate
from harness.stats.sprt import SequentialTest

T = TypeVar("T")
_AXIS = {"nodes": "Mean nodes per move", "time_ms": "Mean time per move (ms)"}
_NOUN = {"nodes": "nodes", "time_ms": "time"}
_SOURCE = {"moves": "In matches", "positions": "On the same positions"}
_MOST_PANELS, _MOST_ROWS = 12, 60
_PLY_STEP = 10
_LABEL_WIDTH = 44


def _chunks(items: Sequence[T]) -> list[Sequence[T]]:
    """Equal shares, each small enough for one panel."""
    size = math.ceil(len(items) / math.ceil(len(items) / SERIES_A_PANEL))
    return [items[start : start + size] for start in range(0, len(items), size)]


def _errorbar(
    axes: Axes, places: Sequence[float], found: Sequence[Estimate], style: dict[str, Any], *, across: bool = False
) -> Any:
    value, low, high = np.array(found, dtype=float).T
    error = np.nan_to_num([value - low, high - value])
    if across:
        style = style | {"linestyle": "none"}
        return axes.errorbar(value, places, xerr=error, elinewidth=1, capsize=2, **style)[0]
    return axes.errorbar(places, value, yerr=error, elinewidth=1, capsize=2, **style)[0]


def _cut_note(shown: int, total: int) -> str:
    return f" Only the first {shown} of {total} are drawn." if shown < total else ""


def _families(entrants: Sequence[Described]) -> dict[str, list[Described]]:
    families = defaultdict(list)
    for entrant in entrants:
        families[entrant["family"]].append(entrant)
    return families


def cost_by_depth(study: Study, cost: str) -> Chart | None:
    sources = [searches for searches in (study.matches, study.positions) if searches.rows[cost].gt(0).any()]
    families = _families(sorted(filter(fixed_depth, study.entrants), key=lambda entrant: entrant["depth"]))
    if not sources or not families:
        return None
    depths = sorted({entrant["depth"] for members in families.values() for entrant in members})
    rows = _chunks(list(families))[: _MOST_PANELS // 2]
    figure, panels = new_figure(len(rows), len(sources), 3.6 if len(rows) == 1 else 3.4 * len(rows), sharey=True)
    for row, shown in enumerate(rows):
        handles = {}
        for column, searches in enumerate(sources):
            axes = panels[row * len(sources) + column]
            for at, family in enumerate(shown):
                means = [searches.mean(entrant["entrant"], cost) for entrant in families[family]]
                label = family + study.mark(families[family][0]["entrant"])
                handles[label] = _errorbar(axes, [e["depth"] for e in families[family]], means, series(at))
            axes.set(xticks=depths, xlabel="Depth (plies)", ylabel="" if column else _AXIS[cost])
            axes.set_title(_SOURCE[searches.unit], fontsize=10)
        if len(rows) == 1:
            legend_below(figure, handles)
        else:
            legend_beside(axes, handles)
    log_scale(panels[0], "y")
    reading = "On this log scale, a constant gap between lines is a constant factor. Bars are 95% intervals."
    reading += _cut_note(sum(map(len, rows)), len(families))
    return Chart(f"{_NOUN[cost]}_by_depth", f"{_NOUN[cost].capitalize()} by depth", reading, figure)


def _wrapped(label: str) -> str:
    """A long label on several lines, broken before a plus sign or a space."""
    lines = [""]
    for part in re.split(r"(?= against )|(?=\+)|(?= \()", label):
        if len(lines[-1] + part) > _LABEL_WIDTH or (part.startswith(" against ") and len(label) > _LABEL_WIDTH):
            lines.append("")
        lines[-1] += part
    return plain("\n".join(textwrap.fill(line.strip(), _LABEL_WIDTH) for line in lines if line))


def _dot_plot(labels: list[str], panels_data: dict[str, list[Estimate]]) -> tuple[Any, list[Axes]]:
    """One row for each label, and one panel for each axis title."""
    labels = list(map(_wrapped, labels))
    lines = 1 + max(label.count("\n") for label in labels)
    figure, panels = new_figure(1, len(panels_data), 0.9 + len(labels) * (0.11 + 0.13 * lines), sharey=True)
    for axes, (title, found) in zip(panels, panels_data.items(), strict=True):
        _errorbar(axes, range(len(labels)), found, series(0), across=True)
        axes.set(xlabel=title, ylim=(len(labels) - 0.5, -0.5))
        axes.set_yticks(range(len(labels)), labels, fontsize=8.5 if lines == 1 else 7.5)
    return figure, panels


def cost_by_entrant(study: Study) -> Chart | None:
    searches = study.fairest
    names = [name for name in study.names if searches.count(name)]
    if not names:
        return None
    shown = names[:_MOST_ROWS]
    means = {_AXIS[cost]: [searches.mean(name, cost) for name in shown] for cost in COSTS}
    figure, panels = _dot_plot([name + study.mark(name) for name in shown], means)
    for axes in panels:
        log_scale(axes, "x")
    reading = f"{source_note(searches)} Log scales, with 95% intervals.{_cut_note(len(shown), len(names))}"
    return Chart("cost_by_entrant", "Cost by entrant", reading, figure)


def saving_by_depth(study: Study) -> Chart | None:
    """Lines over depth where a few comparisons span several depths, and else one row for each."""
    searches = study.fairest
    comparisons = saving_tables.measured(study, searches)
    if not comparisons:
        return None
    lines = defaultdict(list)
    for comparison in comparisons:
        lines[saving_tables.label(study, comparison)].append(comparison)
    depths = {fixed_depth(comparison.variant) or 0 for comparison in comparisons}
    reading = f"{source_note(searches)} Bars are 95% intervals; one that crosses zero shows no clear saving."
    if 0 in depths or len(lines) > SERIES_A_PANEL or len(lines) == len(comparisons):
        shown = comparisons[:_MOST_ROWS]
        labels = [
            f"{saving_tables.label(study, c)} ({'depth ' * bool(fixed_depth(c.variant))}{limit_of(c.variant)})"
            for c in shown
        ]
        found = {
            f"Saving in {_NOUN[cost]} (%)": [saving_tables.saving_of(searches, c, cost) for c in shown]
            for cost in COSTS
        }
        figure, panels = _dot_plot(labels, found)
        for axes in panels:
            axes.axvline(0, color=GREY, linewidth=0.9)
        return Chart("saving_by_depth", "Savings", reading + _cut_note(len(shown), len(comparisons)), figure)
    figure, panels = new_figure(1, 2, 3.4, sharey=True)
    handles = {}
    for axes, cost in zip(panels, COSTS, strict=True):
        for at, (label, line) in enumerate(lines.items()):
            places = [c.variant["depth"] + 0.05 * (at - (len(lines) - 1) / 2) for c in line]
            handles[label] = _errorbar(
                axes, places, [saving_tables.saving_of(searches, c, cost) for c in line], series(at)
            )
        axes.axhline(0, color=GREY, linewidth=0.9)
        axes.set(xticks=sorted(depths), xlabel="Depth (plies)")
        axes.set_title(_NOUN[cost].capitalize(), fontsize=10)
    panels[0].set_ylabel("Saving (%)")
    legend_below(figure, handles)
    return Chart("saving_by_depth", "Saving by depth", reading, figure)


def _medians_by_ply(searches: Searches, name: str) -> "pd.Series[float]":
    steps = searches.column(name, "nodes").groupby((searches.column(name, "ply") - 1) // _PLY_STEP)
    enough = steps.count() >= min(_PLY_STEP, steps.count().max())
    medians: pd.Series[float] = steps.median()[enough]
    return medians[medians > 0]


def nodes_by_ply(study: Study) -> Chart | None:
    searches = study.matches
    by_limit = defaultdict(list)
    for entrant in study.entrants:
        if not entrant["nodes"] and searches.column(entrant["entrant"], "nodes").gt(0).any():
            by_limit["Depth " * bool(fixed_depth(entrant)) + limit_of(entrant)].append(entrant)
    if not by_limit:
        return None
    groups = [(limit, chunk) for limit, members in by_limit.items() for chunk in _chunks(members)]
    shown, families = groups[:_MOST_PANELS], list(_families([e for members in by_limit.values() for e in members]))
    one_legend = len(families) <= SERIES_A_PANEL
    columns = 2 if one_legend and len(shown) > 1 else 1
    rows = math.ceil(len(shown) / columns)
    figure, panels = new_figure(rows, columns, 0.6 + 2.2 * rows if rows > 1 else 3.4, sharex=True)
    handles = {}
    for axes, (limit, members) in zip(panels, shown, strict=False):
        for at, entrant in enumerate(members):
            medians, style = (
                _medians_by_ply(searches, entrant["entrant"]),
                series(families.index(entrant["family"]) if one_legend else at),
            )
            line = axes.plot(
                (medians.index + 0.5) * _PLY_STEP, medians, **style | {"markersize": style["markersize"] - 1.5}
            )[0]
            handles[entrant["family"] + study.mark(entrant["entrant"])] = line
        axes.set_title(limit, fontsize=10)
        log_scale(axes, "y")
        if not one_legend:
            legend_beside(axes, handles)
            handles = {}
    for axes in panels[len(shown) :]:
        axes.set_visible(False)
    for axes in panels[len(shown) - columns : len(shown)]:
        axes.set_xlabel("Plies after the opening")
        axes.tick_params(labelbottom=True)
    figure.supylabel("Median nodes per move", fontsize=10)
    if one_legend:
        legend_below(figure, handles)
    reading = f"Medians over steps of {_PLY_STEP} plies. Late points rest on the few games that last so long."
    return Chart("nodes_by_ply", "Nodes by ply", reading + _cut_note(len(shown), len(groups)), figure)


def ladder(study: Study) -> Chart | None:
    table = saving_tables.ladder(study)
    if table is None:
        return None
    rows = table.data.head(_MOST_ROWS)
    labels = rows["step"] + (" (" + rows["limit"] + ")" if rows["limit"].nunique() > 1 else "")
    means = {_AXIS[cost]: [study.fairest.mean(name, cost) for name in rows["entrant"]] for cost in COSTS}
    figure, panels = _dot_plot(list(labels), means)
    for axes, found in zip(panels, means.values(), strict=True):
        for places in rows.groupby("limit").indices.values():
            axes.plot([found[at].value for at in places], places, color=COLOURS[0], linewidth=0.8)
        log_scale(axes, "x")
    return Chart(
        "ladder_steps",
        "The ladder, step by step",
        "Each step keeps all those above it. Log scales, with 95% intervals.",
        figure,
    )


def strength_by_cost(study: Study) -> Chart | None:
    """Only the largest connected group, as ratings of different groups have nothing in common."""
    rated = {name: r for name, r in zip(study.names, study.ratings, strict=True) if r and study.matches.count(name)}
    if not rated:
        return None
    group = pd.Series([rating.group for rating in rated.values()]).mode()[0]
    elos = {name: Estimate(r.elo, r.elo - r.margin, r.elo + r.margin) for name, r in rated.items() if r.group == group}
    times = {name: study.matches.mean(name, "time_ms") for name in elos}
    families = _families([study.by_name[name] for name in elos])
    left_out = f" {len(rated) - len(elos)} entrant(s) of other rating groups are left out." * (len(elos) < len(rated))
    if len(families) > SERIES_A_PANEL:
        names = sorted(elos, key=lambda name: -elos[name].value)[:_MOST_ROWS]
        figure, (_, axes) = _dot_plot(
            names, {"Elo": [elos[n] for n in names], _AXIS["time_ms"]: [times[n] for n in names]}
        )
        reading = f"Strongest first, with 95% intervals.{_cut_note(len(names), len(elos))}"
    else:
        figure, (axes,) = new_figure(height=3.9)
        handles = {}
        for at, (family, members) in enumerate(families.items()):
            own = sorted((entrant["entrant"] for entrant in members), key=lambda name: times[name].value)
            handles[family] = _errorbar(axes, [times[n].value for n in own], [elos[n] for n in own], series(at))
        axes.set(xlabel=_AXIS["time_ms"], ylabel="Elo")
        legend_below(figure, handles)
        reading = "Up and to the left is better. A line joins one entrant's limits, and bars are 95% intervals."
    log_scale(axes, "x")
    return Chart("strength_by_cost", "Strength against cost", reading + left_out, figure)


def llr_path(test: SequentialTest, path: list[float]) -> Chart:
    figure, (axes,) = new_figure(height=3.2)
    axes.plot([0.0, *path], color=COLOURS[0], linewidth=1.4)
    for bound, text, side in ((test.upper, "accept H1", "bottom"), (test.lower, "accept H0", "top")):
        axes.axhline(bound, color=GREY, linestyle="--", linewidth=1)
        axes.annotate(
            text,
            (0.01, bound),
            (0, 2 if side == "bottom" else -3),
            axes.get_yaxis_transform(),
            "offset points",
            va=side,
            fontsize=9,
        )
    axes.margins(y=0.12)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Pairs of games", ylabel="Log-likelihood ratio")
    return Chart(
        "llr_path", "The LLR's path", "The match stops at the first pair that takes the LLR past a bound.", figure
    )
