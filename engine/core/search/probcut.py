"""ProbCut: if a capture is far above beta in a shallow search, it would hold beta in the full one too.

After Buro, "ProbCut: An Effective Selective Extension of the Alpha-Beta Algorithm".
"""

from engine.constants import MAX_STATIC
from engine.core.jit import technique
from engine.core.search.tree import UNKNOWN
from engine.core.search.window import may_prune
from engine.core.state import Node, State

REDUCTION = 3


@technique(otherwise=UNKNOWN)
def probcut_bar(state: State, node: Node, depth: int, alpha: int, beta: int) -> int:
    """What a good capture must reach, or `UNKNOWN` if the node has no trial."""
    options = state.options
    if not options.probcut or depth < options.probcut_depth or not may_prune(options, node, alpha, beta):
        return UNKNOWN
    if abs(beta) + options.probcut_margin > MAX_STATIC:
        return UNKNOWN
    state.counters.probcut_trials += 1
    return beta + options.probcut_margin
