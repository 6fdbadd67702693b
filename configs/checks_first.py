"""Try checks before other moves, since they leave few replies. A check that gives material away is no better."""

from engine.plugins import Move, Node

PARAMS = {"safe_only": 1}
COUNTERS = ("checks", "cutoffs")


def is_forcing(node: Node, move: Move) -> bool:
    return node.gives_check(move) and (not node.params.safe_only or node.see(move) >= 0)


def order(node: Node, move: Move) -> int:
    if is_forcing(node, move):
        node.counters.checks += 1
        return 1
    return 0


def on_cutoff(node: Node, move: Move) -> None:
    if is_forcing(node, move):
        node.counters.cutoffs += 1
