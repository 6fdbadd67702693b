"""Read a run's files while they grow. Each look opens, reads and closes, so the writer is never in the way."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from harness.store.csv_reader import CsvReader, records_of
from harness.store.records import MoveRecord, Record, columns_in, columns_of

CHUNK_BYTES = 4 << 20
"""The most that one look reads, so that a page gets its first answer soon, however long the run."""
_MARK_BYTES = 256


@dataclass
class Growth(Generic[Record]):
    rows: list[Record]
    restarted: bool = False
    """The file is not the one read so far, and `rows` are its first. Resuming a run may rewrite it."""
    more: bool = False


class Tail(Generic[Record]):
    """The whole rows that a CSV file has gained since the last look. A damaged row is the report's to explain."""

    def __init__(self, path: Path, kind: type[Record]) -> None:
        self._path = path
        self._kind: type[Record] = kind
        self._columns: tuple[str, ...] = ()
        self._offset, self._mark = 0, b""
        self.foreign = False
        """Another program has saved the file."""
        self.modified = 0.0

    def read(self) -> Growth[Record]:
        try:
            with self._path.open("rb") as file:
                self.modified = os.fstat(file.fileno()).st_mtime
                file.seek(self._offset - len(self._mark))
                restarted = file.read(len(self._mark)) != self._mark
                if restarted:
                    self._offset, self._mark = file.seek(0), b""
                data = file.read(CHUNK_BYTES)
        except FileNotFoundError:
            restarted, self._offset, self._mark = self._offset > 0, 0, b""
            return Growth([], restarted)
        except OSError:
            return Growth([])  # It is being replaced.
        whole = data[: data.rfind(b"\n") + 1]
        rows = whole
        if self._offset == 0:
            header, line_break, rows = whole.partition(b"\n")
            columns = columns_in(self._path.name, header + line_break)
            self.foreign = columns is None
            if columns is None:
                return Growth([], restarted)
            self._columns = columns
        self._offset += len(whole)
        self._mark = (self._mark + whole[-_MARK_BYTES:])[-_MARK_BYTES:]
        more = bool(whole) and len(data) == CHUNK_BYTES
        return Growth(_records(self._path, self._columns, rows, self._kind), restarted, more)


def _records(path: Path, header: tuple[str, ...], lines: bytes, kind: type[Record]) -> list[Record]:
    return records_of(CsvReader(path.name, header, ",", {}).table(lines, kind._fields), kind) if lines else []


def recent_moves(path: Path, game_id: int, count: int) -> list[MoveRecord]:
    """A game's rows of `moves.csv`, sought from the end: fewer than `count`, if it is not recent or whole."""
    prefix, window = f"{game_id},".encode(), 1 << 16
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        while True:
            file.seek(max(size - window, 0))
            # The first piece is the header or half a line, and the last is empty or torn.
            found = [line for line in file.read(window).split(b"\n")[1:-1] if line.startswith(prefix)]
            if len(found) >= count or window >= min(size, 4 * CHUNK_BYTES):
                return _records(path, columns_of(path), b"\n".join([*found, b""]), MoveRecord)
            window *= 4
