"""A traced search as a DataFrame."""

from collections.abc import Iterator
from typing import Any

import chess
import pandas as pd

from engine import Options
from harness.traces.nodes import Node, Trace
from harness.traces.record import record
from harness.traces.settings import Line

_NUMBERS = ("node_id", "parent_id", "ply", "depth", "alpha", "beta", "score", "parent_pass", "passes")
_COLUMNS = (
    *("node_id", "parent_id", "ply", "move", "san", "depth", "alpha", "beta", "score", "source", "outcome"),
    *("parent_pass", "passes", "killers"),
)


def trace(board: chess.Board, *, under: Line = (), skipped: bool = False, **options: object) -> pd.DataFrame:
    """One row for each node that the search counts, in its order. The options are spelled as in a config.

    `under` is a line of moves: only it and the subtree below it are recorded. With `skipped`, the moves that were not
    searched have rows too. `attrs["result"]` is the search's result. Raises `InputError` past 500,000 nodes.
    """
    found = record(board, Options.parse(options), under)
    rows = _with_skipped(found, found.root) if skipped else map(_row, found.nodes)
    frame = pd.DataFrame(list(rows), columns=list(_COLUMNS))
    may_lack = _NUMBERS if skipped else ("score",)
    frame = frame.astype(
        {key: "Int64" if key in may_lack else "int64" if key in _NUMBERS else "str" for key in _COLUMNS}
    )
    frame.attrs["result"] = found.result
    return frame


def _row(node: Node) -> tuple[Any, ...]:
    assert node.parent
    last = node.passes[-1]
    place = node.id, node.parent.id, node.ply, node.move.uci(), node.san
    killers = " ".join(move.uci() for move in last.killers) if last.killers else ""
    values = last.depth, last.alpha, last.beta, node.score, node.source, node.outcome.value
    return *place, *values, node.parent_pass, len(node.passes), killers


def _with_skipped(found: Trace, node: Node) -> Iterator[tuple[Any, ...]]:
    """A pass's skipped moves come after those that it searched."""
    for number, searched in enumerate(node.passes, 1):
        for child in searched.children:
            yield _row(child)
            yield from _with_skipped(found, child)
        for move, san, reason in found.skipped(node, searched):
            yield None, node.id, node.ply + 1, move.uci(), san, *[None] * 4, reason, "skipped", number, None, ""
