"""What a player's Python code touches while it is tried: the files that it opens, and where it imports from."""

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.system.own_modules import IMPORTED

_of_thread = threading.local()


@dataclass
class Footprints:
    read: set[Path] = field(default_factory=set)
    written: set[Path] = field(default_factory=set)
    modules: set[Path] = field(default_factory=set)
    folders: list[str] = field(default_factory=list)
    """Its `sys.path`."""

    def add(self, other: "Footprints") -> None:
        self.read |= other.read
        self.written |= other.written
        self.modules |= other.modules
        self.folders = list(dict.fromkeys([*other.folders, *self.folders]))


@contextlib.contextmanager
def following() -> Iterator[Footprints]:
    """The hook stays for good, and slows some calls a little, so a process that times searches never uses this."""
    _add_hook()
    _of_thread.found = found = Footprints()
    try:
        yield found
    finally:
        del _of_thread.found


@functools.cache
def _add_hook() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("open", "os.rename", "sqlite3.connect", IMPORTED) and (found := getattr(_of_thread, "found", None)):
        if event == IMPORTED:
            found.modules |= {Path(file).absolute() for file in arguments[0] if file}
            found.folders = list(map(str, arguments[1]))
        elif isinstance(file := arguments[event == "os.rename"], str | bytes | os.PathLike):
            writes = event == "os.rename" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
            (found.written if writes else found.read).add(Path(os.fsdecode(file)).absolute())
