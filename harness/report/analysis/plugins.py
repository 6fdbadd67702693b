"""Each entrant with a plug-in beside its twin, which is the same without, and the plug-ins' own counters."""

from typing import NamedTuple

from harness.report.analysis.comparisons import Described, differing, fixed_depth
from harness.report.analysis.study import RunStudy
from harness.store.manifest import plugin_columns


class Twins(NamedTuple):
    entrant: Described
    twin: Described | None
    positions: int
    """Those that both searched to one fixed depth."""
    same_score: int
    same_move: int


def twins(study: RunStudy) -> list[Twins]:
    plain, found = [own for own in study.entrants if own["kind"] == "builtin" and not own.get("plugin")], []
    for entrant in study.entrants:
        if entrant.get("plugin"):
            twin = next((own for own in plain if differing(own, entrant) == ["plugin"]), None)
            if twin is None or not fixed_depth(entrant):
                found.append(Twins(entrant, twin, 0, 0, 0))
                continue
            both = study.positions.side_by_side(twin["entrant"], entrant["entrant"], "score", "move")
            same = (int((both[column] == both[f"{column}_variant"]).sum()) for column in ("score", "move"))
            found.append(Twins(entrant, twin, len(both), *same))
    return found


class Count(NamedTuple):
    entrant: str
    counter: str
    searches: int
    mean: float
    per_1000_nodes: float


def counts(study: RunStudy) -> list[Count]:
    """On the test positions, or else in the games."""
    columns, found = plugin_columns(study.run.manifest), []
    if not columns:
        return []
    rows = study.positions.rows if study.positions else study.run.read_moves(["entrant", "nodes", *columns])
    for name in study.names:
        own = rows[rows["entrant"] == name]
        for column in columns:
            if len(counted := own[own[column].notna()]):
                total, nodes = float(counted[column].astype("float64").sum()), float(counted["nodes"].sum())
                found.append(Count(name, column, len(counted), total / len(counted), 1000 * total / (nodes or 1)))
    return found
