"""The explorer's routes. A page starts from a search that the server offers, and can name no file of its own."""

import functools
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any
from urllib.parse import urlencode

import chess
from flask import Blueprint, render_template, request
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, StrictInt

from engine import Options
from engine.evaluations.spec import names_file
from harness.books.moves import parse_move
from harness.traces.nodes import Node, Trace
from harness.traces.settings import EXAMPLE_DEPTH, EXAMPLE_FEN, read_board, read_words
from harness.web.referee import MAX_PLIES

Bases = Mapping[str, Options]
"""By name."""
_Words = Annotated[str, Field(max_length=500)]
_TRACING = threading.Lock()
_NODE_COLUMNS = ("id", "ply", "size", "san", "score", "source", "outcome", "parent_pass")


class _Search(BaseModel):
    model_config = ConfigDict(extra="forbid")

    fen: _Words
    moves: Annotated[list[_Words], Field(max_length=MAX_PLIES)] = []
    """That led from `fen` to the root."""
    base: _Words
    words: _Words = ""
    under: _Words = ""
    earlier: dict[NonNegativeInt, NonNegativeInt] = {}


class _NodeRequest(_Search):
    index: Annotated[StrictInt, Field(ge=-1)]
    """-1 is the root."""


def address(board: chess.Board, searches: Sequence[Options], under: str) -> str:
    """Of the explorer, opened on one search or two that the server offers."""
    query = {"fen": board.fen(shredder=board.chess960), "under": under}
    query |= zip(("base", "base2"), (own.name for own in searches), strict=False)
    return f"explorer?{urlencode(query)}"


def add_explorer(routes: Blueprint, bases: Callable[[], Bases]) -> None:
    @routes.get("/explorer")
    def explorer() -> str:
        setup = {"bases": list(bases()), "fen": EXAMPLE_FEN, "words": f"depth={EXAMPLE_DEPTH}"}
        return render_template("explorer.html", setup=setup)

    @routes.post("/api/trace")
    def tree() -> dict[str, Any]:
        return _columns(_traced(_Search.model_validate(request.get_json()), bases()))

    @routes.post("/api/node")
    def node() -> dict[str, Any]:
        asked = _NodeRequest.model_validate(request.get_json())
        trace = _traced(asked, bases())
        if asked.index >= len(trace.nodes):
            raise ValueError("this tree has no such node")
        return _details(trace, trace.root if asked.index < 0 else trace.nodes[asked.index])


def _traced(asked: _Search, bases: Bases) -> Trace:
    if asked.base not in bases:
        raise ValueError(f"there is no search named '{asked.base}' here")
    words = read_words(asked.words.replace(": ", "=").replace(",", " ").split())
    if "plugin" in words or names_file(words.get("evaluation")):
        raise ValueError("a page cannot name a file; give it to the command, as in: tree --set plugin=idea.py")
    options = Options.parse(bases[asked.base].given() | words)
    with _TRACING:
        return _record(asked.fen, tuple(asked.moves), options, asked.under, tuple(asked.earlier.items()))


@functools.lru_cache(maxsize=3)
def _record(fen: str, moves: tuple[str, ...], options: Options, under: str, earlier: tuple[Any, ...]) -> Trace:
    from harness.traces.record import record  # Late, so that a page that is only watched never loads the compiler.

    board = read_board(fen)
    for move in moves:
        board.push(parse_move(board, move))
    return record(board, options, under, dict(earlier))


def _columns(trace: Trace) -> dict[str, Any]:
    """All that the page needs to list, step and compare. The rest it asks for node by node."""
    nodes, result, best = trace.nodes, trace.result, set(trace.best_line())
    last = [node.passes[-1] for node in nodes]
    return {
        "name": trace.options.name,
        "turn": chess.COLOR_NAMES[trace.board.turn],
        "fen": trace.board.fen(),
        "move": trace.board.san(result.move),
        **{
            key: getattr(result, key)
            for key in ("score", "depth", "nodes", "cutoffs", "killer_tries", "killer_cutoffs")
        },
        "best": [at for at, node in enumerate(nodes) if node in best],
        "rootPasses": [own.depth for own in trace.root.passes],
        "columns": {
            **{key: [getattr(node, key) for node in nodes] for key in _NODE_COLUMNS},
            **{key: [getattr(own, key) for own in last] for key in ("depth", "alpha", "beta")},
        },
    }


def _details(trace: Trace, node: Node) -> dict[str, Any]:
    board = trace.board_at(node)

    def killer(move: chess.Move, weight: int) -> dict[str, Any]:
        legal = board.is_legal(move)
        weighed = {"weight": weight} if trace.options.killer == "weighted" else {}
        return {"move": board.san(move) if legal else move.uci(), "legal": legal, **weighed}

    passes = [
        {
            **{key: getattr(own, key) for key in ("depth", "alpha", "beta", "quiescent")},
            "searched": len(own.children),
            "killers": [killer(*item) for item in (own.killers or {}).items()],
            "skipped": [[san, reason] for _, san, reason in trace.skipped(node, own)],
        }
        for own in node.passes
    ]
    move = node.move.uci() if node.move else ""
    return {"fen": board.fen(), "check": board.is_check(), "from": move[:2], "to": move[2:4], "passes": passes}
