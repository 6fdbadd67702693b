"""From the log of a traced search to its tree."""

import chess
import numpy as np

from engine import Options
from engine.backends.traced import Log, move_of
from engine.constants import INFINITY, Event, Skip, Source
from harness.traces.nodes import Node, Outcome, Pass, Trace

_ENDINGS = {
    "table_hits": Outcome.TABLE_HIT,
    "tree_draws": Outcome.DRAW,
    "reverse_futility_prunes": Outcome.REVERSE_FUTILITY,
    "null_cutoffs": Outcome.NULL_CUTOFF,
}
_SOURCES = [own.name.lower() for own in Source]
_SKIPS = [own.name.lower() for own in Skip]


def read_log(board: chess.Board, options: Options, log: Log, under: list[chess.Move]) -> Trace:
    root = Node(0, None, 0, chess.Move.null(), "", "", 0)
    path, nodes, sans, records = [root], list[Node](), iter(log.sans), log.records
    endings = np.zeros(len(records), int)
    for number, counter in enumerate(_ENDINGS, 1):
        endings[1:][records[counter][1:] != records[counter][:-1]] = number
    outcomes = [None, *_ENDINGS.values()]
    columns = [records[name].tolist() for name in ("event", "ply", "first", "second", "third")]
    for event, ply, first, second, third, ending in zip(*columns, endings.tolist(), strict=True):
        turn = board.turn != ply & 1
        if event == Event.ENTER:
            parent, move, san = path[ply - 1], move_of(first, not turn), next(sans) or "--"
            source = _source(options, parent, san, second)
            node = Node(third, parent, ply, move, san, source, len(parent.passes))
            parent.passes[-1].children.append(node)
            path[ply:] = [node]
            nodes.append(node)
            continue
        node = path[ply]
        if event == Event.OPEN:
            node.passes.append(Pass(first, second, third))
        elif event == Event.SCORE:
            _end(node, first, outcomes[ending] if ply >= len(under) else None, ply < len(under))
        elif event == Event.QUIESCE:
            if not node.passes:
                node.passes.append(Pass(0, second, third))
            node.passes[-1].quiescent = True
        elif event == Event.RESUME:
            _resume(node)
        elif event == Event.KILLER:
            node.passes[-1].killers = (node.passes[-1].killers or {}) | {move_of(first, turn): second}
        elif event == Event.SKIP:
            node.passes[-1].pruned = (node.passes[-1].pruned or {}) | {move_of(first, turn): _SKIPS[second]}
        else:
            node.passes[-1].dropped = "late_move_pruning" if first else "futility"
    for node in reversed(nodes):
        assert node.parent
        node.parent.size += node.size
        if not node.passes:  # A draw was seen before any search of it began.
            above = node.parent.passes[node.parent_pass - 1]
            node.passes.append(Pass(max(above.depth - 1, 0), -above.beta, -above.alpha))
    root.score = log.result.score
    trace = Trace(board, options, log.result, root, nodes, under)
    for node in nodes if options.quiescence == "full" else ():  # Only that looks for stalemate at the horizon.
        if node.score == 0 and node.size == 1 and node.passes[-1].quiescent and trace.board_at(node).is_stalemate():
            node.outcome = Outcome.STALEMATE
    return trace


def _source(options: Options, parent: Node, san: str, code: int) -> str:
    """Quiescence and the memo have no picker, whose word `code` is."""
    if san == "--":
        return "null_move"
    if parent.passes[-1].quiescent:
        return "quiescence"
    if options.table == "memo" and parent.ply:
        return "base"
    if options.root_sort and not parent.ply and code != Source.TABLE:
        return "root_sort"
    if code:
        return _SOURCES[code]
    if options.captures != "off" and "x" in san:
        return "capture"
    if options.plugin and "order" in options.plugin.hooks:
        return "plugin"
    return "quiets" if options.quiets != "off" else "history" if options.history else "base"


def _resume(node: Node) -> None:
    """The trial goes before the search that it interrupted, so that the last pass gives the score."""
    node.passes[-2:] = node.passes[-1], node.passes[-2]
    for number, searched in enumerate(node.passes, 1):
        for child in searched.children:
            child.parent_pass = number


def _end(node: Node, score: int, known: Outcome | None, partial: bool) -> None:
    """`partial` is for a node of which only one move was recorded."""
    node.score = score
    if not node.passes:
        node.outcome = Outcome.DRAW
        return
    last = node.passes[-1]
    last.score, moves = score, any(child.move for child in last.children)
    if known and not moves:
        node.outcome = known
    elif moves or partial:
        node.outcome = (
            Outcome.CUTOFF if score >= last.beta else Outcome.FAIL_LOW if score <= last.alpha else Outcome.EXACT
        )
    elif node.san.endswith("#"):
        node.outcome = Outcome.CHECKMATE
    elif last.quiescent:
        node.outcome = Outcome.STAND_PAT if last.beta <= score < INFINITY else Outcome.LEAF
    else:
        node.outcome = Outcome.LEAF if last.depth <= 0 else Outcome.STALEMATE
