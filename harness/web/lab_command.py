"""A command that the lab has started, and its log."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import threading
from pathlib import Path


class Command(threading.Thread):
    """It is alive until the command has ended, and all that it printed is added to `log`."""

    def __init__(self, words: list[str], log: Path) -> None:
        super().__init__(daemon=True)
        self.failure = ""
        """The last line, if the command has failed."""
        self._log, self._stopping = log, False
        self._process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.start()

    def run(self) -> None:
        assert self._process.stdout
        private, last = _private_folders(self._log.parent), ""
        with self._process:
            for raw in self._process.stdout:
                line = raw.decode(errors="replace").rstrip()
                last = line or last
                with contextlib.suppress(OSError), self._log.open("a", encoding="utf-8") as log:
                    print(private.sub("…", line), file=log)
        if self._process.returncode and not self._stopping:
            self.failure = last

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
