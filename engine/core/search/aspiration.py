"""Aspiration windows: the score will be near the last one, and a narrow window around it cuts off sooner."""

from engine.constants import INFINITY
from engine.core.jit import technique
from engine.core.state import State
from engine.options.kinds import ON

_USUAL = 20
_WIDEST = 1000


@technique(otherwise=0)
def aspiration_width(state: State, depth: int, misses: int) -> int:
    """How far the window reaches to each side of the last score; 0 without aspiration. Each miss doubles it."""
    if not state.options.aspiration or depth == 1:
        return 0
    state.counters.aspiration_misses += misses > 0
    width = (_USUAL if state.options.aspiration == ON else state.options.aspiration) << misses
    return width if width <= _WIDEST else 2 * INFINITY
