"""Internal iterative reduction: a node that has no table move is ordered badly, and has seldom mattered so far."""

from engine.core.board.position import NO_MOVE
from engine.core.jit import technique
from engine.core.state import State


@technique(otherwise=0)
def internal_reduction(state: State, depth: int, table_move: int) -> int:
    reduced = state.options.iir != 0 and depth >= state.options.iir_depth and table_move == NO_MOVE
    state.counters.internal_reductions += reduced
    return int(reduced)
