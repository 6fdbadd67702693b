"""A whole evaluation, for `evaluation: none`: material, squares, pawns, mobility and the king's safety."""

import chess

from engine.plugins import Node, popcount, squares

PARAMS = {"mobility": 3, "castling": 15, "king_danger": 8}
VALUES = (0, 100, 320, 330, 500, 950, 0)  # by piece type, from chess.PAWN, 1, to chess.KING, 6


def centre(square: int) -> int:
    """0 in a corner, and 6 in the centre."""
    file, rank = chess.square_file(square), chess.square_rank(square)
    return min(file, 7 - file) + min(rank, 7 - rank)


# Each table is by square, from White's side. This part of the file is ordinary Python.
CENTRE = [centre(square) - 3 for square in chess.SQUARES]
ADVANCE = [(0, 0, 5, 15, 30, 60, 100, 0)[chess.square_rank(square)] for square in chess.SQUARES]
KING_AT_HOME = [(20, 30, 15, 0, 0, 5, 30, 20)[square % 8] - 25 * (square // 8) for square in chess.SQUARES]


def side_score(node: Node, color: bool) -> int:
    """What one side has. `opening` counts while there are many pieces, and `ending` when there are few."""
    view = 0 if color == chess.WHITE else 56  # square ^ 56 is the same square from Black's side
    always = opening = ending = 0

    for piece_type in (chess.PAWN, chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN):
        always += VALUES[piece_type] * popcount(node.pieces(piece_type, color))
    for square in squares(node.pieces(chess.KNIGHT, color) | node.pieces(chess.BISHOP, color)):
        always += 5 * CENTRE[square]
    if popcount(node.pieces(chess.BISHOP, color)) >= 2:
        always += 30
    always += node.params.mobility * node.move_count(color)

    pawns = node.pieces(chess.PAWN, color)
    opening += 20 * popcount(pawns & chess.BB_CENTER)
    for square in squares(pawns):
        ending += ADVANCE[square ^ view]

    king = node.king(color)
    opening += KING_AT_HOME[king ^ view]
    ending += 10 * CENTRE[king]
    if node.has_kingside_castling_rights(color) or node.has_queenside_castling_rights(color):
        opening += node.params.castling
    for square in squares(node.attacks(king) & ~node.occupied):
        if node.is_attacked_by(not color, square):
            opening -= node.params.king_danger

    score: int = always + (opening * node.phase + ending * (24 - node.phase)) // 24
    return score


def evaluate(node: Node) -> int:
    """Centipawns for the side to move."""
    return side_score(node, node.turn) - side_score(node, not node.turn)
