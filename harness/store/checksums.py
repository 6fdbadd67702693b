"""`checksums.txt`: the record of what a run wrote. It grows by a line after each write to the other files.

A line gives each of those files' new `Extent`, and a checksum for each *unit* in the write: a game's row, its moves, a
search or a judgement. Each line starts with a checksum of its own, and one that is torn or damaged is passed over.
A run that stops between two writes ends the record with `SEAL`.
"""

import functools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from engine.options.plugin_file import COLUMN_PREFIX
from harness.store import layout
from harness.store.durable import append, write_whole

Units = Mapping[str, int | None]
"""Checksums by `unit_key`. `None` takes back a unit that has left its file."""
HEADER = ""
"""The key of a file's header."""
SEAL = b"\nsealed"
_LONG_NUMBER = re.compile(r"(?<=,)\d{12,}(?=,)")


class Extent(NamedTuple):
    size: int = 0
    crc: int = 0

    def plus(self, data: bytes) -> "Extent":
        return Extent(self.size + len(data), crc32(data, self.crc))


class Checksums:
    def __init__(self, folder: Path) -> None:
        self._path = folder / layout.CHECKSUMS
        data = self._path.read_bytes() if self._path.exists() else b""
        self._lines = [line for line in data.splitlines() if line not in (b"", SEAL.strip())]
        self.is_sealed = data.endswith(SEAL)

    @functools.cached_property
    def damaged(self) -> list[bytes]:
        return [line for line in self._lines if not _is_sound(line)]

    def has_gaps(self) -> bool:
        """Whether it has lost more than its end, which a crash may tear."""
        return bool(self.damaged) and (self.is_sealed or self.damaged != self._lines[-1:])

    def extents(self, name: str) -> Iterator[Extent]:
        """After each write to a file, newest first."""
        return (Extent(*extent) for extent, _ in _entries(reversed(self._lines), name))

    def latest(self, name: str) -> Extent:
        return next(self.extents(name), Extent())

    def units(self, name: str) -> dict[str, int]:
        found = {key: checksum for _, units in _entries(self._lines, name) for key, checksum in units.items()}
        return {key: checksum for key, checksum in found.items() if checksum is not None}

    def add(self, files: Mapping[str, tuple[Extent, Units]]) -> None:
        """Unless that is no news. It takes the place of any damaged lines, and is on the disk on return."""
        if self.damaged:
            sound = (b"\n" + line for line in self._lines if _is_sound(line))
            write_whole(self._path, [*sound, entry_line(files), SEAL * self.is_sealed])
        elif any(units or extent != self.latest(name) for name, (extent, units) in files.items()):
            append(self._path, entry_line(files) + SEAL * self.is_sealed)


def entry_line(files: Mapping[str, tuple[Extent, Units]]) -> bytes:
    """The line break comes first, so that a torn line cannot spoil the next."""
    text = json.dumps(files, separators=(",", ":")).encode()
    return b"\n%08x %b" % (crc32(text), text)


def extent_of(path: Path) -> Extent:
    return functools.reduce(Extent.plus, blocks_of(path, path.stat().st_size), Extent())


def blocks_of(path: Path, size: int) -> Iterator[bytes]:
    """A file's first `size` bytes."""
    with path.open("rb") as file:
        while block := file.read(min(1 << 20, size - file.tell())):
            yield block


def unit_key(*cells: object) -> str:
    """The cells that begin each of a unit's rows, as they are written."""
    return layout.csv_line(cells)[:-1]


def summed_columns(name: str, columns: Iterable[str]) -> list[str]:
    """Those that `row_checksum` covers."""
    return [column for column in columns if column not in (*layout.UNIT[name], "loss_cp")]


def row_checksum(name: str, other_cells: str) -> int:
    """A unit's checksum is the sum of these. Empty cells at the end do not count, so a file may gain columns."""
    if name == layout.GAMES:  # A spreadsheet keeps six digits of a long total, which `moves.csv` has in full.
        other_cells = _LONG_NUMBER.sub(lambda total: f"{int(total[0]):.5e}", other_cells)
    return crc32(other_cells.rstrip(",").encode())


def header_checksum(columns: Iterable[str]) -> int:
    """Without plug-ins' counters, and `loss_cp`, which stays last when a file gains columns."""
    return crc32(",".join(own for own in columns if own != "loss_cp" and not own.startswith(COLUMN_PREFIX)).encode())


def _is_sound(line: bytes) -> bool:
    return line[:8] == b"%08x" % crc32(line[9:])


def _entries(lines: Iterable[bytes], name: str) -> Iterator[Any]:
    quoted = f'"{name}":[['.encode()
    return (json.loads(line[9:])[name] for line in lines if quoted in line and _is_sound(line))
