"""The explorer alone, as `tree` serves it."""

from urllib.parse import urlencode

import chess
from flask import Blueprint, Flask, redirect
from werkzeug.wrappers import Response

from engine import Options
from harness.web import searches
from harness.web.explorer import add_explorer
from harness.web.server import guarded_app


def explorer_app(board: chess.Board, given: list[Options], under: str) -> Flask:
    """It opens on the searches given, which may have a plug-in, and offers the play page's too."""
    app, routes = guarded_app(), Blueprint("explorer", __name__)
    bases = {options.name: options for options in given}
    query = {"fen": board.fen(shredder=board.chess960), "under": under} | dict(
        zip(("base", "base2"), bases, strict=False)
    )

    @routes.get("/")
    def page() -> Response:
        return redirect(f"explorer?{urlencode(query)}")

    add_explorer(routes, lambda: bases | searches.traceable(searches.ALGORITHMS))
    app.register_blueprint(routes)
    return app
