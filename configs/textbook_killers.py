"""The textbook killer heuristic: try first the last two moves that cut off at the same ply.

Under plain alpha-beta it equals `killer: recent`, node for node.
"""

from engine.plugins import Move, Node

MEMORY = 2 * 64  # two moves for each ply
COUNTERS = ("found",)


def code(move: Move) -> int:
    return move.from_square + 64 * move.to_square + 4096 * move.promotion


def order(node: Node, move: Move) -> int:
    for slot in (0, 1):
        if node.memory[2 * node.ply + slot] == code(move):
            node.counters.found += 1
            return 2 - slot
    return 0


def on_cutoff(node: Node, move: Move) -> None:
    newest = 2 * node.ply
    if node.ply > 0 and node.memory[newest] != code(move):
        node.memory[newest + 1] = node.memory[newest]
        node.memory[newest] = code(move)
