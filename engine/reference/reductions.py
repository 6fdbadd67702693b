"""How many plies the null move and a late move lose."""

import math

import chess

from engine.constants import MAX_STATIC
from engine.options import Options
from engine.reference.hooks import Hooks


def officers(board: chess.Board) -> int:
    """The mover's pieces, but for king and pawns."""
    return (board.occupied_co[board.turn] & ~(board.pawns | board.kings)).bit_count()


def null_move_reduction(board: chess.Board, hooks: Hooks, depth: int, ply: int, beta: int) -> int:
    """Below the root. 0 if the node may not try a null move."""
    options = hooks.options
    if options.null_move == "off" or depth < options.null_move_depth or not board.peek() or board.is_check():
        return 0
    if not officers(board) or abs(beta) > MAX_STATIC or hooks.static(board, ply) < beta:
        return 0
    usual = options.null_move_base + depth // options.null_move_divisor
    return usual if options.null_move == "on" else int(options.null_move)


def trusts_null_move(board: chess.Board, options: Options, depth: int) -> bool:
    return officers(board) > options.null_move_verify_pieces and depth < options.null_move_verify_depth


def late_move_reduction(board: chess.Board, hooks: Hooks, move: chess.Move, depth: int, ply: int, number: int) -> int:
    """For a node's `number`-th move, before it is played."""
    options = hooks.options
    if not options.lmr or depth < options.lmr_depth or number < options.lmr_move or board.is_check():
        return 0
    if board.is_capture(move) or move.promotion or board.gives_check(move):
        return 0
    plies = (int(100 * math.log(depth)) * int(100 * math.log(number)) + options.lmr_base) // options.lmr_divisor
    plies += not _is_improving(board, hooks, ply)
    return max(0, min(plies, depth - 2))


def _is_improving(board: chess.Board, hooks: Hooks, ply: int) -> bool:
    if ply < 2:
        return True
    before = board.copy(stack=3)
    before.pop()
    before.pop()
    return before.is_check() or hooks.static(board, ply) > hooks.static(before, ply - 2)
