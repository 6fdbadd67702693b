"""The browser pages. Flask loads only when a page is served, so the report can use `replay` without it."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path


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
    from harness.web.server import serving

    with serving(live_app(Broadcast(folder)), port, open_browser) as url:
        print(f"Watch at {url} (Ctrl-C ends it)", flush=True)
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
