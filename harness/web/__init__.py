"""The browser pages."""

import contextlib
import signal
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from harness.web.offer import Offer


def serve(first: str, words: str, offer: "Offer", results: Path, port: int, open_browser: bool) -> None:
    """Serve the app until Ctrl-C, SIGTERM or Quit, which also stop the lab's run. Port 0 is any free port."""
    from harness.web.app import one_app
    from harness.web.lab_runs import Lab

    leaving = threading.Event()
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, lambda *_: leaving.set()))
        lab = stack.enter_context(contextlib.closing(Lab(results, offer)))
        _serve(one_app(first, lab, offer, leaving), words, port, open_browser, leaving)


def watch(folder: Path, port: int, open_browser: bool) -> None:
    """Serve the live page of a run's folder until Ctrl-C."""
    from harness.web.live_app import Broadcast, live_app

    _serve(live_app(Broadcast(folder)), "Watch at", port, open_browser, threading.Event())


def _serve(app: "Flask", words: str, port: int, open_browser: bool, leaving: threading.Event) -> None:
    from harness.web.server import serving

    with serving(app, port, open_browser) as url:
        try:
            print(f"{words} {url} (Ctrl-C ends it)", flush=True)
            while not leaving.is_set():
                time.sleep(0.1)
        finally:
            leaving.set()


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
