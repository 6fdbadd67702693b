"""Choose the nodes of a tree that fit a page, and give each its row. The root is at the left."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from harness.traces.nodes import Node, Outcome, Pass, Skipped, Trace, first_difference

_LEAST_ROWS_OF_A_PARENT = 1.65
"""It has its window below it."""
_MOST_TRIED = 600


@dataclass
class Placed:
    node: Node
    searched: Pass
    row: float = 0.0
    children: list["Placed"] = field(default_factory=list)
    folded: list[Node] = field(default_factory=list)
    """Its children that are not drawn."""
    folded_row: float | None = None
    """`None` if no child is drawn either."""
    skipped: list[Skipped] = field(default_factory=list)
    skipped_row: float = 0.0

    def walk(self) -> Iterator["Placed"]:
        yield self
        for child in self.children:
            yield from child.walk()


def is_killer_hit(node: Node) -> bool:
    """It was tried for being a killer, and cut its parent off."""
    parent = node.parent
    if node.source != "killer" or not parent or node.score is None:
        return False
    return -node.score >= parent.passes[node.parent_pass - 1].beta


def fold(traces: Sequence[Trace], most_rows: float, most_levels: int) -> list["Folding"]:
    """Two trees show their first difference. If that lies too deep, they begin below the root."""
    at = first_difference(*traces) if len(traces) == 2 else None
    if at is None:
        return [Folding(trace, trace.top(), [], most_rows, most_levels) for trace in traces]
    steps = [trace.nodes[max(at - 1, 0) : at + 1] or [trace.root] for trace in traces]
    deepest, foldings = max(own[-1].ply for own in steps), []
    for trace, own in zip(traces, steps, strict=True):
        way, under = [trace.root, *own[-1].line], len(trace.under)
        above = way[:-1] if own[-1].ply > under else way
        folding = Folding(trace, above[: max(under, deepest - most_levels) + 1][-1], own[::-1], most_rows, most_levels)
        folding.difference = own[-1] if at < len(trace.nodes) else None
        foldings.append(folding)
    return foldings


class Folding:
    difference: Node | None = None
    """The first node that the other tree's search did not enter at the same step."""

    def __init__(self, trace: Trace, top: Node, wanted: list[Node], most_rows: float, most_levels: int) -> None:
        """`wanted` comes first, then the best line, the first killer that cut off, and the rest from the top left.

        The passes that are drawn are those that lead to the first of `wanted`.
        """
        self._trace, self._top, self._skipped = trace, top, dict[Node, list[Skipped]]()
        self._passes = {trace.root: trace.deciding_pass() or Pass(0, 0, 0)}
        for node in wanted[0].line if wanted else ():
            assert node.parent
            self._passes[node.parent] = node.parent.passes[node.parent_pass - 1]
        self._shown, last_ply = {top}, top.ply + most_levels
        within = list(self._reachable(self._top, last_ply))
        hits = [node.line for node in within if is_killer_hit(node)][:1]
        for line in (*(node.line for node in wanted), trace.best_line(), *hits):
            self._show(set(line).intersection(within), most_rows)
        if len(within) > 2 * most_rows * most_levels or not self._show(set(within), most_rows):
            self._fill(most_rows, last_ply)
        self.root, self.rows = self._place(self._top, 0.0)
        self.drawn, self.nodes = len(self._shown) - 1, sum(child.size for child in self.root.searched.children)
        """The second is of the pass that is drawn."""

    def _pass_of(self, node: Node) -> Pass:
        return self._passes.get(node) or node.passes[-1]

    def _reachable(self, node: Node, last_ply: int) -> Iterator[Node]:
        for child in self._pass_of(node).children if node.ply < last_ply else ():
            yield child
            yield from self._reachable(child, last_ply)

    def _show(self, nodes: set[Node], most_rows: float) -> bool:
        new = nodes - self._shown
        self._shown |= new
        if fits := self._place(self._top, 0.0)[1] <= most_rows:
            return fits
        self._shown -= new
        return False

    def _fill(self, most_rows: float, last_ply: int) -> None:
        """A node's turn comes the later, the more siblings it and its ancestors have before them."""
        waiting = [(0, 0, self._top)]
        for _ in range(_MOST_TRIED):
            if not waiting:
                return
            rank, _, node = heapq.heappop(waiting)
            if self._show({node}, most_rows) and node.ply < last_ply:
                for at, child in enumerate(self._pass_of(node).children):
                    heapq.heappush(waiting, (rank + at, child.id, child))

    def _place(self, node: Node, top: float) -> tuple[Placed, float]:
        """With the first row that is free below it."""
        placed, free = Placed(node, self._pass_of(node)), top
        for child in placed.searched.children:
            if child in self._shown:
                own, free = self._place(child, free)
                placed.children.append(own)
            else:
                placed.folded.append(child)
        if not placed.children:
            placed.row = top
            return placed, top + (_LEAST_ROWS_OF_A_PARENT if has_window(placed) else 1)
        rows = [child.row for child in placed.children]
        if placed.folded:
            placed.folded_row, free = free, free + 1
        if node not in self._skipped:
            self._skipped[node] = list(self._trace.skipped(node, placed.searched))
        if skipped := self._skipped[node]:
            placed.skipped, placed.skipped_row, free = skipped, free, free + 1
        placed.row = (rows[0] + rows[-1]) / 2
        return placed, max(free, placed.row + _LEAST_ROWS_OF_A_PARENT)


def has_window(placed: Placed) -> bool:
    """A node that was scored as it stood needs none."""
    return placed.node.outcome not in (Outcome.LEAF, Outcome.CHECKMATE, Outcome.STALEMATE, Outcome.DRAW)
