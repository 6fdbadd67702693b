"""Tables of what the chosen moves lose."""

from typing import Any

import pandas as pd

from harness.matches.judging import BLUNDER_CP
from harness.report.analysis import losses
from harness.report.analysis.searches import Searches
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table, spread
from harness.report.exhibits.wording import ENTRANT, by_entrant, extremes, mark, mark_note


def loss_by_entrant(study: Study, searches: Searches) -> Table:
    def cells(name: str) -> dict[str, Any]:
        found = losses.losses_of(searches, name)
        return {
            "positions": found.positions,
            **spread("mean_loss_cp", found.mean),
            "median_loss_cp": found.median,
            **spread("blunder_percent", found.blunder_percent),
            **spread("agreement_percent", found.agreement_percent),
            "mean_nodes": searches.column(name, "nodes").mean(),
            "mean_time_ms": searches.column(name, "time_ms").mean(),
        }

    data = by_entrant(study, cells)
    columns = [
        ENTRANT,
        Column("positions", "Positions", count),
        Column("mean_loss_cp", "Mean [95%]", fixed(1), "Loss (cp)", interval=True),
        Column("median_loss_cp", "Median", count, "Loss (cp)"),
        Column("blunder_percent", "Blunders % [95%]", fixed(1), interval=True),
        Column("agreement_percent", "Judge's move % [95%]", fixed(0), interval=True),
        Column("mean_nodes", "Nodes", count, "Mean cost"),
        Column("mean_time_ms", "ms", significant, "Mean cost"),
    ]
    reading = extremes(data, "mean_loss_cp", "The mean loss in centipawns", fixed(1))
    note = f"A blunder loses {BLUNDER_CP} cp or more. {_unit_note(searches)}"
    if data["positions"].nunique() > 1:
        note += " The entrants' positions differ, so compare them by the paired differences."
    return Table("loss_by_entrant", "Loss by entrant", reading, data, columns, note + mark_note(study))


def loss_differences(study: Study, searches: Searches) -> Table | None:
    found = losses.differences(study, searches)
    if not found:
        return None
    data = pd.DataFrame([_row(study, own) for own in found])
    columns = [
        Column("variant_label", "Variant"),
        Column("base_label", "Base"),
        Column("loss_change_cp", "Change in mean loss (cp) [95%]", fixed(1), interval=True),
        Column("positions", "All", count, "Positions"),
        Column("better", "Better", count, "Positions"),
        Column("worse", "Worse", count, "Positions"),
        Column("nodes_ratio", "Nodes", significant, "Cost ratio"),
        Column("time_ms_ratio", "Time", significant, "Cost ratio"),
    ]
    less, more = sum(own.change.high < 0 for own in found), sum(own.change.low > 0 for own in found)
    reading = f"Of {len(found)} comparison(s), the variant clearly loses less in {less}, and clearly more in {more}."
    note = (
        f"Variant less base, on the positions that both searched; cost ratios are of totals. {_unit_note(searches)} "
        f"They are left out where fewer than {losses.FEWEST_DIFFERING} of these differ, and are not adjusted for the "
        f"number of rows.{mark_note(study)}"
    )
    return Table("loss_differences", "Paired differences in loss", reading, data, columns, note)


def _row(study: Study, found: losses.Difference) -> dict[str, Any]:
    base, variant = found.comparison.names
    return {
        "base": base,
        "variant": variant,
        "positions": found.positions,
        **spread("loss_change_cp", found.change),
        "better": found.better,
        "worse": found.worse,
        "nodes_ratio": found.nodes_ratio,
        "time_ms_ratio": found.time_ms_ratio,
        "base_label": base + mark(study, base),
        "variant_label": variant + mark(study, variant),
    }


def _unit_note(searches: Searches) -> str:
    clusters = searches.rows["cluster"].nunique()
    if clusters < searches.rows["fen"].nunique():
        return f"Positions of one game are not independent, so intervals rest on {clusters:,} games or pairs of games."
    return f"Intervals rest on {clusters:,} positions."
