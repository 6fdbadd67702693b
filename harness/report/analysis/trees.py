"""The shape of each entrant's search trees."""

from typing import Any, NamedTuple

import numpy as np

from engine.options import LATER_COUNTERS
from harness.players.imported import IMPORTED
from harness.report.analysis.comparisons import is_budgeted
from harness.report.analysis.study import Study
from harness.stats.estimates import ratio

_AT_ONCE = 1_000_000
"""Searches. A large run has no room for arithmetic on all of them."""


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
    # A budget's last iteration is unfinished, so its nodes belong to no depth. An imported limit is unknown.
    by_depth = not is_budgeted(entrant) and entrant["kind"] != IMPORTED
    counted = searches.column(name, "nodes").to_numpy() > 0
    real = counted & (searches.column(name, "depth").to_numpy() > 0) & by_depth
    nodes, depth, moves = (searches.column(name, key).to_numpy()[real] for key in ("nodes", "depth", "legal_moves"))
    parts = [slice(at, at + _AT_ONCE) for at in range(0, len(nodes), _AT_ONCE)]
    logs = sum((np.log(nodes[own]) / depth[own]).sum() for own in parts)
    minimal = sum(minimal_tree(moves[own], np.minimum(depth[own], 64)).sum() for own in parts)

    return Shape(
        searches=int(counted.sum()),
        branching_factor=np.exp(ratio(logs, len(nodes))).item(),
        first_move_cutoff_percent=searches.percent(name, "first_move_cutoffs", "cutoffs"),
        table_hit_percent=searches.percent(name, "table_hits", "table_probes"),
        times_minimal_tree=float(ratio(nodes.sum(), minimal)),
    )


def counters_of(study: Study) -> dict[str, list[float]]:
    """Each entrant's mean per search, for the techniques' own counters that some entrant used."""
    searches = study.fairest
    used = [counter for counter in LATER_COUNTERS if searches.rows[counter].gt(0).any()]
    return {counter: [searches.column(name, counter).mean() for name in study.names] for counter in used}
