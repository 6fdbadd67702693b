"""What a Python entrant prints goes to stderr at once, as UTF-8, and never fails: a failure would lose it the game."""

import contextlib
import io
import sys
from typing import Any, BinaryIO


def show_prints() -> None:
    """For the rest of the process's life."""
    relay = _Relay(sys.stderr.buffer)
    sys.stdout = sys.stderr = io.TextIOWrapper(relay, "utf-8", "backslashreplace", write_through=True)


class _Relay(io.RawIOBase):
    name = "<stderr>"

    def __init__(self, target: BinaryIO) -> None:
        self._target = target

    def write(self, data: Any) -> int:
        with contextlib.suppress(OSError):  # Nobody reads: a closed pipe, or a program without a console.
            self._target.write(data)
            self._target.flush()
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._target.fileno()

    def isatty(self) -> bool:
        return self._target.isatty()

    def close(self) -> None:
        """It stays open for the next entrant."""
