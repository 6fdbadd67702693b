"""Tables of what the chosen moves lose."""

from typing import Any

import pandas as pd

from harness.languages import sentences, tr
from harness.matches.judging import BLUNDER_CP
from harness.report.analysis import losses
from harness.report.analysis.searches import Searches
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table, spread
from harness.report.exhibits.wording import by_entrant, entrant_column, extremes, mark, mark_note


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
        entrant_column(),
        Column("positions", tr("Positions"), count),
        Column("mean_loss_cp", tr("Mean [95%]"), fixed(1), tr("Loss (cp)"), interval=True),
        Column("median_loss_cp", tr("Median"), count, tr("Loss (cp)")),
        Column("blunder_percent", tr("Blunders % [95%]"), fixed(1), interval=True),
        Column("agreement_percent", tr("Judge's move % [95%]"), fixed(0), interval=True),
        Column("mean_nodes", tr("Nodes"), count, tr("Mean cost")),
        Column("mean_time_ms", "ms", significant, tr("Mean cost")),
    ]
    reading = extremes(data, "mean_loss_cp", tr("The mean loss in centipawns"), fixed(1))
    note = sentences(tr("A blunder loses {n} cp or more.", n=BLUNDER_CP), _unit_note(searches))
    if data["positions"].nunique() > 1:
        note = sentences(note, tr("The entrants' positions differ, so compare them by the paired differences."))
    return Table("loss_by_entrant", tr("Loss by entrant"), reading, data, columns, sentences(note, mark_note(study)))


def loss_differences(study: Study, searches: Searches) -> Table | None:
    found = losses.differences(study, searches)
    if not found:
        return None
    data = pd.DataFrame([_row(study, own) for own in found])
    columns = [
        Column("variant_label", tr("Variant")),
        Column("base_label", tr("Base")),
        Column("loss_change_cp", tr("Change in mean loss (cp) [95%]"), fixed(1), interval=True),
        Column("positions", tr("All"), count, tr("Positions")),
        Column("better", tr("Better"), count, tr("Positions")),
        Column("worse", tr("Worse"), count, tr("Positions")),
        Column("nodes_ratio", tr("Nodes"), significant, tr("Cost ratio")),
        Column("time_ms_ratio", tr("Time"), significant, tr("Cost ratio")),
    ]
    less, more = sum(own.change.high < 0 for own in found), sum(own.change.low > 0 for own in found)
    reading = tr(
        "Of {total} comparison(s), the variant clearly loses less in {less}, and clearly more in {more}.",
        total=len(found),
        less=less,
        more=more,
    )
    note = sentences(
        tr("Variant less base, on the positions that both searched; cost ratios are of totals."),
        _unit_note(searches),
        tr(
            "They are left out where fewer than {n} of these differ, and are not adjusted for the number of rows.",
            n=losses.FEWEST_DIFFERING,
        ),
        mark_note(study),
    )
    return Table("loss_differences", tr("Paired differences in loss"), reading, data, columns, note, keys=2)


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
        return tr(
            "Positions of one game are not independent, so intervals rest on {n:,} games or pairs of games.", n=clusters
        )
    return tr("Intervals rest on {n:,} positions.", n=clusters)
