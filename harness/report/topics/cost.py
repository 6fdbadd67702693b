"""What each entrant's searches cost."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from harness.figures.chart import Chart
from harness.figures.style import legend_below, legend_beside, log_scale, new_figure, series
from harness.languages import later, phrase, sentences, tr
from harness.report.analysis import costs, savings
from harness.report.analysis.comparisons import fixed_depth
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.searches import COSTS, Searches, Unit
from harness.report.analysis.study import Study
from harness.report.exhibits.chart_parts import MOST_ROWS, by_family, chunks, cost_axis, cut_note, dot_plot, errorbar
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.topic import Plot, Tables, Topic, one_run
from harness.report.exhibits.wording import (
    by_entrant,
    entrant_column,
    extremes,
    mark,
    mark_note,
    mcts_note,
    per_move,
    source_note,
    unit_note,
)

_SOURCES = {"matches": later("matches"), "positions": later("positions")}
_SOURCE = {Unit.MOVES: later("In matches"), Unit.POSITIONS: later("On the same positions")}
_MOST_PANEL_ROWS = 6


def _cost_columns() -> list[Column]:
    columns = [Column("mean_depth", tr("Depth"), fixed(1))]
    for cost, group, form in per_move():
        columns.append(Column(f"mean_{cost}", tr("Mean"), form, group, interval=True))
        columns.append(Column(f"median_{cost}", tr("Median"), form, group))
    return columns


def _cost_cells(searches: Searches, name: str) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for cost in COSTS:
        cells[f"mean_{cost}"] = searches.mean(name, cost)
        cells[f"median_{cost}"] = searches.column(name, cost).median()
    return cells | {"mean_depth": searches.column(name, "depth").mean()}


def summary(study: Study) -> Table | None:
    if not study.has_costs:
        return None
    searches, played = study.primary, study.games_played
    data = by_entrant(study, lambda n: {"games": played[n], "moves": searches.count(n), **_cost_cells(searches, n)})
    reading = extremes(data, "mean_nodes", tr("The mean of nodes per move"), count)
    if searches.has("time_ms") and not searches.has("nodes"):
        reading = extremes(data, "mean_time_ms", tr("The mean time per move, in ms,"), significant)
    note = sentences(
        source_note(searches),
        tr("Depth is the mean in plies.") if data["mean_depth"].count() else "",
        unit_note(study, searches),
        mark_note(study),
        mcts_note(study),
    )
    columns = [entrant_column(), Column("games", tr("Games"), count), Column("moves", tr("Moves"), count)]
    return Table(
        "summary", tr("Cost by entrant"), reading, data, columns + _cost_columns(), note, idle=study.run.games.empty
    )


def position_costs(study: Study) -> Table | None:
    if study.run.positions.empty:
        return None
    grades = costs.grades(study)
    data = by_entrant(study, lambda name: grades[name]._asdict() | _cost_cells(study.positions, name))
    columns = [entrant_column(), Column("positions", tr("Positions"), count)]
    reading = extremes(data, "mean_nodes", tr("The mean of nodes per position"), count)
    if costs.is_graded(study):
        columns.append(Column("solved", tr("Solved of {n:,}", n=data["graded"].max()), count))
        reading = extremes(data, "solved", tr("The number solved"), count)
    if data["failed"].any():
        columns.append(Column("failed", tr("Failed"), count))
    note = tr("Every search starts from a clean state, and entrants take turns in shuffled order.")
    note = sentences(note, mark_note(study), mcts_note(study))
    return Table(
        "positions_by_entrant", tr("Cost on the test positions"), reading, data, columns + _cost_columns(), note
    )


def time_by_cpu(study: Study) -> Table | None:
    runs = study.by_run.values() if isinstance(study, JointStudy) else [study]
    if not study.fairest or all(len(costs.cpus_used(run)) < 2 for run in runs):
        return None
    data = costs.by_cpu(study)
    data["source"] = pd.Series([phrase(tr, _SOURCES[source]) for source in data["source"]])
    columns = [Column("source", tr("Data")), entrant_column("entrant"), Column("cpu", "CPU")]
    columns += [Column("searches", tr("Moves"), count), Column("mean_nodes", tr("Mean nodes"), count)]
    columns.append(Column("mean_time_ms", tr("Mean time (ms)"), significant))
    reading = tr("The other tables pool the times from these CPUs, and this one parts them.")
    return Table("time_by_cpu", tr("Time by CPU"), reading, data, columns, keys=3)


def nodes_by_depth(study: Study) -> Chart | None:
    """Mean nodes per move by depth, on a log scale."""
    return by_depth(study, "nodes", "nodes_by_depth", tr("Nodes by depth"))


def time_by_depth(study: Study) -> Chart | None:
    """Mean time per move by depth, on a log scale."""
    return by_depth(study, "time_ms", "time_by_depth", tr("Time by depth"))


def by_depth(study: Study, cost: str, id: str, title: str) -> Chart | None:
    sources = [searches for searches in (study.matches, study.positions) if searches.has(cost)]
    families = by_family(sorted(filter(fixed_depth, study.entrants), key=lambda entrant: entrant["depth"]))
    if not sources or not families:
        return None
    depths = sorted({entrant["depth"] for members in families.values() for entrant in members})
    rows = chunks(list(families))[:_MOST_PANEL_ROWS]
    figure, panels = new_figure(len(rows), len(sources), 3.6 if len(rows) == 1 else 3.4 * len(rows), sharey=True)
    for row, shown in enumerate(rows):
        handles = {}
        for column, searches in enumerate(sources):
            axes = panels[row * len(sources) + column]
            for at, family in enumerate(shown):
                means = [searches.mean(entrant["entrant"], cost) for entrant in families[family]]
                label = family + mark(study, families[family][0]["entrant"])
                handles[label] = errorbar(axes, [e["depth"] for e in families[family]], means, series(at))
            axes.set(xticks=depths, xlabel=tr("Depth (plies)"), ylabel="" if column else cost_axis(cost))
            axes.set_title(tr(_SOURCE[searches.unit]), fontsize=10)
        if len(rows) == 1:
            legend_below(figure, handles)
        else:
            legend_beside(axes, handles)
    log_scale(panels[0], "y")
    reading = tr("On this log scale, a constant gap between lines is a constant factor. Bars are 95% intervals.")
    return Chart(id, title, sentences(reading, cut_note(sum(map(len, rows)), len(families))), figure)


def cost_by_entrant(study: Study) -> Chart | None:
    """Mean nodes and time, with a row for each entrant."""
    return by_entrant_chart(study, COSTS, "cost_by_entrant", tr("Cost by entrant"))


def by_entrant_chart(study: Study, costs: Sequence[str], id: str, title: str) -> Chart | None:
    searches = study.fairest
    names, costs = [name for name in study.names if searches.count(name)], list(filter(searches.has, costs))
    if not costs:
        return None
    shown = names[:MOST_ROWS]
    means = {cost_axis(cost): [searches.mean(name, cost) for name in shown] for cost in costs}
    figure, panels = dot_plot([[name + mark(study, name)] for name in shown], means)
    for axes in panels:
        log_scale(axes, "x")
    reading = sentences(source_note(searches), tr("Log scales, with 95% intervals."), cut_note(len(shown), len(names)))
    return Chart(id, title, reading, figure)


def has_depths(study: Study) -> bool:
    return len({fixed_depth(entrant) for entrant in study.entrants} - {None}) > 1


def _only_cost_of_games(study: Study) -> bool:
    return one_run(study) and len(study.run.games) > 0 and not savings.measured(study, study.matches)


def _is_graded_or_saves_nothing(study: Study) -> bool:
    return costs.is_graded(study) or not (savings.rungs(study) or savings.measured(study, study.positions))


NODES_PLOT = Plot(nodes_by_depth, when=has_depths, needs="searches to a fixed depth")
TIME_PLOT = Plot(time_by_depth, when=has_depths, needs="searches to a fixed depth")
ENTRANT_PLOT = Plot(
    cost_by_entrant, when=lambda study: not (has_depths(study) or savings.rungs(study)), needs="searches"
)
TOPIC = Topic(
    "cost",
    later("Cost"),
    [
        Tables(summary, when=lambda study: one_run(study) or len(study.primary) > 0, in_terminal=_only_cost_of_games),
        Tables(position_costs, in_terminal=_is_graded_or_saves_nothing),
        NODES_PLOT,
        TIME_PLOT,
        ENTRANT_PLOT,
        Tables(time_by_cpu),
    ],
)
