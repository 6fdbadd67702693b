"""Tables that compare entrants: the thesis's table, like for like, paired tests and the ablation ladder."""

import math
from typing import Any

import pandas as pd

from harness.languages import phrase, sentences, tr
from harness.report.analysis import savings
from harness.report.analysis.design import Comparison, fixed_depth
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, p_value, significant
from harness.report.exhibits.table import Column, Table, spread
from harness.report.exhibits.wording import (
    COST_NAMES,
    limit_of,
    mark_note,
    per_move,
    side_labels,
    source_note,
    step_label,
    unit_note,
)
from harness.stats.estimates import Estimate


def comparison_row(study: Study, comparison: Comparison, cells: dict[str, Any]) -> dict[str, Any]:
    base, variant = comparison.names
    base_label, variant_label = side_labels(study, comparison)
    return {
        "base": base,
        "variant": variant,
        "option": comparison.option,
        "depth": fixed_depth(comparison.variant),
        **cells,
        "limit": phrase(limit_of, comparison.variant),
        "base_label": base_label,
        "variant_label": variant_label,
    }


def comparison_table(id: str, title: str, reading: str, data: pd.DataFrame, columns: list[Column], note: str) -> Table:
    """Of `comparison_row`s. What all of them share goes in the title, and the rest in the leading columns."""
    bases, variants = data["base_label"].unique(), data["variant_label"].unique()
    keys = [Column("limit", tr("Depth") if data["depth"].notna().all() else tr("Limit"), str)]
    if len(bases) > 1:
        keys[:0] = [Column("variant_label", tr("Variant")), Column("base_label", tr("Base"))]
    elif len(variants) > 1:
        title = tr("{title}, against {base}", title=title, base=bases[0])
        keys.insert(0, Column("variant_label", tr("Variant")))
    else:
        title = tr("{title}: {variant} against {base}", title=title, variant=variants[0], base=bases[0])
    return Table(id, title, reading, data, keys + columns, note, keys=len(keys))


def _reading(data: pd.DataFrame, percents: list[Estimate]) -> str:
    rows = data.assign(limit=[own.shown for own in data["limit"]])
    rows = rows.dropna(subset="nodes_saving_percent").sort_values("nodes_saving_percent")
    if rows.empty:
        return tr("No node counts can be compared.")
    key = "limit" if rows["variant_label"].nunique() == 1 and rows["limit"].is_unique else "variant"

    def saving(at: int) -> str:
        where = tr("depth {n}", n=rows[key].iloc[at]) if key == "limit" and rows["depth"].notna().all() else None
        return f"{fixed(1)(rows['nodes_saving_percent'].iloc[at])}% ({where or rows[key].iloc[at]})"

    clear, intervals = sum(p.excludes_zero for p in percents), sum(p.has_interval for p in percents)
    verdict = tr("the sample is too small for intervals")
    if intervals:
        verdict = tr("{n} of {total} intervals exclude zero", n=clear, total=intervals)
    if len(rows) == 1:
        return tr("The saving in nodes is {value}; {verdict}.", value=saving(0), verdict=verdict)
    return tr(
        "The saving in nodes runs from {low} to {high}; {verdict}.", low=saving(0), high=saving(-1), verdict=verdict
    )


def match_savings(study: Study) -> Table | None:
    """The thesis's table: depth down, and the mean cost per move without and with the option across."""
    found, rows = savings.in_matches(study), []
    if not found:
        return None
    for own in found:
        cells: dict[str, Any] = {"base_moves": own.base_moves, "variant_moves": own.variant_moves}
        for cost, mean in own.means.items():
            cells |= {f"base_mean_{cost}": mean.base, f"variant_mean_{cost}": mean.variant}
            cells |= spread(f"{cost}_saving_percent", mean.percent)
        rows.append(comparison_row(study, own.comparison, cells))
    data = pd.DataFrame(rows)
    switched_on = all(own.switched_on for own in found)
    without, with_ = (tr("Without"), tr("With")) if switched_on else (tr("Base"), tr("Variant"))
    columns = [Column("base_moves", without, count, tr("Moves")), Column("variant_moves", with_, count, tr("Moves"))]
    for cost, group, form in per_move():
        columns += [
            Column(f"base_mean_{cost}", without, form, group),
            Column(f"variant_mean_{cost}", with_, form, group),
        ]
        columns.append(Column(f"{cost}_saving_percent", tr("Saving % [95%]"), fixed(1), group, interval=True))
    note = tr(
        "{n:,} games. Each entrant met different positions, so these means mix the algorithm's effect with the "
        "positions'.",
        n=len(study.run.games),
    )
    note = sentences(note, unit_note(study.matches), mark_note(study))
    reading = _reading(data, [own.means["nodes"].percent for own in found])
    return comparison_table("match_savings", tr("Mean cost per move in matches"), reading, data, columns, note)


def like_for_like(study: Study) -> Table | None:
    found, rows = savings.on_positions(study), []
    if not found:
        return None
    for own in found:
        cells: dict[str, Any] = {"positions": own.positions}
        for cost, total in own.totals.items():
            cells |= {f"base_total_{cost}": total.base, f"variant_total_{cost}": total.variant}
            cells |= spread(f"{cost}_saving_percent", total.percent) | spread(f"{cost}_ratio", own.ratios[cost])
        rows.append(comparison_row(study, own.comparison, cells))
    data = pd.DataFrame(rows)
    columns = [Column("positions", tr("Positions"), count)]
    for cost, name in COST_NAMES.items():
        columns.append(Column(f"{cost}_saving_percent", tr("Saving % [95%]"), fixed(1), tr(name), interval=True))
        columns.append(Column(f"{cost}_ratio", tr("Ratio [95%]"), significant, tr(name), interval=True))
    note = tr(
        "The saving is in the total over the same positions; the ratio is the geometric mean of variant / base, which "
        "weighs every position alike."
    )
    note = sentences(note, unit_note(study.positions), mark_note(study))
    reading = _reading(data, [own.totals["nodes"].percent for own in found])
    return comparison_table("like_for_like", tr("Like for like"), reading, data, columns, note)


def paired_tests(study: Study) -> Table | None:
    found, rows = savings.agreements(study), []
    if not found:
        return None
    for own in found:
        cells: dict[str, Any] = {"positions": own.positions, "same_move": own.same_move, "same_score": own.same_score}
        for cost, test in own.tests.items():
            cells |= {f"{cost}_fewer": test.less, f"{cost}_more": test.more, f"{cost}_p": test.p}
        rows.append(comparison_row(study, own.comparison, cells))
    data = pd.DataFrame(rows)
    columns = [Column("positions", tr("Positions"), count), Column("same_move", tr("Same move"), count)]
    columns.append(Column("same_score", tr("Same score"), count))
    for cost, name in COST_NAMES.items():
        columns.append(Column(f"{cost}_fewer", tr("Less"), count, tr(name)))
        columns += [Column(f"{cost}_more", tr("More"), count, tr(name)), Column(f"{cost}_p", "p", p_value, tr(name))]
    reading = tr(
        "In {n} of {total} comparisons the difference in nodes has p below {level}.",
        n=sum(own.tests["nodes"].significant for own in found),
        total=len(found),
        level=savings.SIGNIFICANCE,
    )
    note = tr(
        "Less and More count the positions on which the variant cost less or more than the base. p is from Wilcoxon's "
        "two-sided signed-rank test on log ratios, averaged first within each unit of the intervals. It is "
        "not adjusted for the number of comparisons."
    )
    return comparison_table("paired_tests", tr("Paired tests"), reading, data, columns, note)


def ladder(study: Study) -> Table | None:
    rungs, rows = savings.rungs(study), []
    if not rungs:
        return None
    for rung in rungs:
        row: dict[str, Any] = {"entrant": rung.name, "limit": phrase(limit_of, rung.foot), "step": step_label(rung)}
        row["searches"] = rung.searches
        for cost, gain in rung.gains.items():
            row[f"mean_{cost}"] = gain.mean.value
            row |= spread(f"{cost}_saving_percent", gain.saving) | {f"{cost}_times_less": gain.times_less}
        rows.append(row)
    columns = [Column("step", tr("Step")), Column("limit", tr("Limit"), str), Column("searches", "n", count)]
    for cost, group, form in per_move():
        columns.append(Column(f"mean_{cost}", tr("Mean"), form, group))
        columns.append(Column(f"{cost}_saving_percent", tr("Step saves % [95%]"), fixed(1), group, interval=True))
        columns.append(Column(f"{cost}_times_less", tr("× less"), significant, group))
    top = {cost: "" if pd.isna(g.times_less) else significant(g.times_less) for cost, g in rungs[-1].gains.items()}
    reading = tr(
        "The top of the ladder needs {nodes} times fewer nodes and {time_ms} times less time than its foot.", **top
    )
    factors = {cost: gain.times_less or math.nan for cost, gain in rungs[-1].gains.items()}
    if min(factors.values()) < 1:
        shares = {cost: 1 / factor for cost, factor in factors.items()}
        reading = tr(
            "The top of the ladder needs {nodes:.0%} of its foot's nodes, and {time_ms:.0%} of its time.", **shares
        )
    note = tr("A step keeps all those above it, so what it saves depends on the order.")
    note = sentences(source_note(study.fairest), note)
    return Table("ladder", tr("Ablation ladder"), reading, pd.DataFrame(rows), columns, note, keys=2)
