"""Why killers save nodes, and how far the saving depends on the order that they improve on."""

from collections import defaultdict
from typing import NamedTuple

from engine import Options
from engine.options import OPTIONS
from harness.report.analysis import savings
from harness.report.analysis.comparisons import Comparison, Described, limits
from harness.report.analysis.study import Study
from harness.stats.estimates import Estimate


class Use(NamedTuple):
    entrant: str
    searches: int
    mean_tries: float
    mean_cutoffs: float
    success_percent: float
    """Of the tries."""
    share_percent: float
    """Of all its cut-offs."""
    base_first_move_percent: float
    """The share of cut-offs that came from a node's first move, in the same search without killers."""
    first_move_percent: float


def uses(study: Study) -> list[Use]:
    """Of the entrants that tried a killer."""
    searches, found = study.fairest, []
    bases = {
        c.names[1]: c.names[0] for c in study.all_comparisons if c.option == "killer" and c.base["killer"] == "off"
    }
    for name in study.names:
        tries, won = searches.column(name, "killer_tries"), searches.column(name, "killer_cutoffs")
        if tries.sum():
            shares = [searches.percent(name, "killer_cutoffs", whole) for whole in ("killer_tries", "cutoffs")]
            firsts = [searches.percent(own, "first_move_cutoffs", "cutoffs") for own in (bases.get(name, ""), name)]
            found.append(Use(name, int(tries.count()), tries.mean(), won.mean(), *shares, *firsts))
    return found


def keep_the_move(study: Study) -> bool:
    """Through the history table, or what is kept between moves, killers can reach the root and break a tie."""
    bases = [c.base for c in study.comparisons if c.option == "killer"]
    return bool(bases) and all(Options(**{key: base[key] for key in OPTIONS}).keeps_move for base in bases)


class Order(NamedTuple):
    base_order: str
    order_seed: int | None
    captures: str

    @classmethod
    def of(cls, entrant: Described) -> "Order":
        seed = entrant["order_seed"] if entrant["base_order"] == "shuffled" else None
        return cls(entrant["base_order"], seed, entrant["captures"])


class InOrder(NamedTuple):
    comparison: Comparison
    order: Order
    base_mean_nodes: float
    variant_mean_nodes: float
    saving: Estimate


def by_order(study: Study) -> list[InOrder]:
    """On the test positions: of the searches that killers were added to in several orders, the first of the deepest."""
    searches, alike = study.positions, defaultdict(list)
    for own in savings.measured(study, searches):
        if own.option == "killer" and own.base["killer"] == "off":
            alike[repr([own.variant[key] for key in OPTIONS if key not in Order._fields])].append(own)
    several = [group for group in alike.values() if len({Order.of(own.base) for own in group}) > 1]
    added = max(several, key=lambda group: limits(group[0].base), default=[])
    return [
        InOrder(
            own,
            Order.of(own.base),
            searches.mean(own.names[0], "nodes").value,
            searches.mean(own.names[1], "nodes").value,
            savings.saving_of(searches, own, "nodes"),
        )
        for own in added
    ]
