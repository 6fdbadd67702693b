"""The secret in a served page's address, which keeps out the computer's other users.

It is the first part of every path. A cookie would not do, as a browser sends that to every port of the host.
"""

import os
import secrets
import tempfile
import threading
import webbrowser
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Response

_REFUSAL = "This page is private. Open the whole address that the plyground command printed.\n"


class SecretPath:
    """Serves `app` under `/SECRET/`, and refuses every other request."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app, self.secret, self.visited = app, secrets.token_hex(16), threading.Event()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        given, slash, rest = environ["PATH_INFO"][1:].partition("/")
        if not secrets.compare_digest(given.encode(), self.secret.encode()):
            return Response(_REFUSAL, 403)(environ, start_response)
        self.visited.set()
        return self._app(environ | {"SCRIPT_NAME": f"/{given}", "PATH_INFO": slash + rest}, start_response)


def open_privately(url: str, visited: threading.Event) -> None:
    """Every user can read a browser's command line. So the browser is given a private file that leads to `url`."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path's version raises where there is no home
    place = home if os.access(home / "snap", os.W_OK) else None  # Ubuntu's browsers cannot see the usual /tmp.
    with tempfile.TemporaryDirectory(prefix="plyground-", dir=place, ignore_cleanup_errors=True) as folder:
        page = Path(folder, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={url}"><a href="{url}">plyground</a>', "utf-8")
        webbrowser.open(page.as_uri())
        visited.wait()
