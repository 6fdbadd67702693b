"""Which process is writing a run. A watcher must not try the lock, as that could turn a starting run away."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from harness.store import layout, machine


@contextlib.contextmanager
def owning(folder: Path) -> Iterator[None]:
    """For the holder of the lock. A kill leaves the file behind, and `is_running` sees through that."""
    path = folder / layout.OWNER
    path.write_text(json.dumps([machine.label(), os.getpid(), psutil.Process().create_time()]), encoding="utf-8")
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # Windows refuses while a watcher reads it.
            path.unlink()


def is_running(folder: Path) -> bool | None:
    """`None` if the writer is on another machine."""
    try:
        host, pid, started = json.loads((folder / layout.OWNER).read_bytes())
        if host != machine.label():
            return None
        process = psutil.Process(pid)
        return abs(process.create_time() - started) < 2 and process.status() != psutil.STATUS_ZOMBIE
    except (OSError, ValueError, TypeError, psutil.Error):
        return False


def stop_writer(folder: Path) -> None:
    """End the process that writes the run, if it is on this machine, and wait a little for it to go."""
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(json.loads((folder / layout.OWNER).read_bytes())[1])
        if is_running(folder):
            process.terminate()
    patience = time.monotonic() + 5
    while is_running(folder) and time.monotonic() < patience:
        time.sleep(0.02)
