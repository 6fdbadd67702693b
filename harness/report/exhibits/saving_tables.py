"""Tables that compare entrants: the thesis's table, like for like, paired tests and the ablation ladder."""

from typing import Any

import pandas as pd

from harness.report.analysis import savings
from harness.report.analysis.design import Comparison, fixed_depth
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, p_value, significant
from harness.report.exhibits.table import Column, Table, spread
from harness.report.exhibits.wording import limit_of, mark_note, resampled, side_labels, source_note, step_label
from harness.stats.bootstrap import Estimate

_GROUPS = {"nodes": "Nodes", "time_ms": "Time"}
_PER_MOVE = (("nodes", "Nodes per move", count), ("time_ms", "Time per move (ms)", significant))


def _row(study: Study, comparison: Comparison, cells: dict[str, Any]) -> dict[str, Any]:
    base, variant = comparison.names
    base_label, variant_label = side_labels(study, comparison)
    return {
        "base": base,
        "variant": variant,
        "option": comparison.option,
        "depth": fixed_depth(comparison.variant),
        **cells,
        "limit": limit_of(comparison.variant),
        "base_label": base_label,
        "variant_label": variant_label,
    }


def _headed(title: str, data: pd.DataFrame) -> tuple[str, list[Column]]:
    """What all rows share goes in the title, and the rest in the leading columns."""
    bases, variants = data["base_label"].unique(), data["variant_label"].unique()
    columns = [Column("limit", "Depth" if data["depth"].notna().all() else "Limit", str)]
    if len(bases) > 1:
        return title, [Column("variant_label", "Variant"), Column("base_label", "Base"), *columns]
    if len(variants) > 1:
        return f"{title}, against {bases[0]}", [Column("variant_label", "Variant"), *columns]
    return f"{title}: {variants[0]} against {bases[0]}", columns


def _reading(data: pd.DataFrame, percents: list[Estimate]) -> str:
    rows = data.dropna(subset="nodes_saving_percent").sort_values("nodes_saving_percent")
    if rows.empty:
        return "No node counts can be compared."
    key = "limit" if rows["variant_label"].nunique() == 1 and rows["limit"].is_unique else "variant"
    where = "depth {}" if key == "limit" and rows["depth"].notna().all() else "{}"
    low, high = (f"{rows['nodes_saving_percent'].iloc[at]:.1f}% ({where.format(rows[key].iloc[at])})" for at in (0, -1))
    size = f"is {low}" if len(rows) == 1 else f"runs from {low} to {high}"
    clear, intervals = sum(p.excludes_zero for p in percents), sum(p.has_interval for p in percents)
    verdict = f"{clear} of {intervals} intervals exclude zero" if intervals else "the sample is too small for intervals"
    return f"The saving in nodes {size}; {verdict}."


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
        rows.append(_row(study, own.comparison, cells))
    data = pd.DataFrame(rows)
    title, columns = _headed("Mean cost per move in matches", data)
    without, with_ = ("Without", "With") if all(own.switched_on for own in found) else ("Base", "Variant")
    columns += [Column("base_moves", without, count, "Moves"), Column("variant_moves", with_, count, "Moves")]
    for cost, group, form in _PER_MOVE:
        columns += [
            Column(f"base_mean_{cost}", without, form, group),
            Column(f"variant_mean_{cost}", with_, form, group),
        ]
        columns.append(Column(f"{cost}_saving_percent", "Saving % [95%]", fixed(1), group, interval=True))
    note = (
        f"{len(study.run.games):,} games; intervals resample pairs of games. Each entrant met different positions, so "
        f"these means mix the algorithm's effect with the positions'.{mark_note(study)}"
    )
    reading = _reading(data, [own.means["nodes"].percent for own in found])
    return Table("match_savings", title, reading, data, columns, note)


def like_for_like(study: Study) -> Table | None:
    found, rows = savings.on_positions(study), []
    if not found:
        return None
    for own in found:
        cells: dict[str, Any] = {"positions": own.positions}
        for cost, total in own.totals.items():
            cells |= {f"base_total_{cost}": total.base, f"variant_total_{cost}": total.variant}
            cells |= spread(f"{cost}_saving_percent", total.percent) | spread(f"{cost}_ratio", own.ratios[cost])
        rows.append(_row(study, own.comparison, cells))
    data = pd.DataFrame(rows)
    title, columns = _headed("Like for like", data)
    columns.append(Column("positions", "Positions", count))
    for cost, group in _GROUPS.items():
        columns.append(Column(f"{cost}_saving_percent", "Saving % [95%]", fixed(1), group, interval=True))
        columns.append(Column(f"{cost}_ratio", "Ratio [95%]", significant, group, interval=True))
    note = (
        "The saving is in the total over the same positions; the ratio is the geometric mean of variant / base, which "
        "weighs every position alike. "
        f"Intervals resample {resampled(study.positions)}.{mark_note(study)}"
    )
    reading = _reading(data, [own.totals["nodes"].percent for own in found])
    return Table("like_for_like", title, reading, data, columns, note)


def paired_tests(study: Study) -> Table | None:
    found, rows = savings.agreements(study), []
    if not found:
        return None
    for own in found:
        cells: dict[str, Any] = {"positions": own.positions, "same_move": own.same_move, "same_score": own.same_score}
        for cost, test in own.tests.items():
            cells |= {f"{cost}_fewer": test.less, f"{cost}_more": test.more, f"{cost}_p": test.p}
        rows.append(_row(study, own.comparison, cells))
    data = pd.DataFrame(rows)
    title, columns = _headed("Paired tests", data)
    columns += [Column("positions", "Positions", count), Column("same_move", "Same move", count)]
    columns.append(Column("same_score", "Same score", count))
    for cost, group in _GROUPS.items():
        columns += [Column(f"{cost}_fewer", "Less", count, group), Column(f"{cost}_more", "More", count, group)]
        columns.append(Column(f"{cost}_p", "p", p_value, group))
    clear = sum(own.tests["nodes"].significant for own in found)
    reading = f"In {clear} of {len(found)} comparisons the difference in nodes has p below {savings.SIGNIFICANCE}."
    note = (
        "Less and More count the positions on which the variant cost less or more than the base. p is from Wilcoxon's "
        "two-sided signed-rank test on log ratios, averaged first within the units that the intervals resample. It is "
        "not adjusted for the number of comparisons."
    )
    return Table("paired_tests", title, reading, data, columns, note)


def ladder(study: Study) -> Table | None:
    rungs, rows = savings.rungs(study), []
    if not rungs:
        return None
    for rung in rungs:
        row: dict[str, Any] = {"entrant": rung.name, "limit": limit_of(rung.foot), "step": step_label(rung)}
        row["searches"] = rung.searches
        for cost, gain in rung.gains.items():
            row[f"mean_{cost}"] = gain.mean.value
            row |= spread(f"{cost}_saving_percent", gain.saving) | {f"{cost}_times_less": gain.times_less}
        rows.append(row)
    columns = [Column("step", "Step"), Column("limit", "Limit", str), Column("searches", "n", count)]
    for cost, group, form in _PER_MOVE:
        columns.append(Column(f"mean_{cost}", "Mean", form, group))
        columns.append(Column(f"{cost}_saving_percent", "Step saves % [95%]", fixed(1), group, interval=True))
        columns.append(Column(f"{cost}_times_less", "× less", significant, group))
    top = {cost: "" if pd.isna(g.times_less) else significant(g.times_less) for cost, g in rungs[-1].gains.items()}
    reading = "The top of the ladder needs {nodes} times fewer nodes and {time_ms} times less time than its foot."
    note = f"{source_note(study.fairest)} A step keeps all those above it, so what it saves depends on the order."
    return Table("ladder", "Ablation ladder", reading.format(**top), pd.DataFrame(rows), columns, note)
