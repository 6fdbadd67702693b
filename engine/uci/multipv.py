"""`MultiPV`: the second line is the best without the first line's move, and so on."""

from collections.abc import Callable, Iterator

import chess

from engine.constants import MAX_DEPTH
from engine.options import Options
from engine.result import SearchResult, mate_in
from engine.time_manager import ENDLESS

_FIRST_MCTS_NODES = 1000


def rounds(
    search: Callable[[set[chess.Move], int, int], SearchResult],
    is_cut_short: Callable[[], bool],
    options: Options,
    moves: list[chess.Move],
    count: int,
) -> Iterator[list[SearchResult]]:
    """The `count` best lines, best first, after each round. `search` takes the moves, a depth and a node budget.

    A round goes one ply deeper than the last, or gives MCTS twice the nodes. One that is cut short changes only the
    counts, since its lines could not be compared with the others.
    """
    lines, nodes, time_ns, budget = list[SearchResult](), 0, 0, options.nodes or ENDLESS
    for step in range(options.depth or MAX_DEPTH):
        depth, most = (MAX_DEPTH, _FIRST_MCTS_NODES << step) if options.algorithm == "mcts" else (step + 1, ENDLESS)
        found, rest, is_over = list[SearchResult](), set(moves), False
        while rest and len(found) < count and not is_over:
            result = search(rest, depth, min(most, budget - nodes))
            nodes, time_ns = nodes + result.nodes, time_ns + result.time_ns
            is_over = nodes >= budget or is_cut_short()
            found.append(result)
            rest.remove(result.move)
        if not is_over:
            lines = found
        lines = sorted(lines or found[:-1] or found, key=lambda line: -(line.score or 0))
        depth = max(line.depth for line in lines)
        yield [line._replace(depth=depth, nodes=nodes, time_ns=time_ns) for line in lines]
        if is_over or (options.budgeted and all(mate_in(line.score or 0) for line in lines)):
            return
