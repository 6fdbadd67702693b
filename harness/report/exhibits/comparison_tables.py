"""Tables with a row for each comparison of a variant with its base."""

from typing import Any

import pandas as pd

from harness.languages import phrase, sentences, tr
from harness.languages.limits import limit_of
from harness.report.analysis.comparisons import Comparison, fixed_depth
from harness.report.analysis.study import Study
from harness.report.exhibits.changes import measured_change
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.wording import listed, side_labels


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


def change_reading(data: pd.DataFrame, cost: str) -> str:
    """Of `comparison_row`s with `change_cells`."""
    key = f"{cost}_saving_percent"
    rows = data.dropna(subset=key).sort_values(key, kind="stable")
    if rows.empty:
        return ""
    ends = dict.fromkeys(f"{rows['variant'].iloc[at]} {measured_change(cost, rows[key].iloc[at])}" for at in (0, -1))
    low, high = rows[f"{key}_low"], rows[f"{key}_high"]
    clear = int(((low > 0) | (high < 0)).sum())
    if not rows[key].any():
        return tr("Every variant {change} as its base.", change=measured_change(cost, 0))
    if len(rows) == 1:
        verdict = tr("The difference is clear.") if clear else tr("No difference is shown with 95% confidence.")
        return sentences(tr("In this sample, {changes}.", changes=listed(list(ends))), verdict)
    return tr(
        "At the extremes of this sample, {changes}. The difference is clear in {n:,} of the {total:,} comparisons.",
        changes=listed(list(ends)),
        n=clear,
        total=len(rows),
    )
