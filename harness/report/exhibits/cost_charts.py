"""Charts of what searches cost. Each is `None` when the run has no data for it."""

import math
from collections import defaultdict

from harness.languages import later, sentences, tr
from harness.report.analysis import costs
from harness.report.analysis.design import fixed_depth
from harness.report.analysis.searches import COSTS, Unit
from harness.report.analysis.study import Study
from harness.report.exhibits.chart_parts import MOST_ROWS, by_family, chunks, cost_axis, cut_note, dot_plot, errorbar
from harness.report.exhibits.style import (
    SERIES_A_PANEL,
    Chart,
    legend_below,
    legend_beside,
    log_scale,
    new_figure,
    series,
)
from harness.report.exhibits.wording import limit_in_words, mark, source_note

_SOURCE = {Unit.MOVES: later("In matches"), Unit.POSITIONS: later("On the same positions")}
_BY_DEPTH = {"nodes": ("nodes_by_depth", later("Nodes by depth")), "time_ms": ("time_by_depth", later("Time by depth"))}
_MOST_PANELS = 12


def cost_by_depth(study: Study, cost: str) -> Chart | None:
    sources = [searches for searches in (study.matches, study.positions) if searches.rows[cost].gt(0).any()]
    families = by_family(sorted(filter(fixed_depth, study.entrants), key=lambda entrant: entrant["depth"]))
    if not sources or not families:
        return None
    depths = sorted({entrant["depth"] for members in families.values() for entrant in members})
    rows = chunks(list(families))[: _MOST_PANELS // 2]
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
    id, title = _BY_DEPTH[cost]
    return Chart(id, tr(title), sentences(reading, cut_note(sum(map(len, rows)), len(families))), figure)


def cost_by_entrant(study: Study) -> Chart | None:
    searches = study.fairest
    names = [name for name in study.names if searches.count(name)]
    if not names:
        return None
    shown = names[:MOST_ROWS]
    means = {cost_axis(cost): [searches.mean(name, cost) for name in shown] for cost in COSTS}
    figure, panels = dot_plot([[name + mark(study, name)] for name in shown], means)
    for axes in panels:
        log_scale(axes, "x")
    reading = sentences(source_note(searches), tr("Log scales, with 95% intervals."), cut_note(len(shown), len(names)))
    return Chart("cost_by_entrant", tr("Cost by entrant"), reading, figure)


def nodes_by_ply(study: Study) -> Chart | None:
    searches = study.matches
    by_limit = defaultdict(list)
    for entrant in study.entrants:
        if not entrant["nodes"] and searches.column(entrant["entrant"], "nodes").gt(0).any():
            by_limit[limit_in_words(entrant)].append(entrant)
    if not by_limit:
        return None
    groups = [(limit, chunk) for limit, members in by_limit.items() for chunk in chunks(members)]
    shown, families = groups[:_MOST_PANELS], list(by_family([e for members in by_limit.values() for e in members]))
    one_legend = len(families) <= SERIES_A_PANEL
    columns = 2 if one_legend and len(shown) > 1 else 1
    rows = math.ceil(len(shown) / columns)
    figure, panels = new_figure(rows, columns, 0.6 + 2.2 * rows if rows > 1 else 3.4, sharex=True)
    handles = {}
    for axes, (limit, members) in zip(panels, shown, strict=False):
        for at, entrant in enumerate(members):
            medians = costs.median_nodes_by_ply(searches, entrant["entrant"])
            style = series(families.index(entrant["family"]) if one_legend else at)
            line = axes.plot(medians.index, medians, **style | {"markersize": style["markersize"] - 1.5})[0]
            handles[entrant["family"] + mark(study, entrant["entrant"])] = line
        axes.set_title(limit.capitalize() if fixed_depth(members[0]) else limit, fontsize=10)
        log_scale(axes, "y")
        if not one_legend:
            legend_beside(axes, handles)
            handles = {}
    for axes in panels[len(shown) :]:
        axes.set_visible(False)
    for axes in panels[len(shown) - columns : len(shown)]:
        axes.set_xlabel(tr("Plies after the opening"))
        axes.tick_params(labelbottom=True)
    figure.supylabel(tr("Median nodes per move"), fontsize=10)
    if one_legend:
        legend_below(figure, handles)
    reading = tr(
        "Medians over steps of {n} plies. Late points rest on the few games that last so long.", n=costs.PLY_STEP
    )
    return Chart("nodes_by_ply", tr("Nodes by ply"), sentences(reading, cut_note(len(shown), len(groups))), figure)
