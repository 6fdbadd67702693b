"""The play page's routes."""

import threading
from pathlib import Path
from typing import Any

import chess
from flask import Blueprint, abort, render_template, request
from pydantic import StrictInt

from harness.web import referee, searches
from harness.web.offer import Offer
from harness.web.readiness import Readiness
from harness.web.scoresheet import Scoresheet
from harness.web.shelf import Shelf

_SEARCHES_AT_ONCE = 4
_POLL_S = 0.5


class _SearchRequest(referee.Line):
    algorithm: str
    depth: StrictInt
    comparing: bool = False


def add_play(app: Blueprint, offer: Offer, results: Path, leaving: threading.Event) -> None:
    readiness, shelf, slots = Readiness(), Shelf(results), threading.BoundedSemaphore(_SEARCHES_AT_ONCE)

    @app.get("/play")
    def play_page() -> str:
        setup = {
            "algorithms": [_in_the_menu(name, algorithm) for name, algorithm in offer.algorithms().items()],
            "fen": chess.STARTING_FEN,
            "comparisonDepth": searches.MAX_COMPARISON_DEPTH,
            "comparisonSeconds": searches.COMPARISON_LIMIT_S,
            "moveSeconds": searches.MOVE_LIMIT_S,
        }
        return render_template("play.html", setup=setup, faults=offer.faults().values())

    @app.get("/api/ready")
    def ready() -> dict[str, Any]:
        algorithm = offer.algorithm(request.args.get("algorithm", "alphabeta"))
        advice, plugin = readiness.advice(algorithm, _POLL_S), algorithm.options.get("plugin")
        return {"ready": advice is not None, "advice": advice, "version": plugin and plugin.sha256}

    @app.post("/api/position")
    def position() -> dict[str, Any]:
        return referee.describe(referee.Line.model_validate(request.get_json()))

    @app.post("/api/pgn")
    def pgn() -> dict[str, str]:
        return {"pgn": Scoresheet.model_validate(request.get_json()).pgn()}

    @app.post("/api/shelf")
    def keep() -> dict[str, Any]:
        """Save the game on the board, and list the others."""
        sheet, name, fault = Scoresheet.model_validate(request.get_json()), None, None
        try:
            name = shelf.keep(sheet)
        except ValueError as error:
            fault = str(error)
        return {"games": [game for game in shelf.games() if game["name"] != name], "fault": fault}

    @app.get("/api/shelf")
    def take() -> dict[str, Any]:
        return shelf.take(request.args.get("name", "")).model_dump(mode="json", exclude_defaults=True)

    @app.post("/api/search")
    def search() -> dict[str, Any]:
        """The page cancels by hanging up, which a closed tab does too."""
        asked = _SearchRequest.model_validate(request.get_json())
        algorithm, board = offer.algorithm(asked.algorithm), asked.board()
        hung_up = request.environ.get("waitress.client_disconnected", bool)

        def cancelled() -> bool:
            return leaving.is_set() or bool(hung_up())

        while readiness.advice(algorithm, _POLL_S) is None:
            if cancelled():
                abort(503, "The search was cancelled.")
        if not slots.acquire(timeout=1):
            abort(429, "Other tabs are keeping the engine busy. Stop their searches, then try again.")
        try:
            found = searches.search(board, algorithm, asked.depth, asked.comparing, cancelled)
        finally:
            slots.release()
        if leaving.is_set():
            abort(503, "The program behind this page has ended.")  # A search cut short has no move worth playing.
        return found

    @app.post("/api/quit")
    def leave() -> dict[str, bool]:
        request.get_json()  # Refuses what a plain form could send.
        leaving.set()
        return {"quit": True}


def _in_the_menu(name: str, algorithm: searches.Algorithm) -> dict[str, Any]:
    always = {"name": name, "label": algorithm.label, "maxDepth": algorithm.max_depth, "compared": algorithm.compared}
    rarely = {"byNodes": algorithm.by_nodes, "plugin": algorithm.plugin}
    return always | {key: value for key, value in rarely.items() if value}
