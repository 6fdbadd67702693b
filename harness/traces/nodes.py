"""A traced search. Windows and scores are negamax's: for the side to move in the node."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

import chess

from engine import Options, SearchResult


class Outcome(StrEnum):
    LEAF = auto()
    """Its score is the static one."""
    EXACT = auto()
    CUTOFF = auto()
    FAIL_LOW = auto()
    TABLE_HIT = auto()
    CHECKMATE = auto()
    STALEMATE = auto()
    DRAW = auto()
    STAND_PAT = auto()
    """In quiescence, the static score held beta."""
    REVERSE_FUTILITY = auto()
    NULL_CUTOFF = auto()
    STOPPED = auto()


@dataclass(slots=True, eq=False)
class Pass:
    """One search of a node. Deepening, a null window or a reduction may have it searched again."""

    depth: int
    alpha: int
    beta: int
    quiescent: bool = False
    children: list["Node"] = field(default_factory=list)
    killers: dict[chess.Move, int] | None = None
    """The store as the node found it, in the order of trying, with each weight."""
    pruned: dict[chess.Move, str] | None = None
    dropped: str = ""
    """The technique that gave up the quiet moves."""
    score: int | None = None
    """Only the root has one for each pass."""


@dataclass(slots=True, eq=False)
class Node:
    id: int
    """Its number in the order of search. The root's is 0."""
    parent: "Node | None"
    ply: int
    move: chess.Move
    san: str
    source: str
    parent_pass: int
    """From 1."""
    passes: list[Pass] = field(default_factory=list)
    """At least one."""
    score: int | None = None
    outcome: Outcome = Outcome.STOPPED
    size: int = 1
    """With all below it."""

    @property
    def line(self) -> list["Node"]:
        """From the root's move to this one."""
        return [*self.parent.line, self] if self.parent else []


class Skipped(NamedTuple):
    move: chess.Move
    san: str
    reason: str


@dataclass
class Trace:
    board: chess.Board
    options: Options
    result: SearchResult
    root: Node
    nodes: list[Node]
    """In the order of search, without the root."""
    under: list[chess.Move]
    """Only this line, and all below it, was recorded."""

    def board_at(self, node: Node) -> chess.Board:
        board = self.board.copy(stack=False)
        for step in node.line:
            board.push(step.move)
        return board

    def skipped(self, node: Node, searched: Pass) -> Iterator[Skipped]:
        """The moves that this pass of the node could have searched, and why it did not."""
        last = searched is node.passes[-1]
        horizon = not (searched.children or searched.quiescent) and searched.depth <= 0
        if (
            node.ply < len(self.under)
            or horizon
            or (last and node.outcome in (Outcome.DRAW, Outcome.LEAF) and not searched.pruned)
        ):
            return
        board, played = self.board_at(node), {child.move for child in searched.children}
        evading = self.options.quiescence == "full" and board.is_check()
        ended = node.outcome if last and node.parent else Outcome.CUTOFF
        in_trial = node.outcome == Outcome.STOPPED and not node.passes[-1].children
        if searched.score is None and (in_trial or not node.parent):
            ended = Outcome.STOPPED
        for move in board.legal_moves:
            quiet = not (board.is_capture(move) or move.promotion)
            if move in played or (searched.quiescent and quiet and not evading):
                continue
            reason = (searched.pruned or {}).get(move)
            if not reason and searched.dropped and quiet and not board.gives_check(move):
                reason = searched.dropped
            yield Skipped(move, board.san(move), reason or ended.value)

    def top(self) -> Node:
        """The end of the line `under`, in the deciding pass if that reached it, or else the root."""
        ends = [node for node in self.nodes if node.ply == len(self.under)] if self.under else [self.root]
        deciding = self.deciding_pass()
        return next(
            (own for own in reversed(ends) if deciding and own.ply and own.line[0] in deciding.children), ends[-1]
        )

    def best_line(self) -> list[Node]:
        """The nodes of the principal variation, as far as the last finished iteration searched them."""
        line, searched = [], self.deciding_pass()
        for move in self.result.pv:
            node = next((child for child in searched.children if child.move == move), None) if searched else None
            if node is None:
                break
            line.append(node)
            searched = node.passes[-1]
        return line

    def deciding_pass(self) -> Pass | None:
        """The root's last that chose the move. MTD(f) may end on one that only proves that none is better."""
        chose = (own for own in reversed(self.root.passes) if own.score is not None and own.score > own.alpha)
        return next(chose, self.root.passes[-1] if self.root.passes else None)


def first_difference(one: Trace, other: Trace) -> int | None:
    """For how many nodes two searches agree before they enter different ones, or one ends. `None` if throughout."""
    for at, (a, b) in enumerate(zip(one.nodes, other.nodes, strict=False)):
        if (a.ply, a.move) != (b.ply, b.move):
            return at
    return None if len(one.nodes) == len(other.nodes) else min(len(one.nodes), len(other.nodes))
