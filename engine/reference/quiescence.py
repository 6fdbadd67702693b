"""Past the horizon, search captures and promotions until the position is quiet."""

from collections import Counter

import chess

from engine.constants import INFINITY, MATE
from engine.reference.hooks import Hooks
from engine.reference.moves import captures_among, count_node, listed_moves


def quiesce(board: chess.Board, hooks: Hooks, counts: Counter[str], ply: int, alpha: int, beta: int) -> int:
    options = hooks.options
    if board.is_checkmate():
        return ply - MATE
    full = options.quiescence == "full"
    if full and not board.occupied_co[board.turn] & ~(board.pawns | board.kings) and board.is_stalemate():
        return 0
    evading, best = full and board.is_check(), -INFINITY
    if not evading:
        counts["leaves"] += 1
        best = hooks.evaluate(board, ply)
    moves = listed_moves(board, options)
    others = [move for move in moves if not board.is_capture(move) and (evading or move.promotion)]
    for move in captures_among(board, moves) + others:
        if best >= beta + (options.cutoff == "strict"):
            break
        board.push(move)
        count_node(counts, ply + 1, qnodes=1)
        best = max(best, -quiesce(board, hooks, counts, ply + 1, -beta, -max(alpha, best)))
        board.pop()
    return best
