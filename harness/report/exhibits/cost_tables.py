"""Tables of what each entrant's searches cost."""

from typing import Any

import pandas as pd

from harness.languages import later, phrase, sentences, tr
from harness.report.analysis import costs
from harness.report.analysis.searches import Searches
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table, spread
from harness.report.exhibits.wording import (
    by_entrant,
    entrant_column,
    extremes,
    mark_note,
    mcts_note,
    per_move,
    source_note,
    unit_note,
)

_PHASES = dict(zip(costs.PHASES, (later("Opening"), later("Middlegame"), later("Endgame")), strict=True))
_SOURCES = {"matches": later("matches"), "positions": later("positions")}


def _cost_columns() -> list[Column]:
    columns = [Column("mean_depth", tr("Depth"), fixed(1))]
    for cost, group, form in per_move():
        columns.append(Column(f"mean_{cost}", tr("Mean [95%]"), form, group, interval=True))
        columns.append(Column(f"median_{cost}", tr("Median"), form, group))
    return columns


def _cost_cells(searches: Searches, name: str) -> dict[str, Any]:
    found = costs.costs_of(searches, name)
    return {
        **spread("mean_nodes", found.mean_nodes),
        "median_nodes": found.median_nodes,
        **spread("mean_time_ms", found.mean_time_ms),
        "median_time_ms": found.median_time_ms,
        "mean_depth": found.mean_depth,
    }


def summary(study: Study) -> Table:
    searches, played = study.primary, study.games_played
    data = by_entrant(study, lambda n: {"games": played[n], "moves": searches.count(n), **_cost_cells(searches, n)})
    reading = extremes(data, "mean_nodes", tr("The mean of nodes per move"), count)
    note = sentences(
        source_note(searches),
        tr("Depth is the mean in plies."),
        unit_note(searches),
        mark_note(study),
        mcts_note(study),
    )
    columns = [entrant_column(), Column("games", tr("Games"), count), Column("moves", tr("Moves"), count)]
    return Table("summary", tr("Cost by entrant"), reading, data, columns + _cost_columns(), note)


def position_costs(study: Study) -> Table | None:
    if study.run.positions.empty:
        return None
    grades = costs.grades(study)
    data = by_entrant(study, lambda name: grades[name]._asdict() | _cost_cells(study.positions, name))
    columns = [entrant_column(), Column("positions", tr("Positions"), count)]
    reading = extremes(data, "mean_nodes", tr("The mean of nodes per position"), count)
    if costs.is_graded(study):
        columns.append(Column("solved", tr("Solved of {n:,}", n=data["graded"].max()), count))
        reading = extremes(data, "solved", tr("The number solved"), count)
    if data["failed"].any():
        columns.append(Column("failed", tr("Failed"), count))
    note = tr("Every search starts from a clean state, and entrants take turns in shuffled order.")
    note = sentences(note, mark_note(study), mcts_note(study))
    return Table(
        "positions_by_entrant", tr("Cost on the test positions"), reading, data, columns + _cost_columns(), note
    )


def cost_by_phase(study: Study) -> Table | None:
    searches = study.fairest
    if not searches:
        return None
    found = {name: costs.by_phase(searches, name) for name in study.names}

    def cells(name: str) -> dict[str, Any]:
        return {f"{phase}_{key}": value for phase, own in found[name].items() for key, value in own._asdict().items()}

    data = by_entrant(study, cells)
    parts = (("searches", "n", count), ("mean_nodes", tr("Nodes"), count), ("mean_time_ms", "ms", significant))
    seen = [phase for phase in costs.PHASES if any(own[phase].searches for own in found.values())]
    columns = [
        Column(f"{phase}_{key}", title, form, tr(_PHASES[phase])) for phase in seen for key, title, form in parts
    ]
    slowest = costs.slowest_phase(list(found.values()))
    reading = tr(
        "The {phase} takes longest for {n} of {total} entrants.",
        phase=tr(_PHASES[slowest.phase]).lower(),
        n=slowest.entrants,
        total=slowest.out_of,
    )
    note = tr(
        "Means per move. The endgame has six pieces or fewer besides kings and pawns; before that, the opening is the "
        "first ten moves."
    )
    note = sentences(source_note(searches), note, mark_note(study))
    return Table("cost_by_phase", tr("Cost by phase of the game"), reading, data, [entrant_column(), *columns], note)


def time_by_cpu(study: Study) -> Table | None:
    if len(costs.cpus_used(study)) < 2:
        return None
    data = costs.by_cpu(study)
    data["source"] = pd.Series([phrase(tr, _SOURCES[source]) for source in data["source"]])
    columns = [Column("source", tr("Data")), entrant_column("entrant"), Column("cpu", "CPU")]
    columns += [Column("searches", tr("Moves"), count), Column("mean_nodes", tr("Mean nodes"), count)]
    columns.append(Column("mean_time_ms", tr("Mean time (ms)"), significant))
    reading = tr("The other tables pool these CPUs: cite times from one CPU's rows here.")
    return Table("time_by_cpu", tr("Time by CPU"), reading, data, columns, keys=3)
