"""The play page's routes."""

import functools
import threading
from concurrent.futures import Future, wait
from typing import Any

from flask import Blueprint, abort, render_template, request
from pydantic import StrictInt

from engine import Options
from harness.web import referee, searches
from harness.web.offer import Offer

_SEARCHES_AT_ONCE = 4


class _SearchRequest(referee.Line):
    algorithm: str
    depth: StrictInt
    comparing: bool = False


def add_play(app: Blueprint, offer: Offer, leaving: threading.Event) -> None:
    @functools.cache
    def loading(name: str) -> "Future[Options]":
        """The page is usable while the engine compiles. A build of its own waits until it is asked for."""
        return searches.in_background(lambda: offer.algorithms()[name].searcher(1).options)

    slots = threading.BoundedSemaphore(_SEARCHES_AT_ONCE)

    @app.get("/play")
    def play_page() -> str:
        loading("alphabeta")
        setup = {
            "algorithms": [
                {
                    "name": name,
                    "label": algorithm.label,
                    "maxDepth": algorithm.max_depth,
                    "compared": algorithm.compared,
                }
                | ({"byNodes": True} if algorithm.by_nodes else {})
                for name, algorithm in offer.algorithms().items()
            ],
            "comparisonDepth": searches.MAX_COMPARISON_DEPTH,
            "comparisonSeconds": searches.COMPARISON_LIMIT_S,
            "moveSeconds": searches.MOVE_LIMIT_S,
        }
        return render_template("play.html", setup=setup)

    @app.get("/api/ready")
    def ready() -> dict[str, bool]:
        name = request.args.get("algorithm", "")
        needed = loading(name if name in offer.algorithms() else "alphabeta")
        return {"ready": bool(wait([needed], 0.5).done)}

    @app.post("/api/position")
    def position() -> dict[str, Any]:
        return referee.describe(referee.Line.model_validate(request.get_json()))

    @app.post("/api/pgn")
    def pgn() -> dict[str, str]:
        return {"pgn": referee.pgn(referee.Scoresheet.model_validate(request.get_json()))}

    @app.post("/api/search")
    def search() -> dict[str, Any]:
        """The page cancels by hanging up, which a closed tab does too."""
        asked = _SearchRequest.model_validate(request.get_json())
        algorithm = offer.algorithms().get(asked.algorithm, asked.algorithm)
        board, hung_up = asked.board(), request.environ.get("waitress.client_disconnected", bool)
        if not slots.acquire(timeout=1):
            abort(429, "Other tabs are keeping the engine busy. Stop their searches, then try again.")
        try:
            loading("alphabeta").result()
            found = searches.search(
                board, algorithm, asked.depth, asked.comparing, lambda: leaving.is_set() or hung_up()
            )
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
