"""Choose the nodes of a tree that fit a page, and give each its row. The root is at the left."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.traces.nodes import Node, Outcome, Pass, Skipped, Trace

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


class Folding:
    def __init__(self, trace: Trace, most_rows: float, most_levels: int) -> None:
        """The best line comes first, then the first killer that cut off, then the rest from the top left."""
        self._trace, self._skipped = trace, dict[Node, list[Skipped]]()
        self._root_pass, self._top = trace.deciding_pass() or Pass(0, 0, 0), trace.top()
        self._shown, last_ply = {self._top}, self._top.ply + most_levels
        within = list(self._reachable(self._top, last_ply))
        hits = [node.line for node in within if is_killer_hit(node)][:1]
        for line in (trace.best_line(), *hits):
            self._show(set(line).intersection(within), most_rows)
        if len(within) > 2 * most_rows * most_levels or not self._show(set(within), most_rows):
            self._fill(most_rows, last_ply)
        self.root, self.rows = self._place(self._top, 0.0)
        self.drawn, self.nodes = len(self._shown) - 1, sum(child.size for child in self.root.searched.children)
        """The second is of the pass that is drawn."""

    def _pass_of(self, node: Node) -> Pass:
        return node.passes[-1] if node.parent else self._root_pass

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
