"""Charts of what options save. Each is `None` when the run has no data for it."""

from harness.languages import later, sentences, tr
from harness.report.analysis import savings
from harness.report.analysis.design import Comparison, fixed_depth
from harness.report.analysis.searches import COSTS
from harness.report.analysis.study import Study
from harness.report.exhibits.chart_parts import MOST_ROWS, cost_axis, cut_note, dot_plot, errorbar
from harness.report.exhibits.style import (
    COLOURS,
    GREY,
    SERIES_A_PANEL,
    Chart,
    legend_below,
    log_scale,
    new_figure,
    series,
)
from harness.report.exhibits.wording import COST_NAMES, limit_in_words, limit_of, side_labels, source_note, step_label

SAVING_AXES = {"nodes": later("Saving in nodes (%)"), "time_ms": later("Saving in time (%)")}


def label(study: Study, comparison: Comparison) -> str:
    return " ".join(_phrases(study, comparison))


def _phrases(study: Study, comparison: Comparison, ending: str = "") -> list[str]:
    base, variant = side_labels(study, comparison)
    return [variant, tr("against {base}", base=base) + ending]


def saving_by_depth(study: Study) -> Chart | None:
    """Lines over depth where a few comparisons span several depths, and else one row for each."""
    searches = study.fairest
    comparisons = savings.measured(study, searches)
    if not comparisons:
        return None
    lines = savings.across_limits(study, comparisons)
    depths = {fixed_depth(comparison.variant) or 0 for comparison in comparisons}
    reading = sentences(
        source_note(searches), tr("Bars are 95% intervals; one that crosses zero shows no clear saving.")
    )
    if 0 in depths or len(lines) > SERIES_A_PANEL or len(lines) == len(comparisons):
        shown = comparisons[:MOST_ROWS]
        labels = [_phrases(study, c, f" ({limit_in_words(c.variant)})") for c in shown]
        found = {tr(SAVING_AXES[cost]): [savings.saving_of(searches, c, cost) for c in shown] for cost in COSTS}
        figure, panels = dot_plot(labels, found)
        for axes in panels:
            axes.axvline(0, color=GREY, linewidth=0.9)
        return Chart(
            "saving_by_depth", tr("Savings"), sentences(reading, cut_note(len(shown), len(comparisons))), figure
        )
    figure, panels = new_figure(1, 2, 3.4, sharey=True)
    handles = {}
    for axes, cost in zip(panels, COSTS, strict=True):
        for at, line in enumerate(lines):
            places = [c.variant["depth"] + 0.05 * (at - (len(lines) - 1) / 2) for c in line]
            handles[label(study, line[0])] = errorbar(
                axes, places, [savings.saving_of(searches, c, cost) for c in line], series(at)
            )
        axes.axhline(0, color=GREY, linewidth=0.9)
        axes.set(xticks=sorted(depths), xlabel=tr("Depth (plies)"))
        axes.set_title(tr(COST_NAMES[cost]), fontsize=10)
    panels[0].set_ylabel(tr("Saving (%)"))
    legend_below(figure, handles)
    return Chart("saving_by_depth", tr("Saving by depth"), reading, figure)


def ladder(study: Study) -> Chart | None:
    rungs = savings.rungs(study)[:MOST_ROWS]
    if not rungs:
        return None
    depths = sorted({rung.foot["depth"] for rung in rungs})
    labels = [[step_label(rung) + f" ({limit_of(rung.foot)})" * (len(depths) > 1)] for rung in rungs]
    means = {cost_axis(cost): [rung.gains[cost].mean for rung in rungs] for cost in COSTS}
    figure, panels = dot_plot(labels, means)
    for axes, found in zip(panels, means.values(), strict=True):
        for foot in dict.fromkeys(rung.foot["entrant"] for rung in rungs):
            places = [at for at, rung in enumerate(rungs) if rung.foot["entrant"] == foot]
            axes.plot([found[at].value for at in places], places, color=COLOURS[0], linewidth=0.8)
        log_scale(axes, "x")
    reading = sentences(tr("Each step keeps all those above it."), tr("Log scales, with 95% intervals."))
    return Chart("ladder_steps", tr("The ladder, step by step"), reading, figure)
