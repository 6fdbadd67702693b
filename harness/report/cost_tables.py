"""Tables of what each entrant's searches cost, and of the shape of their trees."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from harness.report.design import is_budgeted
from harness.report.searches import Searches, spread
from harness.report.study import Study
from harness.report.table import Column, Table, count, fixed, significant
from harness.stats.bootstrap import ratio

PHASES = ("opening", "middlegame", "endgame")
ENTRANT = Column("label", "Entrant")


def by_entrant(study: Study, cells: Callable[[str], dict[str, Any]]) -> pd.DataFrame:
    """A row for each entrant. `label` is its name, marked if it counts its own nodes."""
    return pd.DataFrame([{"entrant": name, **cells(name), "label": name + study.mark(name)} for name in study.names])


def extremes(data: pd.DataFrame, key: str, what: str, form: Callable[[float], str]) -> str:
    """A reading that names the lowest and the highest row."""
    rows = data.dropna(subset=key).sort_values(key, kind="stable")
    if rows.empty:
        return "There is nothing to compare yet."
    low, high = (f"{form(rows[key].iloc[at])} ({rows['entrant'].iloc[at]})" for at in (0, -1))
    return f"{what} is {low}." if len(rows) == 1 else f"{what} runs from {low} to {high}."


def source_note(searches: Searches) -> str:
    return "On the same test positions." if searches.unit == "positions" else "On the moves of each entrant's games."


def _costs(searches: Searches, name: str) -> dict[str, Any]:
    return {
        **spread("mean_nodes", searches.mean(name, "nodes")),
        "median_nodes": _median(searches.column(name, "nodes")),
        **spread("mean_time_ms", searches.mean(name, "time_ms")),
        "median_time_ms": _median(searches.column(name, "time_ms")),
        "mean_depth": searches.column(name, "depth").mean(),
    }


def _median(values: "pd.Series[Any]") -> float:
    return float(values.median()) if values.notna().any() else np.nan


_COST_COLUMNS = [
    Column("mean_depth", "Depth", fixed(1)),
    Column("mean_nodes", "Mean [95%]", count, "Nodes per move", interval=True),
    Column("median_nodes", "Median", count, "Nodes per move"),
    Column("mean_time_ms", "Mean [95%]", significant, "Time per move (ms)", interval=True),
    Column("median_time_ms", "Median", significant, "Time per move (ms)"),
]


def summary(study: Study) -> Table:
    """Over the matches; over the test positions only if the config has no matches."""
    searches = study.matches if study.run.config["matches"] else study.positions
    played = pd.concat([study.run.games["white"], study.run.games["black"]]).value_counts()
    data = by_entrant(study, lambda n: {"games": played.get(n, 0), "moves": searches.count(n), **_costs(searches, n)})
    reading = extremes(data, "mean_nodes", "The mean of nodes per move", count)
    resampled = "pairs of games" if searches.unit == "moves" else "positions"
    note = f"{source_note(searches)} Depth is the mean in plies. Intervals resample {resampled}.{study.mark_note}"
    columns = [ENTRANT, Column("games", "Games", count), Column("moves", "Moves", count), *_COST_COLUMNS]
    return Table("summary", "Cost by entrant", reading, data, columns, note)


def position_costs(study: Study) -> Table | None:
    rows = study.run.positions
    if rows.empty:
        return None

    def cells(name: str) -> dict[str, Any]:
        own = rows[rows["entrant"] == name]
        graded = own["solved"].count()
        marks = {"graded": graded, "solved": own["solved"].sum() if graded else None, "failed": own["error"].count()}
        return {"positions": len(own), **marks, **_costs(study.positions, name)}

    data = by_entrant(study, cells)
    columns = [ENTRANT, Column("positions", "Positions", count)]
    reading = extremes(data, "mean_nodes", "The mean of nodes per position", count)
    if data["graded"].any():
        columns.append(Column("solved", f"Solved of {data['graded'].max():,}", count))
        reading = extremes(data, "solved", "The number solved", count)
    if data["failed"].any():
        columns.append(Column("failed", "Failed", count))
    note = f"Every search starts from a clean state, and entrants take turns in shuffled order.{study.mark_note}"
    return Table("positions_by_entrant", "Cost on the test positions", reading, data, columns + _COST_COLUMNS, note)


def minimal_tree(branching: Any, depth: Any) -> Any:
    """Knuth and Moore's best case for alpha-beta in a uniform tree, summed over plies as `nodes` is."""
    total = np.zeros(np.broadcast(branching, depth).shape)
    for ply in range(1, int(np.max(depth, initial=0)) + 1):
        total += np.where(ply <= depth, branching ** ((ply + 1) // 2) + branching ** (ply // 2) - 1.0, 0)
    return total


def tree_shape(study: Study) -> Table | None:
    searches = study.fairest

    def cells(name: str) -> dict[str, Any]:
        nodes, depth, moves = (searches.column(name, key).to_numpy() for key in ("nodes", "depth", "legal_moves"))
        # A budget's last iteration is unfinished, so its nodes belong to no depth.
        real = (nodes > 0) & (depth > 0) & (not is_budgeted(study.by_name[name]))
        nodes, depth, moves = nodes[real], depth[real], moves[real]

        def percent(part: str, whole: str) -> float:
            return 100 * float(ratio(searches.column(name, part).sum(min_count=1), searches.column(name, whole).sum()))

        return {
            "searches": int(searches.column(name, "nodes").gt(0).sum()),
            "branching_factor": np.exp(ratio((np.log(nodes) / depth).sum(), len(nodes))).item(),
            "first_move_cutoff_percent": percent("first_move_cutoffs", "cutoffs"),
            "table_hit_percent": percent("table_hits", "table_probes"),
            "times_minimal_tree": float(ratio(nodes.sum(), minimal_tree(moves, np.minimum(depth, 64)).sum())),
        }

    data = by_entrant(study, cells)
    if not data["searches"].any():
        return None
    columns = [
        ENTRANT,
        Column("searches", "Searches", count),
        Column("branching_factor", "Effective branching", fixed(2)),
        Column("first_move_cutoff_percent", "First-move cut-offs (%)", fixed(1)),
        Column("table_hit_percent", "Table hits (%)", fixed(1)),
        Column("times_minimal_tree", "× minimal tree", significant),
    ]
    note = (
        f"{source_note(searches)} Effective branching is the geometric mean of the depth-th root of nodes. Cut-offs "
        "by the first move are a share of all cut-offs, and hits a share of probes. The minimal tree is estimated by "
        "Knuth and Moore's formula for a uniform tree, with the root's number of legal moves as the branching factor; "
        f"checks and transpositions can take a real search below 1. Both need a fixed depth.{study.mark_note}"
    )
    reading = extremes(data, "branching_factor", "The effective branching factor", fixed(2))
    if data["branching_factor"].isna().all():
        reading = extremes(data, "first_move_cutoff_percent", "The percentage of cut-offs by the first move", fixed(1))
    return Table("tree_shape", "Shape of the search trees", reading, data, columns, note)


def cost_by_phase(study: Study) -> Table | None:
    searches = study.fairest
    if not searches:
        return None

    def cells(name: str) -> dict[str, Any]:
        phases, found = searches.column(name, "phase"), dict[str, Any]()
        for phase in PHASES:
            found[f"{phase}_searches"] = int((phases == phase).sum())
            for cost in ("nodes", "time_ms"):
                found[f"{phase}_mean_{cost}"] = searches.column(name, cost)[phases == phase].mean()
        return found

    data = by_entrant(study, cells)
    parts = (("searches", "n", count), ("mean_nodes", "Nodes", count), ("mean_time_ms", "ms", significant))
    seen = [phase for phase in PHASES if data[f"{phase}_searches"].any()]
    columns = [
        Column(f"{phase}_{key}", title, form, phase.capitalize()) for phase in seen for key, title, form in parts
    ]
    dearest = data[[f"{phase}_mean_time_ms" for phase in seen]].dropna(how="all").idxmax(axis=1).value_counts()
    reading = (
        f"The {str(dearest.index[0]).split('_')[0]} takes longest for {dearest.iloc[0]} of {dearest.sum()} entrants."
    )
    note = (
        f"{source_note(searches)} Means per move. The endgame has six pieces or fewer besides kings and pawns; before "
        f"that, the opening is the first ten moves.{study.mark_note}"
    )
    return Table("cost_by_phase", "Cost by phase of the game", reading, data, [ENTRANT, *columns], note)


def cpus_used(study: Study) -> list[str]:
    return sorted({*study.run.games["cpu"].dropna(), *study.run.positions["cpu"].dropna()})


def time_by_cpu(study: Study) -> Table | None:
    if len(cpus_used(study)) < 2:
        return None
    moves = study.matches.rows[["entrant", "game_id", "nodes", "time_ms"]]
    moves = moves.assign(cpu=moves["game_id"].map(study.run.games.set_index("game_id")["cpu"].astype("category")))
    parts = [
        rows.groupby(["entrant", "cpu"], observed=True)
        .agg(searches=("time_ms", "size"), mean_nodes=("nodes", "mean"), mean_time_ms=("time_ms", "mean"))
        .reset_index()
        .assign(source=source)
        for source, rows in (("matches", moves), ("positions", study.positions.rows))
        if len(rows)
    ]
    columns = [
        Column("source", "Data"),
        Column("entrant", "Entrant"),
        Column("cpu", "CPU"),
        Column("searches", "Moves", count),
    ]
    columns += [Column("mean_nodes", "Mean nodes", count), Column("mean_time_ms", "Mean time (ms)", significant)]
    reading = "The other tables pool these CPUs: cite times from one CPU's rows here."
    return Table("time_by_cpu", "Time by CPU", reading, pd.concat(parts, ignore_index=True), columns)
