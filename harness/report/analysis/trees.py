"""The shape of each entrant's search trees."""

from typing import Any, NamedTuple

import numpy as np

from engine.options import LATER_COUNTERS
from harness.players.imported import IMPORTED
from harness.report.analysis.comparisons import is_budgeted
from harness.report.analysis.study import Study
from harness.stats.estimates import ratio


class Shape(NamedTuple):
    searches: int
    branching_factor: float
    first_move_cutoff_percent: float
    table_hit_percent: float
    times_minimal_tree: float


def minimal_tree(branching: Any, depth: Any) -> Any:
    """Knuth and Moore's best case for alpha-beta in a uniform tree, summed over plies as `nodes` is."""
    total = np.zeros(np.broadcast(branching, depth).shape)
    for ply in range(1, int(np.max(depth, initial=0)) + 1):
        total += np.where(ply <= depth, branching ** ((ply + 1) // 2) + branching ** (ply // 2) - 1.0, 0)
    return total


def shape_of(study: Study, name: str) -> Shape:
    searches, entrant = study.fairest, study.by_name[name]
    nodes, depth, moves = (searches.column(name, key).to_numpy() for key in ("nodes", "depth", "legal_moves"))
    # A budget's last iteration is unfinished, so its nodes belong to no depth. An imported limit is unknown.
    real = (nodes > 0) & (depth > 0) & (not is_budgeted(entrant) and entrant["kind"] != IMPORTED)
    nodes, depth, moves = nodes[real], depth[real], moves[real]

    return Shape(
        searches=int((searches.column(name, "nodes") > 0).sum()),
        branching_factor=np.exp(ratio((np.log(nodes) / depth).sum(), len(nodes))).item(),
        first_move_cutoff_percent=searches.percent(name, "first_move_cutoffs", "cutoffs"),
        table_hit_percent=searches.percent(name, "table_hits", "table_probes"),
        times_minimal_tree=float(ratio(nodes.sum(), minimal_tree(moves, np.minimum(depth, 64)).sum())),
    )


def counters_of(study: Study) -> dict[str, list[float]]:
    """Each entrant's mean per search, for the techniques' own counters that some entrant used."""
    searches = study.fairest
    used = [counter for counter in LATER_COUNTERS if searches.rows[counter].gt(0).any()]
    return {counter: [searches.column(name, counter).mean() for name in study.names] for counter in used}
