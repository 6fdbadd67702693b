"""A table and a chart for each swept key."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from harness.figures.chart import Chart
from harness.figures.style import GREY, SERIES_A_PANEL, legend_below, log_scale, new_figure, plain, series, short_ticks
from harness.files.paths import without_folders
from harness.languages import later, sentences, spoken, tr
from harness.report.analysis import sweeps
from harness.report.analysis.study import Study
from harness.report.analysis.sweeps import Curves
from harness.report.exhibits.chart_parts import cut_note, errorbar
from harness.report.exhibits.numbers import Format, count, fixed, significant
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Scope, Tables, Topic, always, one_run
from harness.report.exhibits.vocabulary import name_of
from harness.report.exhibits.wording import (
    extremes,
    listed,
    mark,
    mark_note,
    mcts_note,
    rating_note,
    reference_of,
    source_note,
)
from harness.stats.estimates import Estimate

_MOST_LINES = 2 * SERIES_A_PANEL
_WON_ALL = later("Against {reference}, only a lower bound is known for {names}.")
_LOST_ALL = later("Against {reference}, only an upper bound is known for {names}.")
_LONGEST_TICK = 28
_LETTERS_ACROSS = 80
"""Of tick labels, side by side."""


class _Measure(NamedTuple):
    title: str
    noun: str
    format: Format


_MEASURES = {
    "elo": _Measure("Elo", "Elo", fixed(0)),
    "solved_percent": _Measure(later("Solved %"), later("The percentage solved"), fixed(1)),
    "mean_loss_cp": _Measure(later("Mean loss (cp)"), later("The mean loss"), fixed(0)),
    "mean_nodes": _Measure(later("Nodes per move"), later("The mean of nodes per move"), count),
    "mean_time_ms": _Measure(later("Time per move (ms)"), later("The mean of milliseconds per move"), significant),
    "mean_memory_kb": _Measure(later("Memory (kB)"), later("The mean memory in kB"), significant),
}


class SweepExhibit:
    def __init__(self, study: Study, curves: Curves, id: str) -> None:
        self._study, self._curves, self._id, self.key = study, curves, id, curves.key
        self._scale = sweeps.scale_of(study, curves.names)
        self.measures = sweeps.measures_of(study, curves.names, self._scale)

    def table(self) -> Table:
        study, curves = self._study, self._curves
        rows = []
        for line, names in curves.lines.items():
            for value, name in names.items():
                row: dict[str, Any] = {"entrant": name, "line": line, "value": without_folders(value)}
                row["games"] = study.games_played[name]
                row |= {key: found[name] for key, found in self.measures.items()}
                row["mean_depth"] = study.fairest.column(name, "depth").mean()
                rows.append(row | {"label": name + mark(study, name)})
        data = frame(rows)
        columns = [Column("label", tr("Entrant")), Column("value", tr("Value"), str)]
        columns += [Column("games", tr("Games"), count)] if self._scale else []
        columns += [
            Column(key, tr(own.title), own.format, interval=True)
            for key, own in _MEASURES.items()
            if key in self.measures
        ]
        columns += [Column("mean_depth", tr("Depth"), fixed(1))] if data["mean_depth"].notna().any() else []
        notes = [self._scale_note(), tr("Costs are means."), source_note(study.fairest)]
        note = sentences(*notes, mark_note(study), mcts_note(study))
        worded = {"value": list(map(spoken().number, data["value"]))} if curves.numeric else {}
        title = tr("Results by {key}", key=name_of(self.key))
        return Table(self._id, title, self._reading(data), data, columns, note, worded=worded)

    def chart(self) -> Chart:
        """The panels share the values' axis, so that a value's strength stands above its cost."""
        curves, lines = self._curves, list(self._curves.lines.items())[:_MOST_LINES]
        heights = [2.3 if at == 0 else 1.7 for at in range(len(self.measures))]
        figure, panels = new_figure(len(heights), 1, 0.5 + sum(heights), sharex=True, height_ratios=heights)
        places = _places(curves, panels[-1])
        span, handles = list(places.values() if curves.numeric else panels[-1].get_xlim()), {}
        for axes, (key, found) in zip(panels, self.measures.items(), strict=True):
            for at, (line, names) in enumerate(lines):
                # Lines are set a little apart, so that no interval hides another.
                aside = min(0.012, 0.05 / len(lines)) * (at - (len(lines) - 1) / 2)
                across = _shifted(axes, [places[value] for value in names], span, aside)
                label = line + mark(self._study, next(iter(names.values())))
                handles[label] = errorbar(axes, across, [found[name] for name in names.values()], _style(at))
            axes.set_ylabel(tr(_MEASURES[key].title))
            if key == "elo":
                axes.axhline(0, color=GREY, linewidth=0.9)
                relative = tr("Relative to {reference}", reference=reference_of(self._scale.values()))
                axes.set_title(plain(relative), fontsize=9, loc="left", color=GREY)
            elif key != "solved_percent":
                _cost_scale(axes, list(found.values()))
        panels[-1].set_xlabel(plain(name_of(self.key)))
        figure.align_ylabels()
        if len(lines) > 1:
            legend_below(figure, handles)
        title = tr("Cost against {key}", key=name_of(self.key))
        if self.measures.keys() - {"mean_nodes", "mean_time_ms", "mean_memory_kb"}:
            title = tr("Strength and cost against {key}", key=name_of(self.key))
        reading = sentences(self._scale_note(), tr("Bars are 95% intervals."), cut_note(len(lines), len(curves.lines)))
        return Chart(f"{self._id}_plot", title, sentences(reading, mark_note(self._study)), figure)

    def _scale_note(self) -> str:
        if not self._scale:
            return ""
        ratings = [self._scale[name] for name in self._curves.names if name in self._scale]
        return sentences(
            tr("Elo is relative to {reference}.", reference=reference_of(self._scale.values())),
            rating_note(ratings),
            tr("An entrant that no games connect to those has no Elo.")
            if len(ratings) < len(self._curves.names)
            else None,
        )

    def _reading(self, data: pd.DataFrame) -> str:
        key = next(iter(self.measures))
        reading = extremes(data, key, tr(_MEASURES[key].noun), _MEASURES[key].format)
        if bounds := {name: own for name, own in self.measures[key].items() if own.is_bound}:
            rest = extremes(data, key, tr("The others' Elo"), fixed(0)) if data[key].notna().any() else ""
            reading = ""
            for message, won in ((_WON_ALL, True), (_LOST_ALL, False)):
                if names := listed([name for name, own in bounds.items() if math.isinf(own.high) == won]):
                    reading = sentences(reading, tr(message, names=names, reference=reference_of(self._scale.values())))
            reading = sentences(reading, rest)
        if key == "elo" and len(data) > 2:
            luck = tr("The best of several values tends to have been lucky, so its true Elo is likely to be lower.")
            reading = sentences(reading, luck)
        return reading


def exhibits_of(study: Study) -> list[SweepExhibit]:
    """For each key whose entrants have any data."""
    found: dict[str, SweepExhibit] = {}
    for at, curves in enumerate(sweeps.find_curves(study.entrants), 1):
        # An id names files, which may ignore case.
        id = "_".join(["sweep", *re.findall("[a-z0-9]+", curves.key.lower()[:60])])
        if id in found:
            id += f"_{at}"
        found[id] = SweepExhibit(study, curves, id)
    return [exhibit for exhibit in found.values() if exhibit.measures]


def _style(at: int) -> dict[str, Any]:
    """When the colours come round again, each has the next one's marker and dash."""
    colour = series(at)["color"]
    return series(at + at // SERIES_A_PANEL) | {"color": colour, "markerfacecolor": "white" if at % 2 else colour}


def _places(curves: Curves, axes: Axes) -> dict[str, float]:
    """Set up the values' axis, and return where each stands on it."""
    if not curves.numeric:
        texts = map(without_folders, curves.values)
        labels = [text if len(text) <= _LONGEST_TICK else f"…{text[1 - _LONGEST_TICK :]}" for text in texts]
        crowded = len(labels) * (max(map(len, labels)) + 2) > _LETTERS_ACROSS
        slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        axes.set_xticks(range(len(labels)), list(map(plain, labels)), **slant)
        axes.set_xlim(-0.5, len(labels) - 0.5)
        return {text: at for at, text in enumerate(curves.values)}
    numbers = np.array(list(curves.values.values()), dtype=float)
    spaced = numbers
    if len(numbers) > 2 and numbers[0] > 0 and numbers[-1] >= 4 * numbers[0]:
        # Values that were chosen by doubling are spread more evenly by their logarithms.
        spaced = min(numbers, np.log(numbers), key=lambda own: np.diff(own).max() / np.ptp(own))
    if spaced is not numbers:
        axes.set_xscale("log")
        short_ticks(axes.xaxis)
    labels = [spoken().number(f"{value:,}") for value in curves.values.values()]
    if all(np.diff(spaced) * _LETTERS_ACROSS >= np.ptp(spaced) * (max(map(len, labels)) + 2)):
        axes.set_xticks(numbers, labels)
        axes.xaxis.set_minor_locator(NullLocator())
    return curves.values


def _shifted(axes: Axes, places: list[float], span: list[float], share: float) -> Any:
    """By a share of the width of `span`, on a log scale too; by less where that could pass for another value."""
    scale = axes.xaxis.get_transform()
    gaps = np.diff(scale.transform(span))
    return scale.inverted().transform(scale.transform(places) + share * min([gaps.sum(), *(8 * gaps)]))


def _cost_scale(axes: Axes, found: list[Estimate]) -> None:
    """From zero, so that costs which hardly differ look it; but logarithmic where they differ severalfold."""
    means = np.array([own.value for own in found])
    if 0 < 4 * np.nanmin(means) < np.nanmax(means):
        log_scale(axes, "y")
    else:
        axes.set_ylim(0, 1.1 * np.nanmax(found) or 1)
        short_ticks(axes.yaxis)


def tables(study: Study) -> list[Table]:
    return [exhibit.table() for exhibit in exhibits_of(study)]


def charts(study: Study) -> list[Chart]:
    return [exhibit.chart() for exhibit in exhibits_of(study)]


PLOT = Plot(charts, Scope.EACH_RUN, needs="a sweep")
TOPIC = Topic("sweeps", later("Sweeps"), [Tables(tables, Scope.EACH_RUN, in_terminal=one_run), PLOT], leads=always)
