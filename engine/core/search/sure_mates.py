"""`sure_mates`: a mate comes no later than announced. The table keeps its proof, and the root falls back on that."""

from engine.constants import MATE, MAX_STATIC
from engine.core.board.movegen import legal_form
from engine.core.jit import technique
from engine.core.jit.intrinsics import signed
from engine.core.search.table import stored_lower, stored_move
from engine.core.state import State


@technique(otherwise=0)
def recall_mate(state: State, score: int) -> int:
    """After an iteration: if the table knows a quicker mate, choose its move and return its score. Otherwise 0."""
    root = state.stack[0]
    if not state.options.sure_mates or state.request.banned_count:
        return 0
    known, move = stored_lower(state, root, signed(0)), legal_form(root, stored_move(state, root))
    if known <= max(score, MAX_STATIC) or not move:
        return 0
    state.root_move, root.line[0], root.line_length = move, move, 1
    return known


@technique(otherwise=False)
def may_mate_sooner(state: State, depth: int, score: int) -> bool:
    """A mate from the table can lie far past this depth."""
    return state.options.sure_mates != 0 and depth < MATE - abs(score)
