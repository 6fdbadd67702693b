"""What a variant saves against its base: on the same positions, and in matches."""

from typing import Any

from harness.figures.chart import Chart
from harness.figures.style import GREY, SERIES_A_PANEL, legend_below, log_scale, new_figure, series
from harness.languages import later, sentences, tr
from harness.languages.limits import limit_in_words
from harness.report.analysis import killers, savings
from harness.report.analysis.comparisons import Comparison, fixed_depth
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.searches import COSTS, SIGNIFICANCE
from harness.report.analysis.study import Study
from harness.report.exhibits.changes import STEEP_RISE, change_cells, change_column
from harness.report.exhibits.chart_parts import MOST_ROWS, SAVING_AXES, cut_note, dot_plot, errorbar
from harness.report.exhibits.comparison_tables import change_reading, comparison_row, comparison_table
from harness.report.exhibits.numbers import count, p_value, significant
from harness.report.exhibits.page import Advised
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Scope, Tables, Text, Topic, always, one_run, says
from harness.report.exhibits.wording import COST_NAMES, mark_note, per_move, side_labels, source_note, unit_note
from harness.stats.estimates import Estimate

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
    "Between runs, the means in matches also differ by the opponents and openings of each. So they describe the "
    "games, and only the same test positions show a saving."
)
_FACTOR_AXES = {"nodes": later("Factor in nodes"), "time_ms": later("Factor in time")}


def like_for_like(study: Study) -> Table | None:
    searches, rows = study.positions, []
    for comparison in savings.measured(study, searches):
        both = searches.side_by_side(*comparison.names, *COSTS)
        cells: dict[str, Any] = {"positions": len(both)}
        for cost in COSTS:
            paired = searches.paired(*comparison.names, cost)
            cells[f"base_total_{cost}"] = both[cost].sum(min_count=1)
            cells[f"variant_total_{cost}"] = both[f"{cost}_variant"].sum(min_count=1)
            cells |= change_cells(cost, paired.totals) | {f"{cost}_ratio": paired.ratio}
        rows.append(comparison_row(study, comparison, cells))
    if not rows:
        return None
    data = frame(rows)
    columns = [Column("positions", tr("Positions"), count)]
    for cost, name in COST_NAMES.items():
        columns.append(change_column(data, cost, tr(name)))
        columns.append(Column(f"{cost}_ratio", tr("Mean ratio"), significant, tr(name), interval=True))
    note = tr(
        "A saving, or a factor, compares the variant's total over the positions with the base's. The mean ratio is the "
        "geometric mean of variant / base, which weighs every position alike."
    )
    note = sentences(note, unit_note(study, study.positions), mark_note(study))
    return comparison_table("like_for_like", tr("Like for like"), change_reading(data, "nodes"), data, columns, note)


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
            cells |= change_cells(cost, savings.ratio_of(searches, comparison, cost))
        rows.append(comparison_row(study, comparison, cells))
    data = frame(rows)
    switched_on = all(own.switches_on for own in comparisons)
    without, with_ = (tr("Without"), tr("With")) if switched_on else (tr("Base"), tr("Variant"))
    columns = [Column("base_moves", without, count, tr("Moves")), Column("variant_moves", with_, count, tr("Moves"))]
    for cost, group, form in per_move():
        columns.append(Column(f"base_mean_{cost}", without, form, group))
        columns.append(Column(f"variant_mean_{cost}", with_, form, group))
        columns.append(change_column(data, cost, group))
    note = tr(
        "{n:,} games. Each entrant met different positions, so these means mix the effect of the variant with that "
        "of the positions.",
        n=len(study.run.games),
    )
    note = sentences(note, unit_note(study, study.matches), mark_note(study))
    return comparison_table(
        "match_savings", tr("Mean cost per move in matches"), change_reading(data, "nodes"), data, columns, note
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
        "Comparisons whose difference in nodes has p below {level}: {n:,} of {total:,}.",
        n=(data["nodes_p"] < SIGNIFICANCE).sum(),
        total=len(data),
        level=SIGNIFICANCE,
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
    steep = any(savings.saving_of(searches, c, cost).value < STEEP_RISE for c in comparisons for cost in COSTS)

    def shown_for(some: list[Comparison], cost: str) -> list[Estimate]:
        ratios = [savings.ratio_of(searches, c, cost).estimate() for c in some]
        return ratios if steep else [own.saving() for own in ratios]

    reading = sentences(
        source_note(searches), tr("Bars are 95% intervals; one that crosses the grey line shows no clear change.")
    )
    if 0 in depths or len(lines) > SERIES_A_PANEL or len(lines) == len(comparisons):
        shown = comparisons[:MOST_ROWS]
        labels = [_phrases(study, c, f" ({limit_in_words(c.variant)})") for c in shown]
        titles = _FACTOR_AXES if steep else SAVING_AXES
        figure, panels = dot_plot(labels, {tr(titles[cost]): shown_for(shown, cost) for cost in COSTS})
        for axes in panels:
            axes.axvline(int(steep), color=GREY, linewidth=0.9)
            if steep:
                log_scale(axes, "x")
        return Chart(
            "saving_by_depth",
            tr("The change in cost"),
            sentences(reading, cut_note(len(shown), len(comparisons))),
            figure,
        )
    figure, panels = new_figure(1, 2, 3.4, sharey=True)
    handles = {}
    for axes, cost in zip(panels, COSTS, strict=True):
        for at, line in enumerate(lines):
            places = [c.variant["depth"] + 0.05 * (at - (len(lines) - 1) / 2) for c in line]
            handles[" ".join(_phrases(study, line[0]))] = errorbar(axes, places, shown_for(line, cost), series(at))
        axes.axhline(int(steep), color=GREY, linewidth=0.9)
        axes.set(xticks=sorted(depths), xlabel=tr("Depth (plies)"))
        axes.set_title(tr(COST_NAMES[cost]), fontsize=10)
    panels[0].set_ylabel(tr("Factor") if steep else tr("Saving (%)"))
    if steep:
        log_scale(panels[0], "y")
    legend_below(figure, handles)
    return Chart("saving_by_depth", tr("The change in cost by depth"), reading, figure)


def _phrases(study: Study, comparison: Comparison, ending: str = "") -> list[str]:
    base, variant = side_labels(study, comparison)
    return [variant, tr("against {base}", base=base) + ending]


def _no_comparisons_between_runs(study: JointStudy) -> str | None:
    if study.comparisons:
        return None
    return Advised(
        "", tr("No two entrants have the same name, or differ in exactly one option. Use --baseline to get savings.")
    )


def _on_positions(study: Study) -> bool:
    return bool(savings.measured(study, study.positions))


def _in_matches(study: Study) -> bool:
    return bool(savings.measured(study, study.matches))


def _killers_in_games(study: Study) -> bool:
    return killers.keep_the_move(study) and _in_matches(study)


def _has_savings(study: Study) -> bool:
    return _on_positions(study) or _in_matches(study)


def _is_the_main_saving(study: Study) -> bool:
    """In a run, a ladder or the table of move orders says the same and more."""
    return not one_run(study) or not (savings.rungs(study) or killers.by_order(study))


PLOT = Plot(saving_by_depth, needs="a baseline, or entrants that differ in one option")
TOPIC = Topic(
    "savings",
    later("Changes in cost"),
    [
        Text(_no_comparisons_between_runs, Scope.COMPARE_ONLY, in_terminal=always),
        Tables(like_for_like, in_terminal=_is_the_main_saving),
        PLOT,
        Tables(match_savings, in_terminal=lambda study: one_run(study) or not _on_positions(study)),
        Text(says(_MATCHES_NOTE), Scope.COMPARE_ONLY, when=_in_matches),
        Text(says(_TIMES_NOTE), Scope.COMPARE_ONLY, when=_has_savings, in_terminal=always),
        Tables(paired_tests),
        Text(says(KILLER_NOTE), Scope.REPORT_ONLY, when=_killers_in_games),
    ],
)
