"""Charts of what the chosen moves lose, against what they cost."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.languages import sentences, tr
from harness.report.analysis.design import Described, fixed_depth
from harness.report.analysis.losses import losses_of
from harness.report.analysis.searches import COSTS, Searches
from harness.report.analysis.study import Study
from harness.report.exhibits.chart_parts import MOST_ROWS, by_family, cost_axis, cut_note, dot_plot, errorbar
from harness.report.exhibits.style import SERIES_A_PANEL, Chart, legend_below, log_scale, new_figure, series
from harness.report.exhibits.wording import mark
from harness.stats.estimates import Estimate


def loss_by_cost(study: Study, searches: Searches) -> Chart:
    losses = {name: losses_of(searches, name).mean for name in study.names if searches.count(name)}
    families = by_family([study.by_name[name] for name in losses])
    costs = [cost for cost in COSTS if searches.rows[cost].gt(0).any()]
    if costs and len(families) <= SERIES_A_PANEL:
        figure = _lines(study, searches, families, losses, costs)
        reading = tr("Down and to the left is better. A line joins one entrant's limits, and bars are 95% intervals.")
        reading = sentences(reading, tr("Numbers are depths.") * any(map(fixed_depth, study.entrants)))
    else:
        names = sorted(losses, key=lambda name: losses[name].value)[:MOST_ROWS]
        means = {cost_axis(cost): [searches.mean(name, cost) for name in names] for cost in costs}
        labels = [[name + mark(study, name)] for name in names]
        figure, panels = dot_plot(labels, {tr("Mean loss (centipawns)"): [losses[name] for name in names], **means})
        for axes in panels[1:]:
            log_scale(axes, "x")
        reading = sentences(tr("Least loss first, with 95% intervals."), cut_note(len(names), len(losses)))
    return Chart("loss_by_cost", tr("Loss against cost"), reading, figure)


def _lines(
    study: Study,
    searches: Searches,
    families: Mapping[str, list[Described]],
    losses: Mapping[str, Estimate],
    costs: list[str],
) -> Figure:
    figure, panels = new_figure(1, len(costs), 3.7, sharey=True)
    handles = {}
    for axes, cost in zip(panels, costs, strict=True):
        for at, (family, members) in enumerate(families.items()):
            means = {own["entrant"]: searches.column(own["entrant"], cost).mean() for own in members}
            points = sorted((mean, name) for name, mean in means.items() if mean > 0)
            if points:
                line = errorbar(axes, [x for x, _ in points], [losses[name] for _, name in points], series(at))
                handles[family + mark(study, members[0]["entrant"])] = line
            for x, name in points:
                _label(axes, fixed_depth(study.by_name[name]), x, losses[name].value, series(at)["color"])
        axes.set_xlabel(cost_axis(cost))
        log_scale(axes, "x")
    panels[0].set_ylabel(tr("Mean loss (centipawns)"))
    panels[0].set_ylim(bottom=0)
    legend_below(figure, handles)
    return figure


def _label(axes: Axes, depth: int | None, x: float, y: float, colour: str) -> None:
    if depth:
        axes.annotate(str(depth), (x, y), (4, 4), textcoords="offset points", fontsize=8, color=colour)
