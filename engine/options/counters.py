"""Every counter of the search.

From a line here follow the field in compiled code, the field of `SearchResult` and `harness.Reply`, and the column
of `moves.csv` and `positions.csv`. A new counter goes last, and `_RAISED_BY` says which entrants have its column.
"""

from collections.abc import Collection, Mapping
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
    singular_trials: Count
    multi_cuts: Count
    probcut_trials: Count
    probcut_cutoffs: Count


COUNTERS = tuple(Counters.__annotations__)
LATER_COUNTERS = COUNTERS[COUNTERS.index("qnodes") + 1 :]
"""Those of single techniques. They come last in a result and in a row."""
_RAISED_BY = {
    "killer": ("killer_tries", "killer_cutoffs"),
    "countermove": ("countermove_tries", "countermove_cutoffs"),
    "captures: see": ("losing_captures",),
    "aspiration": ("aspiration_misses",),
    "draws: tree": ("tree_draws",),
    "null_move": ("null_tries", "null_cutoffs", "null_verifications"),
    "lmr": ("reductions", "researches"),
    "futility": ("futility_prunes",),
    "reverse_futility": ("reverse_futility_prunes",),
    "late_move_pruning": ("late_move_prunes",),
    "see_pruning": ("see_prunes",),
    "check_extension": ("extensions",),
    "iir": ("internal_reductions",),
    "singular": ("singular_trials", "multi_cuts", "extensions"),
    "probcut": ("probcut_trials", "probcut_cutoffs"),
    "algorithm: mcts": ("simulations", "tree_full", "tree_draws"),
    "playout: random": ("playout_nodes",),
    "def reduce": ("reductions", "researches", "extensions"),
}
"""By an option that is not off, one value of an option, or a plug-in's function. Any search may raise the others."""


def idle_counters(options: Mapping[str, object], hooks: Collection[str] = ()) -> set[str]:
    """Those that always stay 0, under options as plain data and with a plug-in that has these functions."""
    used = {key for key, value in options.items() if value not in (False, "off")}
    used |= {f"{key}: {options[key]}" for key in used} | {f"def {hook}" for hook in hooks}
    raised = {counter for cause in used for counter in _RAISED_BY.get(cause, ())}
    return {counter for counters in _RAISED_BY.values() for counter in counters} - raised
