"""How many plies the null move and a late move lose."""

import math

import chess

from engine.constants import MAX_STATIC
from engine.options import Options
from engine.static import static_score


def officers(board: chess.Board) -> int:
    """The mover's pieces, but for king and pawns."""
    return (board.occupied_co[board.turn] & ~(board.pawns | board.kings)).bit_count()


def null_move_reduction(board: chess.Board, options: Options, depth: int, beta: int) -> int:
    """Below the root. 0 if the node may not try a null move."""
    if options.null_move == "off" or depth < 2 or not board.peek() or board.is_check() or not officers(board):
        return 0
    if static_score(board, options.evaluation) < beta or abs(beta) > MAX_STATIC:
        return 0
    return 3 + depth // 4 if options.null_move == "on" else int(options.null_move)


def late_move_reduction(
    board: chess.Board, options: Options, move: chess.Move, depth: int, ply: int, number: int
) -> int:
    """For a node's `number`-th move, before it is played."""
    if not options.lmr or depth < 3 or number < 3 or board.is_check() or board.is_capture(move) or move.promotion:
        return 0
    if board.gives_check(move):
        return 0
    plies = (int(100 * math.log(depth)) * int(100 * math.log(number)) + 17_000) // 22_000
    plies += not _is_improving(board, options, ply)
    return max(0, min(plies, depth - 2))


def _is_improving(board: chess.Board, options: Options, ply: int) -> bool:
    if ply < 2:
        return True
    before = board.copy(stack=2)
    before.pop()
    before.pop()
    return before.is_check() or static_score(board, options.evaluation) > static_score(before, options.evaluation)
