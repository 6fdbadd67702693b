"""Try first the moves that land near the enemy king, and value a pair of bishops."""

import chess

from engine.plugins import Move, Node, distance, popcount

PARAMS = {"pair": 30}


def order(node: Node, move: Move) -> int:
    return -distance(move.to_square, node.king(not node.turn))


def has_pair(node: Node, color: bool) -> bool:
    return popcount(node.pieces(chess.BISHOP, color)) >= 2


def evaluate(node: Node) -> int:
    pair: int = node.params.pair
    return pair * (has_pair(node, node.turn) - has_pair(node, not node.turn))
