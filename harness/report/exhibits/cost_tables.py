"""Tables of what each entrant's searches cost."""

from typing import Any

from harness.report.analysis import costs
from harness.report.analysis.searches import Searches
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table, spread
from harness.report.exhibits.wording import ENTRANT, by_entrant, extremes, mark_note, mcts_note, resampled, source_note

_COST_COLUMNS = [
    Column("mean_depth", "Depth", fixed(1)),
    Column("mean_nodes", "Mean [95%]", count, "Nodes per move", interval=True),
    Column("median_nodes", "Median", count, "Nodes per move"),
    Column("mean_time_ms", "Mean [95%]", significant, "Time per move (ms)", interval=True),
    Column("median_time_ms", "Median", significant, "Time per move (ms)"),
]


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
    reading = extremes(data, "mean_nodes", "The mean of nodes per move", count)
    note = f"{source_note(searches)} Depth is the mean in plies. Intervals resample {resampled(searches)}."
    note += mark_note(study)
    columns = [ENTRANT, Column("games", "Games", count), Column("moves", "Moves", count), *_COST_COLUMNS]
    return Table("summary", "Cost by entrant", reading, data, columns, note + mcts_note(study))


def position_costs(study: Study) -> Table | None:
    if study.run.positions.empty:
        return None
    data = by_entrant(study, lambda name: costs.grades_of(study, name)._asdict() | _cost_cells(study.positions, name))
    columns = [ENTRANT, Column("positions", "Positions", count)]
    reading = extremes(data, "mean_nodes", "The mean of nodes per position", count)
    if costs.is_graded(study):
        columns.append(Column("solved", f"Solved of {data['graded'].max():,}", count))
        reading = extremes(data, "solved", "The number solved", count)
    if data["failed"].any():
        columns.append(Column("failed", "Failed", count))
    note = f"Every search starts from a clean state, and entrants take turns in shuffled order.{mark_note(study)}"
    note += mcts_note(study)
    return Table("positions_by_entrant", "Cost on the test positions", reading, data, columns + _COST_COLUMNS, note)


def cost_by_phase(study: Study) -> Table | None:
    searches = study.fairest
    if not searches:
        return None
    found = {name: costs.by_phase(searches, name) for name in study.names}

    def cells(name: str) -> dict[str, Any]:
        return {f"{phase}_{key}": value for phase, own in found[name].items() for key, value in own._asdict().items()}

    data = by_entrant(study, cells)
    parts = (("searches", "n", count), ("mean_nodes", "Nodes", count), ("mean_time_ms", "ms", significant))
    seen = [phase for phase in costs.PHASES if any(own[phase].searches for own in found.values())]
    columns = [
        Column(f"{phase}_{key}", title, form, phase.capitalize()) for phase in seen for key, title, form in parts
    ]
    slowest = costs.slowest_phase(list(found.values()))
    reading = f"The {slowest.phase} takes longest for {slowest.entrants} of {slowest.out_of} entrants."
    note = (
        f"{source_note(searches)} Means per move. The endgame has six pieces or fewer besides kings and pawns; before "
        f"that, the opening is the first ten moves.{mark_note(study)}"
    )
    return Table("cost_by_phase", "Cost by phase of the game", reading, data, [ENTRANT, *columns], note)


def time_by_cpu(study: Study) -> Table | None:
    if len(costs.cpus_used(study)) < 2:
        return None
    columns = [
        Column("source", "Data"),
        Column("entrant", "Entrant"),
        Column("cpu", "CPU"),
        Column("searches", "Moves", count),
    ]
    columns += [Column("mean_nodes", "Mean nodes", count), Column("mean_time_ms", "Mean time (ms)", significant)]
    reading = "The other tables pool these CPUs: cite times from one CPU's rows here."
    return Table("time_by_cpu", "Time by CPU", reading, costs.by_cpu(study), columns)
