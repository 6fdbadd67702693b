"""The live page's routes, and its last word when the run ends."""

import functools
import threading
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

from flask import Blueprint, Flask, Response, render_template, request

from harness.web.explorer import add_explorer
from harness.web.live import LiveRun
from harness.web.report_files import report_file
from harness.web.run_status import status_of
from harness.web.server import guarded_app

_PERIOD_S = 0.8
_RECENT_S = 3.0
"""A page that asked within this time is taken to be open."""
_BROWSER_START_S = 5.0

State = dict[str, Any]


class Broadcast:
    """One `LiveRun` for any number of pages."""

    def __init__(
        self, folder: Path, *, in_run: bool = False, lab: Callable[[Callable[[], State]], State] | None = None
    ) -> None:
        """`lab` is given what reads the state, and adds its own part. Its run may not have begun yet."""
        self.run, self._in_run, self._lab = LiveRun(folder, may_be_absent=bool(lab)), in_run, lab
        self._changed = threading.Condition()
        self._ending: str | None = None
        self._pages: dict[str, float] = {}
        """When each page that has yet to hear the ending last asked."""
        self._visited = False

    def state(self, page: str, known_game: int | None, wait: bool) -> State:
        """The server sets the pace, because a browser slows the timers of a tab that is not in front."""
        with self._changed:
            self._pages = {**self._open_pages(), page: monotonic()}
            self._visited = True
            if wait and not self._ending:
                self._changed.wait_for(lambda: self._ending, _PERIOD_S)
            state = self._state(known_game)
            if state["ending"]:
                self._pages.pop(page, None)
                self._changed.notify_all()
            return state

    def glance(self) -> State:
        with self._changed:
            return self._state(None)

    def _state(self, known_game: int | None) -> State:
        read = functools.partial(self.run.state, known_game)
        state = self._lab(read) if self._lab else read()
        state |= {"ending": None if state["behind"] else self._ending, "in_run": self._in_run}
        return state | {"status": status_of(state)._asdict()}

    def end(self, ending: str, expect_page: bool) -> None:
        """Return once every open page has the last state. A short run may end before its browser is up."""
        with self._changed:
            self._ending, self._pages = ending, self._open_pages()
            self._changed.notify_all()
            if expect_page:
                self._changed.wait_for(lambda: self._visited, _BROWSER_START_S)
            self._changed.wait_for(lambda: not self._pages, 1.0 if ending == "stopped" else _RECENT_S)

    def _open_pages(self) -> dict[str, float]:
        return {page: asked for page, asked in self._pages.items() if monotonic() - asked < _RECENT_S}


def live_app(broadcast: Broadcast) -> Flask:
    app, routes = guarded_app(), Blueprint("run", __name__)
    add_live(routes, lambda: broadcast)
    app.register_blueprint(routes)
    return app


def add_live(routes: Blueprint, broadcast: Callable[[], Broadcast], *, in_lab: bool = False) -> None:
    @routes.get("/")
    def page() -> str:
        run = broadcast().run
        return render_template("live.html", name=run.folder.name if in_lab else run.name, in_lab=in_lab)

    @routes.get("/api/state")
    def state() -> State:
        query = request.args
        return broadcast().state(query.get("page", "")[:40], query.get("game", type=int), "wait" in query)

    @routes.get("/report/<name>")
    def report(name: str) -> Response:
        return report_file(broadcast().run.folder, name)

    add_explorer(routes, lambda: broadcast().run.searches)
