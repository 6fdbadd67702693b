"""The static exchange evaluation, in plain python-chess."""

import chess

from engine.constants import EXCHANGE_VALUES

_WORTH = dict(zip(chess.PIECE_TYPES, EXCHANGE_VALUES, strict=True))


def exchange(board: chess.Board, move: chess.Move) -> int:
    """What the move wins if each side goes on taking on its square, with its least piece, for as long as that pays."""
    square, occupied = move.to_square, board.occupied ^ 1 << move.from_square
    gain = _WORTH[board.piece_type_at(square) or chess.PAWN] * board.is_capture(move)
    if board.is_en_passant(move):
        occupied ^= 1 << (square ^ 8)
    standing = move.promotion or board.piece_type_at(move.from_square) or chess.PAWN
    gain += _WORTH[move.promotion or chess.PAWN] - _WORTH[chess.PAWN]
    if standing == chess.KING:  # Nothing can take it, though it may castle onto a rook that is attacked.
        return gain
    return gain - _recapture(board, square, standing, not board.turn, occupied, 0 if board.turn else 56)


def _recapture(board: chess.Board, square: int, victim: int, color: bool, occupied: int, view: int) -> int:
    """Of equal pieces the one on the lowest square takes, as the first mover sees the board. Pins are ignored."""
    own, others = (board.attackers_mask(side, square, occupied) & occupied for side in (color, not color))
    takers = [(board.piece_type_at(origin) or 0, origin ^ view) for origin in chess.scan_forward(own)]
    if not takers or (min(takers)[0] == chess.KING and others):
        return 0
    piece, origin = min(takers)
    placed = chess.QUEEN if piece == chess.PAWN and chess.square_rank(square) in (0, 7) else piece
    gain = _WORTH[victim] + _WORTH[placed] - _WORTH[piece]
    return max(0, gain - _recapture(board, square, placed, not color, occupied ^ 1 << (origin ^ view), view))
