"""A command that the lab has started, and its log."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path

_MOST_LINES = 30


class Command(threading.Thread):
    """It is alive until the command has ended, and all that it printed is added to `log`."""

    def __init__(self, words: list[str], log: Path, on_failure: Callable[[str], None]) -> None:
        """`on_failure` is given the command's own message, unless it was stopped."""
        super().__init__(daemon=True)
        self.remarks: list[str] = []
        """Its warnings and notes so far."""
        self._log, self._on_failure, self._stopping = log, on_failure, False
        self._process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.start()

    def run(self) -> None:
        assert self._process.stdout
        private, last = _private_folders(self._log.parent), deque[str](maxlen=_MOST_LINES)
        with self._process:
            for raw in self._process.stdout:
                line = raw.decode(errors="replace").rstrip()
                last.append(line)
                if line.startswith(("Warning: ", "Note: ")) and len(self.remarks) < _MOST_LINES:
                    self.remarks.append(private.sub("…", line))
                with contextlib.suppress(OSError), self._log.open("a", encoding="utf-8") as log:
                    print(private.sub("…", line), file=log)
        if self._process.returncode and not self._stopping:
            message = re.search(r"(?ms)^(?:Error|Stopped): (.*)", "\n".join(last))
            words = f": {last[-1]}" if last and self._process.returncode > 0 else ", as another program ended it"
            self._on_failure(message[1] if message else f"The run broke off{words}. See {self._log.name}.")

    def stop(self) -> None:
        self._stopping = True
        self._process.terminate()
        self.join()


def _private_folders(run: Path) -> re.Pattern[str]:
    """Those that a message or a traceback may name. The log is handed on with the run, and they may name its user."""
    home = os.path.expanduser("~")  # noqa: PTH111 - Path's version raises where there is no home
    folders = [run.parent, Path(__file__).parents[2], *map(Path, (home, tempfile.gettempdir(), sys.prefix, *sys.path))]
    names = {str(path) for path in folders if path.is_absolute() and path.name}
    return re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
