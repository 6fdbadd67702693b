"""A bonus for each pawn that no enemy pawn can stop or take, which grows as it advances."""

import chess

from engine.plugins import Node, squares

PARAMS = {"percent": 100}
BONUS = (0, 5, 10, 20, 40, 70, 110, 0)  # by rank, from the pawn's own side


def ahead(square: int, color: bool) -> int:
    """The squares in front of a pawn, on its file and those beside it."""
    near = [other for other in chess.SQUARES if abs(other % 8 - square % 8) <= 1]
    return sum(1 << other for other in near if (other // 8 - square // 8) * (1 if color else -1) > 0)


AHEAD = [[ahead(square, color) for square in chess.SQUARES] for color in (chess.BLACK, chess.WHITE)]


def bonus(node: Node, color: bool) -> int:
    total, enemies = 0, node.pieces(chess.PAWN, not color)
    for square in squares(node.pieces(chess.PAWN, color)):
        if not AHEAD[color][square] & enemies:
            total += BONUS[square // 8 if color else 7 - square // 8]
    percent: int = node.params.percent
    return total * percent // 100


def evaluate(node: Node) -> int:
    return bonus(node, node.turn) - bonus(node, not node.turn)
