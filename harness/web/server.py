"""What the served pages share: a guarded Flask app, and Waitress on loopback behind a secret address."""

import contextlib
import logging
import socket
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, request
from pydantic import ValidationError
from waitress import wasyncore
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from harness.errors import InputError
from harness.viewer import assets
from harness.web.secret import SecretPath, open_privately

MAX_REQUEST_BYTES = 256 * 1024
_THREADS = 12
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # The address holds the secret.
}


def guarded_app() -> Flask:
    """An app that answers only its own pages, and serves no files but the pages' own."""
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, TRUSTED_HOSTS=["127.0.0.1", "localhost"])
    files = assets.static_files(Path(__file__).parent / "static")

    @app.before_request
    def refuse_other_sites() -> None:
        # A page from elsewhere that knows the address, such as a report's, may link here but call nothing.
        foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        link = request.headers.get("Sec-Fetch-Mode") == "navigate"
        if (foreign and not link) or request.origin not in (None, f"http://{request.host}"):
            abort(403, "Only this app's own pages may call it.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    @app.errorhandler(ValueError)
    def refuse(error: ValueError) -> tuple[Response, int]:
        cause = str(error)
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "request" * (first["type"] != "value_error")
            cause = first["msg"].removeprefix("Value error, ")
            cause = f"{place}: {cause}" if place else cause
        return jsonify(error=cause), 400

    @app.get("/static/<name>")
    def static_file(name: str) -> Response:
        if name not in files:
            abort(404)
        return Response(files[name], mimetype=assets.MEDIA_TYPES[name.rpartition(".")[2]])

    return app


@contextlib.contextmanager
def serving(app: Flask, port: int, open_browser: bool) -> Iterator[str]:
    """Serve `app` in the background for the block, and give its address. A busy port raises `InputError`."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]  # `os.strerror` does not know Windows's socket errors.
        raise InputError(f"cannot use port {port}: {cause}; choose another, or leave --port out") from None
    guard = SecretPath(app)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/{guard.secret}/"
    logging.getLogger("waitress").setLevel(logging.ERROR)  # Its notes would tear the progress bar.
    channels: dict[int, Any] = {}
    server: Any = create_server(
        guard,
        map=channels,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=MAX_REQUEST_BYTES,
        channel_request_lookahead=1,  # Lets a search notice that its page has hung up.
    )
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    if open_browser:
        # A text-mode browser would hold this call until it quits.
        threading.Thread(target=open_privately, args=(url, guard.visited), daemon=True).start()
    try:
        yield url
    finally:
        guard.visited.set()
        server.task_dispatcher.shutdown(timeout=1.5)  # First, so that answers under way still go out.
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join(1)
