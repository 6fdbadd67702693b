"""A reduction rule: search a late, quiet retreat less deeply. If it still beats alpha, it is searched in full."""

import chess

from engine.plugins import Move, Node

PARAMS = {"after": 3, "plies": 1}
COUNTERS = ("retreats",)


def is_retreat(node: Node, move: Move) -> bool:
    advance = chess.square_rank(move.to_square) - chess.square_rank(move.from_square)
    return advance < 0 if node.turn == chess.WHITE else advance > 0


def reduce(node: Node, move: Move) -> int:
    if node.depth < 2 or node.in_check or node.moves_searched < node.params.after:
        return 0
    if not is_retreat(node, move) or node.is_capture(move) or node.gives_check(move):
        return 0
    node.counters.retreats += 1
    plies: int = node.params.plies
    return plies
