"""The browser pages. Each command imports only what its own page needs."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import chess
    from flask import Flask

    from engine import Options


def play(port: int, open_browser: bool, plugin: str | None = None) -> None:
    """Serve the play page until Ctrl-C or its Quit button. Port 0 is any free port."""
    from harness.web.play_app import play_app
    from harness.web.server import serving

    leaving = threading.Event()
    with serving(play_app(leaving, plugin), port, open_browser) as url:
        try:
            print(f"Play at {url} (Ctrl-C ends it)", flush=True)
            while not leaving.is_set():
                time.sleep(0.1)
        finally:
            leaving.set()


def watch(folder: Path, port: int, open_browser: bool) -> None:
    """Serve the live page of a run's folder until Ctrl-C."""
    from harness.web.live_app import Broadcast, live_app

    _serve(live_app(Broadcast(folder)), "Watch at", port, open_browser)


def lab(results: Path, port: int, open_browser: bool) -> None:
    """Serve the lab until Ctrl-C, which also stops its run."""
    from harness.web.lab_app import lab_app
    from harness.web.lab_runs import Lab

    with contextlib.closing(Lab(results)) as runs:
        _serve(lab_app(runs), "The lab is at", port, open_browser)


def explore(board: "chess.Board", searches: "list[Options]", under: str, port: int, open_browser: bool) -> None:
    """Serve the explorer, opened on one search or two, until Ctrl-C."""
    from harness.web.explorer_app import explorer_app

    _serve(explorer_app(board, searches, under), "Explore at", port, open_browser)


def _serve(app: "Flask", words: str, port: int, open_browser: bool) -> None:
    from harness.web.server import serving

    with serving(app, port, open_browser) as url:
        print(f"{words} {url} (Ctrl-C ends it)", flush=True)
        while True:
            time.sleep(3600)


@contextlib.contextmanager
def watching(folder: Path, port: int, open_browser: bool) -> Iterator[None]:
    """Serve the live page for the block, then hand open pages the run's last state."""
    from harness.web.live_app import Broadcast, live_app
    from harness.web.server import serving

    broadcast = Broadcast(folder, in_run=True)
    with serving(live_app(broadcast), port, open_browser) as url:
        print(f"Watch at {url}", file=sys.stderr, flush=True)
        try:
            yield
        except BaseException:
            broadcast.end("stopped", expect_page=False)
            raise
        broadcast.end("finished", expect_page=open_browser)
