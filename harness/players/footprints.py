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
from harness.files.digests import stamp

_EVENTS = ("open", "os.rename", "sqlite3.connect", "ctypes.dlopen", IMPORTED)
_of_thread = threading.local()


@dataclass
class Footprints:
    read: dict[Path, int | None] = field(default_factory=dict)
    """With the stamp of each that was opened for writing too, which does not show yet that it is written; else 0."""
    written: set[Path] = field(default_factory=set)
    modules: set[Path] = field(default_factory=set)
    folders: list[str] = field(default_factory=list)
    """Its `sys.path`."""

    def add(self, other: "Footprints") -> None:
        self.read = other.read | self.read
        self.written |= other.written
        self.modules |= other.modules
        self.folders = list(dict.fromkeys([*other.folders, *self.folders]))

    def outputs(self) -> set[Path]:
        return self.written | {path for path, then in self.read.items() if then not in (0, stamp(path))}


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
    if event not in _EVENTS or not (found := getattr(_of_thread, "found", None)):
        return
    if event == IMPORTED:
        found.modules |= {Path(file).absolute() for file in arguments[0] if file}
        found.folders = list(map(str, arguments[1]))
    elif isinstance(file := arguments[event == "os.rename"], str | bytes | os.PathLike):
        path = Path(os.fsdecode(file)).absolute()
        if event == "os.rename" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND)):
            found.written.add(path)
        else:
            found.read.setdefault(path, stamp(path) if event != "open" or arguments[2] & os.O_RDWR else 0)
