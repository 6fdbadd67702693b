"""Draws by history, at the root. `engine.reference.rules.history_moves` finds the moves."""

from engine.core.board.position import DRAWS, IDENTITY
from engine.core.jit import inlined
from engine.core.state import State, Switches
from engine.options import code_of

_SECOND = code_of("repetition", "second")


@inlined
def draws_on_return(options: Switches) -> bool:
    """Whether a position that has stood once is a draw when it stands again."""
    return options.repetition == _SECOND


@inlined
def flag_drawing_moves(state: State) -> None:
    root = state.stack[0]
    for drawing in range(state.request.drawing_count):
        for at in range(root.count):
            if root.moves[at] & IDENTITY == state.drawing[drawing]:
                root.moves[at] |= DRAWS


@inlined
def as_table_move(options: Switches, move: int) -> int:
    """A move that keeps its flag differs from its plain twin, so the root lists both.

    That costs one node. Runs under `repetition: second` have counted it, and must resume with the same counts.
    """
    return move if draws_on_return(options) else move & ~DRAWS


@inlined
def is_returning(state: State, move: int) -> bool:
    """Whether it leads to a position that has stood once. That is no draw yet, but it can be no progress either."""
    returning = False
    for at in range(state.request.returning_count):
        returning |= move & IDENTITY == state.returning[at]
    return returning
