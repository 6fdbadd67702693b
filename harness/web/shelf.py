"""The games of the play page, one file for each. They outlast the tab, and the program.

A file is replaced only by a game that has all of its moves. So no tab can take a move from another tab's game, and
another move from an earlier position begins a file of its own.
"""

import contextlib
import functools
import itertools
import threading
from pathlib import Path
from typing import Any

from harness.store.durable import write_whole
from harness.web.scoresheet import Scoresheet

PLAYED_GAMES = "played-games"
"""Their folder, which lies among the runs."""


class Shelf:
    """Its methods raise `ValueError` for what cannot be done."""

    def __init__(self, results: Path) -> None:
        self._folder, self._lock = results / PLAYED_GAMES, threading.Lock()

    def keep(self, sheet: Scoresheet) -> str | None:
        """Gives the game's name. It has none before its first move, nor while it is only a part of another game."""
        if not sheet.events():
            return None
        sheet = sheet.judged()
        try:
            with self._lock:
                path, kept = self._place_of(sheet)
                if kept and len(kept.events()) > len(sheet.events()):
                    return None
                if kept != sheet:
                    self._folder.mkdir(parents=True, exist_ok=True)
                    write_whole(path, [sheet.model_dump_json(exclude_defaults=True).encode()])
        except OSError as error:
            raise ValueError(f"cannot write to the folder {self._folder}: {error.strerror}") from None
        return path.stem

    def games(self) -> list[dict[str, Any]]:
        """A summary of each, the newest first. That of a damaged file has only its name."""
        found = []
        with self._lock:
            for name, path in sorted(self._files().items(), reverse=True):
                with contextlib.suppress(OSError):
                    status = path.stat()
                    found.append({"name": name, **_summary(path, status.st_mtime_ns, status.st_size)})
        return found

    def take(self, name: str) -> Scoresheet:
        with self._lock:
            if not (path := self._files().get(name)):
                raise ValueError(f"the game {name} is no longer in the folder {self._folder}")
            with contextlib.suppress(ValueError):
                if sheet := _read(path):
                    return sheet.judged()
        raise ValueError(f"the file {path} is damaged")

    def _files(self) -> dict[str, Path]:
        return {path.stem: path for path in self._folder.glob("*.json")}

    def _place_of(self, sheet: Scoresheet) -> tuple[Path, Scoresheet | None]:
        """The first file of its starting time that is free, or that agrees with it as far as both go."""
        for number in itertools.count(1):
            path = self._folder / (f"{sheet.started:%Y-%m-%d %H.%M.%S}" + f" ({number})" * (number > 1) + ".json")
            kept = _read(path)
            if not path.exists() or (kept and _agree(kept, sheet)):
                break
        return path, kept


def _agree(one: Scoresheet, other: Scoresheet) -> bool:
    pairs = zip(one.events(), other.events(), strict=False)
    return (one.fen, one.control) == (other.fen, other.control) and all(ours == theirs for ours, theirs in pairs)


def _read(path: Path) -> Scoresheet | None:
    with contextlib.suppress(OSError, ValueError):
        return Scoresheet.model_validate_json(path.read_bytes())
    return None


@functools.lru_cache(maxsize=10_000)
def _summary(path: Path, *_version: int) -> dict[str, Any]:
    with contextlib.suppress(ValueError):
        if sheet := _read(path):
            return sheet.summary()
    return {}
