"""Every counter of the search.

From a line here follow the field in compiled code, the field of `SearchResult` and `harness.Reply`, and the column
of `moves.csv` and `positions.csv`. A new counter goes last.
"""

from typing import Generic, TypeVar

Count = TypeVar("Count")


class Counters(Generic[Count]):
    """Each is a sum over all iterations and re-searches."""

    nodes: Count
    """Positions entered by making a move. The root does not count."""
    leaves: Count
    """Static evaluations in the tree."""
    cutoffs: Count
    first_move_cutoffs: Count
    table_hits: Count
    """Probes that ended a node with a stored score."""
    table_probes: Count
    qnodes: Count
    """The part of `nodes` that lies past the horizon."""
    killer_tries: Count
    killer_cutoffs: Count
    countermove_tries: Count
    countermove_cutoffs: Count
    losing_captures: Count
    aspiration_misses: Count
    tree_draws: Count
    null_tries: Count
    null_cutoffs: Count
    null_verifications: Count
    reductions: Count
    researches: Count
    futility_prunes: Count
    reverse_futility_prunes: Count
    late_move_prunes: Count
    see_prunes: Count
    extensions: Count
    internal_reductions: Count
    simulations: Count
    playout_nodes: Count
    tree_full: Count


COUNTERS = tuple(Counters.__annotations__)
LATER_COUNTERS = COUNTERS[COUNTERS.index("qnodes") + 1 :]
"""Those of single techniques. They come last in a result and in a row."""
