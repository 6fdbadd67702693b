"""Draws by the game's history, at the root. They are found before the search starts, off the clock."""

from engine.core.board.attacks import EMPTY, PAWN
from engine.core.board.movegen import is_checkmate
from engine.core.board.position import DRAWS, IDENTITY, OTHER_VIEW, full_key, is_capture, make_move, piece_of, take_back
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import signed
from engine.core.state import FIFTY_MOVES, Moves, State, Switches
from engine.options import code_of

_SECOND = code_of("repetition", "second")


@inlined
def draws_on_return(options: Switches) -> bool:
    """Whether a position that has stood once is a draw when it stands again."""
    return options.repetition == _SECOND


@compiled
def trace_game(state: State) -> None:
    """Put the keys of the positions that may stand again into the path, before the root's."""
    request, earlier = state.request, state.stack[1].position
    for back in range(1, min(request.halfmoves, FIFTY_MOVES) + 1):
        state.path[FIFTY_MOVES - back] = EMPTY
        if back <= request.past_count:
            move = signed(state.past[request.past_count - back]) ^ OTHER_VIEW * (request.black ^ back & 1)
            take_back(state.stack[min(back - 1, 1)].position, move, earlier)
            state.path[FIFTY_MOVES - back] = full_key(earlier)


@compiled
def find_draws(state: State) -> None:
    """Sort out the root's listed moves. Under `draws: tree` none is returning, as the search sees where it leads."""
    request, root, child = state.request, state.stack[0], state.stack[1]
    state.drawing.count = state.returning.count = 0
    is_last = request.halfmoves >= FIFTY_MOVES - 1
    for at in range(root.count if request.past_count >= 3 or is_last else 0):
        move = signed(root.moves[at])
        if piece_of(move) == PAWN or is_capture(root.position, move):
            continue
        make_move(state.weights, root.position, move, child.position)
        key, stood = full_key(child.position), 0
        for back in range(3, request.past_count + 1, 2):
            stood += state.path[FIFTY_MOVES - back] == key
        if stood + draws_on_return(state.options) >= 2 or (is_last and not is_checkmate(child)):
            _add(state.drawing, move)
        elif stood and not state.options.draws:
            _add(state.returning, move)


@inlined
def _add(some: Moves, move: int) -> None:
    some.moves[some.count] = move & IDENTITY
    some.count += 1


@inlined
def _has(some: Moves, move: int) -> bool:
    found = False
    for at in range(some.count):
        found |= move & IDENTITY == some.moves[at]
    return found


@inlined
def flag_drawing_moves(state: State) -> None:
    root = state.stack[0]
    for at in range(root.count if state.drawing.count else 0):
        root.moves[at] |= DRAWS * _has(state.drawing, signed(root.moves[at]))


@inlined
def as_table_move(options: Switches, move: int) -> int:
    """A move that keeps its flag differs from its plain twin, so the root lists both.

    That costs one node. Runs under `repetition: second` have counted it, and must resume with the same counts.
    """
    return move if draws_on_return(options) else move & ~DRAWS


@inlined
def is_returning(state: State, move: int) -> bool:
    """Whether it leads to a position that has stood once. That is no draw yet, but it can be no progress either."""
    return _has(state.returning, move)
