"""The memory that the searches used."""

from dataclasses import replace

from harness.figures.chart import Chart
from harness.languages import later, sentences, tr
from harness.report.analysis import savings
from harness.report.analysis.study import Study
from harness.report.exhibits.changes import change_cells
from harness.report.exhibits.comparison_tables import change_reading, comparison_row, comparison_table
from harness.report.exhibits.numbers import count, significant
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Tables, Topic
from harness.report.exhibits.wording import by_entrant, entrant_column, extremes, source_note, unit_note
from harness.report.topics.cost import by_depth, by_entrant_chart, has_depths

_COST = "memory_kb"


def memory_by_entrant(study: Study) -> Table | None:
    searches = study.fairest
    if not searches.has(_COST):
        return None

    def cells(name: str) -> dict[str, object]:
        own = searches.column(name, _COST)
        sizes = {"mean": searches.mean(name, _COST), "median": own.median(), "greatest": own.max()}
        return {"searches": own.count()} | {f"{key}_{_COST}": size for key, size in sizes.items()}

    data, group = by_entrant(study, cells), tr("Memory per search (kB)")
    columns = [
        entrant_column(),
        Column("searches", tr("Searches"), count),
        Column(f"mean_{_COST}", tr("Mean"), significant, group, interval=True),
        Column(f"median_{_COST}", tr("Median"), significant, group),
        Column(f"greatest_{_COST}", tr("Greatest"), significant, group),
    ]
    reading = extremes(data, f"mean_{_COST}", tr("The mean memory in kB"), significant)
    note = sentences(source_note(searches), tr("A kB is 1,000 bytes."), unit_note(study, searches))
    return Table("memory_by_entrant", tr("Memory by entrant"), reading, data[data["searches"] > 0], columns, note)


def memory_changes(study: Study) -> Table | None:
    searches, rows = study.fairest, []
    for comparison in savings.measured(study, searches):
        base, variant = (searches.mean(name, _COST).value for name in comparison.names)
        if base > 0 and variant > 0:
            cells = {f"base_mean_{_COST}": base, f"variant_mean_{_COST}": variant}
            rows.append(
                comparison_row(
                    study, comparison, cells | change_cells(_COST, savings.ratio_of(searches, comparison, _COST))
                )
            )
    if not rows:
        return None
    data, group = frame(rows), tr("Memory per search (kB)")
    columns = [
        Column(f"base_mean_{_COST}", tr("Base"), significant, group),
        Column(f"variant_mean_{_COST}", tr("Variant"), significant, group),
        Column(f"{_COST}_factor", tr("Factor"), significant, interval=True),
    ]
    note = sentences(source_note(searches), tr("A factor is the variant's cost divided by the base's."))
    table = comparison_table("memory_changes", tr("Change in memory"), change_reading(data, _COST), data, columns, note)
    return replace(table, idle=bool(data[f"{_COST}_factor"].eq(1).all()))


def memory_by_depth(study: Study) -> Chart | None:
    """Mean memory per move by depth, on a log scale."""
    chart = by_depth(study, _COST, "memory_by_depth", tr("Memory by depth"))
    hidden = tr("Where entrants use about the same memory, one line hides another.")
    return chart and replace(chart, reading=sentences(chart.reading, hidden))


def memory_chart(study: Study) -> Chart | None:
    return by_entrant_chart(study, [_COST], "memory_by_entrant_plot", tr("Memory by entrant"))


def _varies_at_one_limit(study: Study) -> bool:
    means = {study.fairest.column(name, _COST).mean() for name in study.names if not study.counts_own_nodes(name)}
    return not has_depths(study) and len(means) > 1


PLOT = Plot(memory_by_depth, when=has_depths, needs="built-in searches to a fixed depth")
_ENTRANT_PLOT = Plot(memory_chart, when=_varies_at_one_limit, needs="built-in searches")
TOPIC = Topic("memory", later("Memory"), [Tables(memory_by_entrant), Tables(memory_changes), PLOT, _ENTRANT_PLOT])
