"""What a variant saves against its base: on the same positions, and in matches."""

from typing import Any

import pandas as pd

from harness.figures.chart import Chart
from harness.figures.style import GREY, SERIES_A_PANEL, legend_below, new_figure, series
from harness.languages import later, sentences, tr
from harness.languages.limits import limit_in_words
from harness.report.analysis import killers, savings
from harness.report.analysis.comparisons import Comparison, fixed_depth, limits
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.searches import COSTS
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits.chart_parts import MOST_ROWS, SAVING_AXES, cut_note, dot_plot, errorbar
from harness.report.exhibits.comparison_tables import comparison_row, comparison_table
from harness.report.exhibits.numbers import count, fixed, p_value, significant
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Scope, Tables, Text, Topic, always, one_run, says
from harness.report.exhibits.wording import COST_NAMES, mark_note, per_move, side_labels, source_note, unit_note
from harness.store.config_changes import has_judge

KILLER_NOTE = later(
    "At equal depth, killers change the cost of a search and never its move: they only reorder moves below the "
    "root, so the value is the same. Two entrants that differ in killers alone are equally strong, and a gap "
    "between their results comes from their opponents and openings."
)
_TIMES_NOTE = later(
    "Runs are timed at different moments, so a saving in time between two of them includes any change in the "
    "machine's speed or load, which no interval covers. Node counts at a fixed depth have no such error."
)
_MATCHES_NOTE = later(
    "Between runs, the means in matches also differ by the opponents and openings of each. Read them as a "
    "description of the games, and cite the like-for-like table for a saving."
)
_SIGNIFICANCE = 0.05


def like_for_like(study: Study) -> Table | None:
    searches, rows = study.positions, []
    for comparison in savings.measured(study, searches):
        both = searches.side_by_side(*comparison.names, *COSTS)
        cells: dict[str, Any] = {"positions": len(both)}
        for cost in COSTS:
            paired = searches.paired(*comparison.names, cost)
            cells[f"base_total_{cost}"] = both[cost].sum(min_count=1)
            cells[f"variant_total_{cost}"] = both[f"{cost}_variant"].sum(min_count=1)
            cells |= {f"{cost}_saving_percent": paired.saving, f"{cost}_ratio": paired.ratio}
        rows.append(comparison_row(study, comparison, cells))
    if not rows:
        return None
    data = frame(rows)
    columns = [Column("positions", tr("Positions"), count)]
    for cost, name in COST_NAMES.items():
        columns.append(Column(f"{cost}_saving_percent", tr("Saving %"), fixed(1), tr(name), interval=True))
        columns.append(Column(f"{cost}_ratio", tr("Ratio"), significant, tr(name), interval=True))
    note = tr(
        "The saving is in the total over the same positions; the ratio is the geometric mean of variant / base, which "
        "weighs every position alike."
    )
    note = sentences(note, unit_note(study.positions), mark_note(study))
    return comparison_table("like_for_like", tr("Like for like"), _reading(data), data, columns, note)


def match_savings(study: Study) -> Table | None:
    """The thesis's table: depth down, and the mean cost per move without and with the option across."""
    searches, rows = study.matches, []
    if not (comparisons := savings.measured(study, searches)):
        return None
    for comparison in comparisons:
        base, variant = comparison.names
        cells: dict[str, Any] = {"base_moves": searches.count(base), "variant_moves": searches.count(variant)}
        for cost in COSTS:
            cells[f"base_mean_{cost}"] = searches.mean(base, cost).value
            cells[f"variant_mean_{cost}"] = searches.mean(variant, cost).value
            cells[f"{cost}_saving_percent"] = savings.saving_of(searches, comparison, cost)
        rows.append(comparison_row(study, comparison, cells))
    data = frame(rows)
    switched_on = all(own.switches_on for own in comparisons)
    without, with_ = (tr("Without"), tr("With")) if switched_on else (tr("Base"), tr("Variant"))
    columns = [Column("base_moves", without, count, tr("Moves")), Column("variant_moves", with_, count, tr("Moves"))]
    for cost, group, form in per_move():
        columns.append(Column(f"base_mean_{cost}", without, form, group))
        columns.append(Column(f"variant_mean_{cost}", with_, form, group))
        columns.append(Column(f"{cost}_saving_percent", tr("Saving %"), fixed(1), group, interval=True))
    note = tr(
        "{n:,} games. Each entrant met different positions, so these means mix the algorithm's effect with the "
        "positions'.",
        n=len(study.run.games),
    )
    note = sentences(note, unit_note(study.matches), mark_note(study))
    return comparison_table("match_savings", tr("Mean cost per move in matches"), _reading(data), data, columns, note)


def _reading(data: pd.DataFrame) -> str:
    rows = data.assign(limit=[own.shown for own in data["limit"]])
    rows = rows.dropna(subset="nodes_saving_percent").sort_values("nodes_saving_percent")
    if rows.empty:
        return tr("No node counts can be compared.")
    key = "limit" if rows["variant_label"].nunique() == 1 and rows["limit"].is_unique else "variant"

    def saving(at: int) -> str:
        where = tr("depth {n}", n=rows[key].iloc[at]) if key == "limit" and rows["depth"].notna().all() else None
        return f"{fixed(1)(rows['nodes_saving_percent'].iloc[at])}% ({where or rows[key].iloc[at]})"

    low, high = data["nodes_saving_percent_low"], data["nodes_saving_percent_high"]
    verdict = tr("the sample is too small for intervals")
    if low.count():
        verdict = tr("{n} of {total} intervals exclude zero", n=((low > 0) | (high < 0)).sum(), total=low.count())
    if len(rows) == 1:
        return tr("The saving in nodes is {value}; {verdict}.", value=saving(0), verdict=verdict)
    return tr(
        "The saving in nodes runs from {low} to {high}; {verdict}.", low=saving(0), high=saving(-1), verdict=verdict
    )


def paired_tests(study: Study) -> Table | None:
    searches, rows = study.positions, []
    for comparison in savings.measured(study, searches):
        both = searches.side_by_side(*comparison.names, "move", "score")
        gaps = (both["score"] - both["score_variant"]).dropna()
        cells: dict[str, Any] = {"positions": len(both), "same_move": (both["move"] == both["move_variant"]).sum()}
        cells["same_score"] = (gaps == 0).sum() if len(gaps) else None
        for cost in COSTS:
            paired = searches.paired(*comparison.names, cost)
            cells |= {f"{cost}_fewer": paired.less, f"{cost}_more": paired.more, f"{cost}_p": paired.p_value()}
        rows.append(comparison_row(study, comparison, cells))
    if not rows:
        return None
    data = frame(rows)
    columns = [Column("positions", tr("Positions"), count), Column("same_move", tr("Same move"), count)]
    columns.append(Column("same_score", tr("Same score"), count))
    for cost, name in COST_NAMES.items():
        columns.append(Column(f"{cost}_fewer", tr("Less"), count, tr(name)))
        columns += [Column(f"{cost}_more", tr("More"), count, tr(name)), Column(f"{cost}_p", "p", p_value, tr(name))]
    reading = tr(
        "In {n} of {total} comparisons the difference in nodes has p below {level}.",
        n=(data["nodes_p"] < _SIGNIFICANCE).sum(),
        total=len(data),
        level=_SIGNIFICANCE,
    )
    note = tr(
        "Less and More count the positions on which the variant cost less or more than the base. p is from Wilcoxon's "
        "two-sided signed-rank test on log ratios, averaged first within each unit of the intervals. It is "
        "not adjusted for the number of comparisons."
    )
    return comparison_table("paired_tests", tr("Paired tests"), reading, data, columns, note)


def saving_by_depth(study: Study) -> Chart | None:
    """What each option saves: lines over depth where a few comparisons span several, and else a row for each."""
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
            handles[" ".join(_phrases(study, line[0]))] = errorbar(
                axes, places, [savings.saving_of(searches, c, cost) for c in line], series(at)
            )
        axes.axhline(0, color=GREY, linewidth=0.9)
        axes.set(xticks=sorted(depths), xlabel=tr("Depth (plies)"))
        axes.set_title(tr(COST_NAMES[cost]), fontsize=10)
    panels[0].set_ylabel(tr("Saving (%)"))
    legend_below(figure, handles)
    return Chart("saving_by_depth", tr("Saving by depth"), reading, figure)


def _phrases(study: Study, comparison: Comparison, ending: str = "") -> list[str]:
    base, variant = side_labels(study, comparison)
    return [variant, tr("against {base}", base=base) + ending]


def _no_comparisons_in_a_run(study: RunStudy) -> str | None:
    """It is said only where the run seems to be meant for savings."""
    share_a_limit = len({limits(entrant) for entrant in study.entrants}) < len(study.names)
    if study.comparisons or not share_a_limit or len(study.run.games) or has_judge(study.run.manifest):
        return None
    return tr("No two entrants differ in exactly one option. Name a baseline in the config to get savings.")


def _no_comparisons_between_runs(study: JointStudy) -> str | None:
    if study.comparisons:
        return None
    return tr("No two entrants have the same name, or differ in exactly one option. Use --baseline to get savings.")


def _on_positions(study: Study) -> bool:
    return bool(savings.measured(study, study.positions))


def _in_matches(study: Study) -> bool:
    return bool(savings.measured(study, study.matches))


def _has_savings(study: Study) -> bool:
    return _on_positions(study) or _in_matches(study)


def _is_the_main_saving(study: Study) -> bool:
    """In a run, a ladder or the table of move orders says the same and more."""
    return not one_run(study) or not (savings.rungs(study) or killers.by_order(study))


PLOT = Plot(saving_by_depth, needs="a baseline, or entrants that differ in one option")
TOPIC = Topic(
    "savings",
    later("Savings"),
    [
        Text(_no_comparisons_in_a_run, Scope.REPORT_ONLY),
        Text(_no_comparisons_between_runs, Scope.COMPARE_ONLY, in_terminal=always),
        Tables(like_for_like, in_terminal=_is_the_main_saving),
        PLOT,
        Tables(match_savings, in_terminal=lambda study: one_run(study) or not _on_positions(study)),
        Text(says(_MATCHES_NOTE), Scope.COMPARE_ONLY, when=_in_matches),
        Text(says(_TIMES_NOTE), Scope.COMPARE_ONLY, when=_has_savings, in_terminal=always),
        Tables(paired_tests),
        Text(says(KILLER_NOTE), Scope.REPORT_ONLY, when=killers.keep_the_move, in_terminal=always),
    ],
)
