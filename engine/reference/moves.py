"""The orders that need no memory: the base order, and that of captures."""

from collections import Counter

import chess

from engine.constants import MIXER
from engine.options import Options


def base_order(board: chess.Board) -> list[chess.Move]:
    """Legal moves by piece, from square, to square and promotion, with squares seen from the mover's side."""
    view = 0 if board.turn == chess.WHITE else 56
    return sorted(
        board.legal_moves,
        key=lambda m: (
            board.piece_type_at(m.from_square),
            m.from_square ^ view,
            m.to_square ^ view,
            -(m.promotion or 0),
        ),
    )


def listed_moves(board: chess.Board, options: Options) -> list[chess.Move]:
    """In the order that `base_order` and `order_seed` ask for."""
    moves = base_order(board)
    if options.base_order != "shuffled":
        return moves[::-1] if options.base_order == "reversed" else moves
    seen, view = (board, 0) if board.turn == chess.WHITE else (board.mirror(), 56)
    salt = _mix(seen.occupied_co[chess.WHITE] ^ options.order_seed)
    for squares in (seen.pawns, seen.knights, seen.bishops, seen.rooks, seen.queens, seen.kings):
        salt = _mix(salt ^ squares)

    def ticket(move: chess.Move) -> int:
        return _mix(salt ^ move.from_square ^ view ^ (move.to_square ^ view) << 6 ^ (move.promotion or 1) - 1 << 12)

    return sorted(moves, key=ticket, reverse=True)


def _mix(value: int) -> int:
    value = (value ^ value >> 32) * MIXER % 2**64
    return (value ^ value >> 29) * MIXER % 2**64


def is_quiet(board: chess.Board, move: chess.Move) -> bool:
    return not (board.is_capture(move) or move.promotion)


def captures_among(board: chess.Board, moves: list[chess.Move]) -> list[chess.Move]:
    """Most valuable victim first, then least valuable attacker."""
    captures = filter(board.is_capture, moves)
    return sorted(
        captures, key=lambda m: (-(board.piece_type_at(m.to_square) or 1), board.piece_type_at(m.from_square))
    )


def count_node(counts: Counter[str], ply: int, **also: int) -> None:
    """A move has led to a node at this ply."""
    counts.update(nodes=1, **also)
    counts["seldepth"] = max(counts["seldepth"], ply)
