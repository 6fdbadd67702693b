"""Time by the best move's share of the nodes: if the other moves were refuted quickly, the choice is clear."""

from engine.core.board.position import FROM_TO
from engine.core.jit import technique
from engine.core.jit.intrinsics import clear, unsigned
from engine.core.state import State


@technique(otherwise=None)
def forget_efforts(state: State) -> None:
    if state.options.best_move_time:
        clear(state.efforts)


@technique(otherwise=None)
def note_effort(state: State, move: int, nodes_before: int) -> None:
    """After a move of the root."""
    state.efforts.nodes[unsigned(move & FROM_TO)] += state.counters.nodes - nodes_before


@technique(otherwise=0)
def extra_time(state: State) -> int:
    """Nanoseconds by which to put off the last iteration, in proportion to the span from that moment to the stop.

    So it shrinks where the clock brings the stop forward, and it is the same after `ponderhit`.
    """
    if not state.options.best_move_time:
        return 0
    share = state.efforts.nodes[unsigned(state.root_move & FROM_TO)] / max(state.counters.nodes, 1)
    return int(max(state.cancel_at - state.last_iteration_at, 0) / 3 * (1.6 - 1.8 * share))
