"""Late-move reductions: with good ordering a late quiet move is seldom the best, so search it less deeply at first."""

import math

import numpy as np

from engine.core.board.position import is_quiet
from engine.core.jit import technique
from engine.core.jit.intrinsics import unsigned
from engine.core.jit.records import Array, constant
from engine.core.search.quiets import merit_of
from engine.core.search.tree import is_improving, node_at
from engine.core.search.window import is_principal
from engine.core.state import MAX_MOVES, State

_LOGS: Array[int] = constant([int(100 * math.log(max(n, 1))) for n in range(MAX_MOVES + 1)], np.int64)


@technique(otherwise=0)
def late_move_reduction(state: State, ply: int, depth: int, alpha: int, beta: int, number: int) -> int:
    """Plies to take off the `number`-th move of the node at `ply`, just played. At least one ply is left."""
    options, node, child = state.options, node_at(state, ply), node_at(state, ply + 1)
    if not options.lmr or depth < options.lmr_depth or number < options.lmr_move:
        return 0
    is_forcing = (node.position.checkers | child.position.checkers) != 0 and not options.prune_checks
    if is_forcing or not is_quiet(node.position, child.last_move):
        return 0
    plies = (_LOGS[unsigned(depth)] * _LOGS[unsigned(number)] + options.lmr_base) // options.lmr_divisor
    plies += 1 - (node.position.checkers != 0 or is_improving(state, node)) - is_principal(options, alpha, beta)
    if options.quiets:
        plies -= (merit_of(state, node, child.last_move) + options.lmr_history // 2) // options.lmr_history
    return max(0, min(plies, depth - 2))
