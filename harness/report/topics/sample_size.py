"""Whether the sample is large enough."""

from dataclasses import replace
from typing import Any

import pandas as pd

from harness.languages import later, phrase, tr
from harness.report.analysis import sample_size, savings
from harness.report.analysis.sample_size import MARGIN
from harness.report.analysis.searches import Unit
from harness.report.analysis.study import Study
from harness.report.exhibits.changes import STEEP_RISE
from harness.report.exhibits.comparison_tables import comparison_row, comparison_table
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.page import Place
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.topic import Scope, Tables, Text, Topic
from harness.report.exhibits.wording import COST_NAMES

UNITS = {Unit.POSITIONS: later("positions"), Unit.MOVES: later("games")}


def precision_table(study: Study) -> Table | None:
    found, rows = sample_size.samples(study), []
    if not found:
        return None
    for own in found:
        cells: dict[str, Any] = {"unit": phrase(tr, UNITS[own.unit]), "sample": own.size}
        for cost, precision in own.costs.items():
            cells |= {f"{cost}_margin": precision.margin, f"{cost}_needed": precision.needed}
        rows.append(comparison_row(study, own.comparison, cells))
    columns = [Column("unit", tr("Sample")), Column("sample", tr("Size"), count)]
    for cost, name in COST_NAMES.items():
        columns.append(Column(f"{cost}_margin", tr("Margin"), fixed(1), tr(name)))
        columns.append(Column(f"{cost}_needed", tr("Size for ±{margin}", margin=MARGIN), count, tr(name)))
    reading = tr(
        "Savings in nodes that are known to within {margin} percentage points: {n} of {total}.",
        n=sum(own.costs["nodes"].margin <= MARGIN for own in found),
        total=len(found),
        margin=MARGIN,
    )
    note = tr(
        "The margin is half the width of the saving's 95% interval, in points. Games are those of each entrant. The "
        "size needed supposes that a larger sample scatters like this one, so it is a rough guide."
    )
    table = comparison_table("sample_size", tr("Precision and sample size"), reading, pd.DataFrame(rows), columns, note)
    steep = any(savings.saving_of(study.fairest, own.comparison, "nodes").value < STEEP_RISE for own in found)
    return replace(table, idle=steep or bool(table.data["nodes_margin"].isna().all()))


def games_for_a_score(study: Study) -> str | None:
    draws = study.run.games["white_score"] == 0.5
    if draws.all() or not study.pairings:
        return None
    return tr(
        "To know the score between two entrants of about equal strength to within {margin} percentage points would "
        "take about {games:,} games between them, if {draws:.0%} are drawn as here.",
        margin=MARGIN,
        games=sample_size.games_for_a_score(draws.mean()),
        draws=draws.mean(),
    )


TOPIC = Topic(
    "sample_size",
    later("Size of the sample"),
    [Tables(precision_table), Text(games_for_a_score, Scope.REPORT_ONLY)],
    Place.NOWHERE,
)
