"""The explorer's routes."""

import base64
import functools
import threading
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

import chess
from flask import Blueprint, render_template, request
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from engine import Options, PluginError
from harness import languages
from harness.traces.nodes import Node, Trace, first_difference
from harness.traces.settings import in_force
from harness.web.explorer_question import Bases, Question, menu

Faults = Mapping[str, PluginError]
"""Why files that are meant as plug-ins are not offered."""
_TRACING, _DRAWING = threading.Lock(), threading.Lock()
_NODE_COLUMNS = ("id", "ply", "size", "san", "score", "source", "outcome", "parent_pass")


class _Shown(BaseModel):
    """The trees that a page shows."""

    model_config = ConfigDict(extra="forbid")

    question: Question
    plugins: list[str]
    """The checksums that their plug-ins had."""

    def searches(self, bases: Bases) -> list[Options]:
        searches = self.question.completed(bases).searches(bases)
        if _checksums(searches) != self.plugins:
            raise ValueError("the plug-in has been edited since this search; press Search again")
        return searches


class _NodeRequest(_Shown):
    side: Literal[0, 1]
    index: Annotated[StrictInt, Field(ge=-1)]
    """-1 is the root."""


class _FigureRequest(_Shown):
    format: Literal["svg", "pdf", "png"]
    language: str


def add_explorer(routes: Blueprint, bases: Callable[[], Bases], faults: Callable[[], Faults] = dict) -> None:
    @routes.get("/explorer")
    def explorer() -> str:
        return render_template("explorer.html", languages=languages.codes())

    @routes.post("/api/question")
    def complete() -> dict[str, Any]:
        offered = bases()
        question = Question.model_validate(request.get_json()).completed(offered)
        return {
            "question": question.model_dump(),
            "menu": list(menu(offered)),
            "faults": [*map(str, faults().values())],
        }

    @routes.post("/api/trace")
    def trees() -> dict[str, Any]:
        question = Question.model_validate(request.get_json()).completed(offered := bases())
        searches = question.searches(offered)
        traces, (shared, apart) = [_traced(question, own) for own in searches], in_force(searches)
        return {
            "trees": [_columns(trace) | {"settings": _words(own)} for trace, own in zip(traces, apart, strict=True)],
            "settings": _words(shared),
            "earlier": len(question.earlier_nodes()),
            "difference": first_difference(*traces) if len(traces) == 2 else None,
            "plugins": _checksums(searches),
        }

    @routes.post("/api/node")
    def node() -> dict[str, Any]:
        asked = _NodeRequest.model_validate(request.get_json())
        trace = _traced(asked.question, asked.searches(bases())[-asked.side])
        if asked.index >= len(trace.nodes):
            raise ValueError("this tree has no such node")
        return _details(trace, trace.root if asked.index < 0 else trace.nodes[asked.index])

    @routes.post("/api/figure")
    def figure() -> dict[str, str]:
        from harness.figures.chart import figure_file  # Late, as Matplotlib is slow to load.
        from harness.traces.figure.drawing import draw_trees

        asked = _FigureRequest.model_validate(request.get_json())
        traces = [_traced(asked.question, own) for own in asked.searches(bases())]
        with _DRAWING, languages.speaking(asked.language):
            return {"file": base64.b64encode(figure_file(draw_trees(traces), f".{asked.format}")).decode()}


def _checksums(searches: list[Options]) -> list[str]:
    return [own.plugin.sha256 for own in searches if own.plugin]


def _words(settings: dict[str, str]) -> str:
    return " ".join(f"{key}={word}" for key, word in settings.items())


def _traced(question: Question, options: Options) -> Trace:
    with _TRACING:
        return _record(Question(**question.model_dump(include={"fen", "moves", "earlier", "under"})), options)


@functools.lru_cache(maxsize=3)
def _record(where: Question, options: Options) -> Trace:
    from harness.traces.record import record  # Late, so that a page that is only watched never loads the compiler.

    hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
    return record(where.board(), options, where.under, where.earlier_nodes(), hung_up)


def _columns(trace: Trace) -> dict[str, Any]:
    """All that the page needs to list, step and compare. The rest it asks for node by node."""
    nodes, result, best = trace.nodes, trace.result, set(trace.best_line())
    last = [node.passes[-1] for node in nodes]
    return {
        "name": trace.options.name,
        "turn": chess.COLOR_NAMES[trace.board.turn],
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
