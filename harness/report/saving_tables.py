"""Tables that compare entrants: the thesis's table, like for like, paired tests and the ablation ladder."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from harness.report.cost_tables import source_note
from harness.report.design import Comparison, describe_step, fixed_depth, limit_of
from harness.report.searches import COSTS, Paired, Searches, spread
from harness.report.study import Study
from harness.report.table import Column, Table, count, fixed, p_value, significant
from harness.stats.bootstrap import Estimate

_GROUPS = {"nodes": "Nodes", "time_ms": "Time"}


def saving_of(searches: Searches, comparison: Comparison, cost: str) -> Estimate:
    """Paired on test positions, unpaired in matches."""
    if searches.unit == "positions":
        return searches.paired(*comparison.names, cost).saving
    return searches.saving(*comparison.names, cost)


def measured(study: Study, searches: Searches) -> list[Comparison]:
    return [comparison for comparison in study.comparisons if all(map(searches.count, comparison.names))]


def label(study: Study, comparison: Comparison) -> str:
    base, variant = (side + study.mark(name) for side, name in zip(comparison.sides, comparison.names, strict=True))
    return f"{variant} against {base}"


def _frame(study: Study, comparisons: list[Comparison], cells: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "base": c.names[0],
            "variant": c.names[1],
            "option": c.option,
            "depth": fixed_depth(c.variant),
            **own,
            "limit": limit_of(c.variant),
            "base_label": c.sides[0] + study.mark(c.names[0]),
            "variant_label": c.sides[1] + study.mark(c.names[1]),
        }
        for c, own in zip(comparisons, cells, strict=True)
    )


def _headed(title: str, data: pd.DataFrame) -> tuple[str, list[Column]]:
    """What all rows share goes in the title, and the rest in the leading columns."""
    bases, variants = data["base_label"].unique(), data["variant_label"].unique()
    columns = [Column("limit", "Depth" if data["depth"].notna().all() else "Limit", str)]
    if len(bases) > 1:
        return title, [Column("variant_label", "Variant"), Column("base_label", "Base"), *columns]
    if len(variants) > 1:
        return f"{title}, against {bases[0]}", [Column("variant_label", "Variant"), *columns]
    return f"{title}: {variants[0]} against {bases[0]}", columns


def _reading(data: pd.DataFrame) -> str:
    rows = data.dropna(subset="nodes_saving_percent").sort_values("nodes_saving_percent")
    if rows.empty:
        return "No node counts can be compared."
    key = "limit" if rows["variant_label"].nunique() == 1 and rows["limit"].is_unique else "variant"
    where = "depth {}" if key == "limit" and rows["depth"].notna().all() else "{}"
    low, high = (f"{rows['nodes_saving_percent'].iloc[at]:.1f}% ({where.format(rows[key].iloc[at])})" for at in (0, -1))
    clear = int(((rows["nodes_saving_percent_low"] > 0) | (rows["nodes_saving_percent_high"] < 0)).sum())
    size = f"is {low}" if len(rows) == 1 else f"runs from {low} to {high}"
    intervals = rows["nodes_saving_percent_low"].count()
    verdict = f"{clear} of {intervals} intervals exclude zero" if intervals else "the sample is too small for intervals"
    return f"The saving in nodes {size}; {verdict}."


def match_savings(study: Study) -> Table | None:
    """The thesis's table: depth down, and the mean cost per move without and with the option across."""
    searches = study.matches
    comparisons = measured(study, searches)
    if not comparisons:
        return None
    cells = []
    for comparison in comparisons:
        sides = dict(zip(("base", "variant"), comparison.names, strict=True))
        own: dict[str, Any] = {f"{side}_moves": searches.count(name) for side, name in sides.items()}
        for cost in COSTS:
            own |= {f"{side}_mean_{cost}": searches.mean(name, cost).value for side, name in sides.items()}
            own |= spread(f"{cost}_saving_percent", saving_of(searches, comparison, cost))
        cells.append(own)
    data = _frame(study, comparisons, cells)
    title, columns = _headed("Mean cost per move in matches", data)
    switched = all(c.option and c.base.get(c.option) in ("off", False) for c in comparisons)
    without, with_ = ("Without", "With") if switched else ("Base", "Variant")
    columns += [Column("base_moves", without, count, "Moves"), Column("variant_moves", with_, count, "Moves")]
    for cost, group, form in (("nodes", "Nodes per move", count), ("time_ms", "Time per move (ms)", significant)):
        columns += [
            Column(f"base_mean_{cost}", without, form, group),
            Column(f"variant_mean_{cost}", with_, form, group),
        ]
        columns.append(Column(f"{cost}_saving_percent", "Saving % [95%]", fixed(1), group, interval=True))
    note = (
        f"{len(study.run.games):,} games; intervals resample pairs of games. Each entrant met different positions, so "
        f"these means mix the algorithm's effect with the positions'.{study.mark_note}"
    )
    return Table("match_savings", title, _reading(data), data, columns, note)


def _on_same_positions(
    study: Study, cells: Callable[[pd.DataFrame, dict[str, Paired]], dict[str, Any]]
) -> pd.DataFrame:
    """A row for each comparison, from its positions side by side and each cost's paired statistics."""
    searches, rows = study.positions, []
    comparisons = measured(study, searches)
    for comparison in comparisons:
        both = searches.side_by_side(*comparison.names)
        paired = {cost: searches.paired(*comparison.names, cost) for cost in COSTS}
        rows.append({"positions": len(both), **cells(both, paired)})
    return _frame(study, comparisons, rows)


def like_for_like(study: Study) -> Table | None:
    def cells(both: pd.DataFrame, paired: dict[str, Paired]) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for cost, found in paired.items():
            own |= {f"base_total_{cost}": both[cost].sum(min_count=1)}
            own |= {f"variant_total_{cost}": both[f"{cost}_variant"].sum(min_count=1)}
            own |= spread(f"{cost}_saving_percent", found.saving) | spread(f"{cost}_ratio", found.ratio)
        return own

    data = _on_same_positions(study, cells)
    if data.empty:
        return None
    title, columns = _headed("Like for like", data)
    columns.append(Column("positions", "Positions", count))
    for cost, group in _GROUPS.items():
        columns.append(Column(f"{cost}_saving_percent", "Saving % [95%]", fixed(1), group, interval=True))
        columns.append(Column(f"{cost}_ratio", "Ratio [95%]", significant, group, interval=True))
    sampled = study.positions.rows["pair_id"].notna().any()
    note = (
        "The saving is in the total over the same positions; the ratio is the geometric mean of variant / base, which "
        "weighs every position alike. Intervals resample "
        f"{'the pairs of games that the positions came from' if sampled else 'positions'}.{study.mark_note}"
    )
    return Table("like_for_like", title, _reading(data), data, columns, note)


def paired_tests(study: Study) -> Table | None:
    def cells(both: pd.DataFrame, paired: dict[str, Paired]) -> dict[str, Any]:
        scored = both.dropna(subset=["score", "score_variant"])
        own: dict[str, Any] = {
            "same_move": (both["move"] == both["move_variant"]).sum(),
            "same_score": (scored["score"] == scored["score_variant"]).sum() if len(scored) else None,
        }
        for cost, found in paired.items():
            own |= {
                f"{cost}_fewer": found.cheaper,
                f"{cost}_more": found.dearer,
                f"{cost}_p": _signed_rank(found.log_ratios),
            }
        return own

    data = _on_same_positions(study, cells)
    if data.empty:
        return None
    title, columns = _headed("Paired tests", data)
    columns += [Column("positions", "Positions", count), Column("same_move", "Same move", count)]
    columns.append(Column("same_score", "Same score", count))
    for cost, group in _GROUPS.items():
        columns += [Column(f"{cost}_fewer", "Less", count, group), Column(f"{cost}_more", "More", count, group)]
        columns.append(Column(f"{cost}_p", "p", p_value, group))
    reading = (
        f"In {(data['nodes_p'] < 0.05).sum()} of {len(data)} comparisons the difference in nodes has p below 0.05."
    )
    note = (
        "Less and More count the positions on which the variant cost less or more than the base. p is from Wilcoxon's "
        "two-sided signed-rank test on log ratios, averaged first within the units that the intervals resample. It is "
        "not adjusted for the number of comparisons."
    )
    return Table("paired_tests", title, reading, data, columns, note)


def _signed_rank(log_ratios: Any) -> float:
    from scipy.stats import wilcoxon  # Late: it takes half a second to import.

    if not len(log_ratios):
        return np.nan
    differing = log_ratios[log_ratios != 0]
    return float(wilcoxon(differing).pvalue) if len(differing) > 1 else 1.0


def ladder(study: Study) -> Table | None:
    searches, rows = study.fairest, []
    for steps in study.ladders:
        foot = steps[0].base
        if not all(searches.count(name) for step in steps for name in step.names):
            continue
        for step in [None, *steps]:
            name = (step.variant if step else foot)["entrant"]
            row = {"entrant": name, "limit": limit_of(foot), "step": describe_step(step) if step else foot["family"]}
            row["searches"] = searches.count(name)
            for cost in COSTS:
                mean = searches.mean(name, cost).value
                row[f"mean_{cost}"] = mean
                row |= spread(f"{cost}_saving_percent", saving_of(searches, step, cost) if step else Estimate())
                row[f"{cost}_times_less"] = searches.mean(foot["entrant"], cost).value / mean if mean else None
            rows.append(row)
    if not rows:
        return None
    data = pd.DataFrame(rows)
    columns = [Column("step", "Step"), Column("limit", "Limit", str), Column("searches", "n", count)]
    for cost, group, form in (("nodes", "Nodes per move", count), ("time_ms", "Time per move (ms)", significant)):
        columns.append(Column(f"mean_{cost}", "Mean", form, group))
        columns.append(Column(f"{cost}_saving_percent", "Step saves % [95%]", fixed(1), group, interval=True))
        columns.append(Column(f"{cost}_times_less", "× less", significant, group))
    gains = (columns[at].cell(rows[-1]) for at in (5, 8))
    reading = "The top of the ladder needs {} times fewer nodes and {} times less time than its foot.".format(*gains)
    note = f"{source_note(searches)} A step keeps all those above it, so what it saves depends on the order."
    return Table("ladder", "Ablation ladder", reading, data, columns, note)
