"""A command that the lab has started, and its log."""

import contextlib
import itertools
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

import psutil

PROCESS = "lab.pid"
"""Beside the log, while the command runs. A run names its own process only once the engine is compiled."""
_MOST_LINES, _NEW_COMMAND = 30, "=== run ==="


class Command(threading.Thread):
    """It is alive until the command has ended, and all that it printed is added to `log`."""

    def __init__(self, words: list[str], log: Path, on_failure: Callable[[str], None]) -> None:
        """`on_failure` is given the command's own message, unless it was stopped."""
        super().__init__(daemon=True)
        self._log, self._on_failure, self._stopping = log, on_failure, False
        self._add_to_log(_NEW_COMMAND)
        self._process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        with contextlib.suppress(OSError):
            log.with_name(PROCESS).write_text(str(self._process.pid), encoding="utf-8")
        self.start()

    def run(self) -> None:
        assert self._process.stdout
        private, last = _private_folders(self._log.parent), deque[str](maxlen=_MOST_LINES)
        with self._process:
            for raw in self._process.stdout:
                line = raw.decode(errors="replace").rstrip()
                last.append(line)
                self._add_to_log(private.sub("…", line))
        with contextlib.suppress(OSError):
            self._log.with_name(PROCESS).unlink()
        if self._process.returncode and not self._stopping:
            message = re.search(r"(?ms)^(?:Error|Stopped): (.*)", "\n".join(last))
            words = f": {last[-1]}" if last and self._process.returncode > 0 else ", as another program ended it"
            self._on_failure(message[1] if message else f"The run broke off{words}. See {self._log.name}.")

    def stop(self) -> None:
        self._stopping = True
        self._process.terminate()
        self.join()

    def _add_to_log(self, line: str) -> None:
        with contextlib.suppress(OSError), self._log.open("a", encoding="utf-8") as log:
            print(line, file=log)


def remarks_in(log: Path) -> list[str]:
    """The warnings and notes of the last command."""
    try:
        printed = log.read_text(encoding="utf-8", errors="replace").rpartition(_NEW_COMMAND)[2]
    except OSError:
        return []
    return re.findall(r"(?m)^(?:Warning|Note): .*", printed)[:_MOST_LINES]


def left_going(folder: Path) -> psutil.Process | None:
    """The command that any lab has started for this folder. One that has ended may have passed its number on."""
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int((folder / PROCESS).read_bytes()))
        if any(flag == "--out" and folder.samefile(out) for flag, out in itertools.pairwise(process.cmdline())):
            return process
    return None


def _private_folders(run: Path) -> re.Pattern[str]:
    """Those that a message or a traceback may name. The log is handed on with the run, and they may name its user."""
    home = os.path.expanduser("~")  # noqa: PTH111 - Path's version raises where there is no home
    folders = [run.parent, Path(__file__).parents[2], *map(Path, (home, tempfile.gettempdir(), sys.prefix, *sys.path))]
    names = {str(path) for path in folders if path.is_absolute() and path.name}
    return re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
