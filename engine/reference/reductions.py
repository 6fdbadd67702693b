"""How many plies the null move and a late move lose."""

import math

import chess

from engine.constants import MAX_STATIC
from engine.reference.hooks import Hooks


def officers(board: chess.Board) -> int:
    """The mover's pieces, but for king and pawns."""
    return (board.occupied_co[board.turn] & ~(board.pawns | board.kings)).bit_count()


def null_move_reduction(board: chess.Board, hooks: Hooks, depth: int, ply: int, beta: int) -> int:
    """Below the root. 0 if the node may not try a null move."""
    options = hooks.options
    if options.null_move == "off" or depth < 2 or not board.peek() or board.is_check() or not officers(board):
        return 0
    if abs(beta) > MAX_STATIC or hooks.static(board, ply) < beta:
        return 0
    return 3 + depth // 4 if options.null_move == "on" else int(options.null_move)


def late_move_reduction(board: chess.Board, hooks: Hooks, move: chess.Move, depth: int, ply: int, number: int) -> int:
    """For a node's `number`-th move, before it is played."""
    if not hooks.options.lmr or depth < 3 or number < 3 or board.is_check():
        return 0
    if board.is_capture(move) or move.promotion or board.gives_check(move):
        return 0
    plies = (int(100 * math.log(depth)) * int(100 * math.log(number)) + 17_000) // 22_000
    plies += not _is_improving(board, hooks, ply)
    return max(0, min(plies, depth - 2))


def _is_improving(board: chess.Board, hooks: Hooks, ply: int) -> bool:
    if ply < 2:
        return True
    before = board.copy(stack=3)
    before.pop()
    before.pop()
    return before.is_check() or hooks.static(board, ply) > hooks.static(before, ply - 2)
