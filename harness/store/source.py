"""One of a run's CSV files at one moment, in whatever state it is: as written, torn by a crash, or saved again."""

import contextlib
import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from harness.books.position import fen_key
from harness.errors import InputError
from harness.files.text import read_bytes
from harness.store import layout
from harness.store.records import MoveRecord, Parser, Record, Sighting, columns_in
from harness.store.resaved import columns_as_written, lines_as_written

if TYPE_CHECKING:
    import pandas as pd

_BLOCK = 1 << 20
_BLANK = re.compile(rb"[\xef\xbb\xbf\s]{0,15}")
_TEXT = r'[^,"\r\n\0]*+(?!")|"(?:[^"\r\n\0]|"")*+"'
_NUMBER = r"-?\d{1,18}+(?:\.0{0,2}+)?|\d(?:\.\d{1,6})?[eE]\+?(?:0?[6-9]|1[0-7])"
"""As we, pandas or a spreadsheet write a whole number. `1.000` may be a thousand, and is not one."""
_FEN = r" *+[1-8a-zA-Z/]{15,71}+ [wb] [KQkq-]{1,4}+ [a-h36-]{1,2}+ \d++ \d++"
_CELLS = {
    **dict.fromkeys(("game_id", "ply", "plies"), r"\d{1,18}+"),
    **dict.fromkeys(("fen", "opening_fen"), _FEN),
    "white_score": r"[01](?:\.0*)?|0\.50*",
}
_LAST_CELL = {
    layout.GAMES: rb",h[0-9a-f]{16}(,|$)",
    layout.MOVES: rb",(opening|middlegame|endgame)(,|$)",
    layout.POSITIONS: rb",[^,]*$",
}
"""How to know that a row without its line break is all there. In `positions.csv`, its last comma shows that.

A judgement ends in a score, which may have lost a digit, so it never counts without its line break.
"""


def _cell(column: str) -> str:
    return _CELLS.get(column) or (f"(?:{_NUMBER})?" if layout.is_number(column) else _TEXT)


def _plain_cell(column: str) -> str:
    return (
        r"\d{0,18}+" if layout.is_number(column) and column not in _CELLS and "score" not in column else _cell(column)
    )


class Source:
    def __init__(self, path: Path, size: int | None = None) -> None:
        """Only the first `size` bytes count, so that a run may be adding to the file meanwhile."""
        self.path, self.name = path, path.name
        self.columns = layout.COLUMNS[self.name]
        self.absent = not path.exists() or _BLANK.fullmatch(read_bytes(path, 16)) is not None
        """Not there, or empty."""
        self.resaved = False
        """Another program has saved it. It is then read as a table, and `lines` gives its rows as we write them."""
        self.start = self.end = 0
        """The bytes that hold its rows."""
        self.torn = b""
        """What follows them."""
        self._inode = 0
        if not self.absent:
            with path.open("rb") as file:
                self._measure(file, size)

    def row_pattern(self, *wanted: str) -> re.Pattern[bytes]:
        """Matches a sound row. Its groups are the wanted cells, in the file's order."""
        cells = (f"({'' if column in wanted else '?:'}{_cell(column)})" for column in self.columns)
        return re.compile(",".join(cells).encode() + b"\n")

    def plain_pattern(self, *wanted: str) -> re.Pattern[bytes]:
        """A quicker way to say yes, for the usual spellings of a number. `row_pattern` has the last word on the rest.

        It also finds the rows in a block of lines.
        """
        cells = (f"({'' if column in wanted else '?:'}{_plain_cell(column)})" for column in self.columns)
        return re.compile(b"^" + ",".join(cells).encode() + b"\n", re.MULTILINE)

    def cell_pattern(self, column: str) -> re.Pattern[str]:
        return re.compile(_cell(column))

    def readable_lines(self) -> Iterator[tuple[int, bytes]]:
        """As `lines`, with none from an unreadable table."""
        with contextlib.suppress(InputError):
            yield from self.lines()

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line below the header, numbered, and with a line break. Raises `InputError` for an unreadable table."""
        if self.resaved:
            yield from enumerate(self._rewritten, 2)
        elif self.end > self.start:
            with self._open() as file:
                left = self.end - file.seek(self.start)
                for number, line in enumerate(file, 2):
                    if len(line) >= left:
                        yield number, line[:left].removesuffix(b"\n") + b"\n"
                        return
                    left -= len(line)
                    yield number, line

    def records(self, kind: type[Record]) -> Iterator[Record]:
        """For a file that is known to be sound."""
        parse = Parser(kind, self.columns)
        return (parse(line) for _, line in self.lines() if line != b"\n")

    def moves_by_game(self, plies: Mapping[int, int]) -> Iterator[tuple[int, list[MoveRecord]]]:
        """Of `moves.csv`: some games, given as their lengths by id. It reads no further than the last of them."""
        yield from ((game_id, []) for game_id, count in plies.items() if not count)
        waiting: dict[bytes, list[MoveRecord]] = {b"%d" % game_id: [] for game_id, count in plies.items() if count}
        parse = Parser(MoveRecord, self.columns)
        for _, line in self.lines():
            if not waiting:
                return
            if (moves := waiting.get(key := line[: line.find(b",")])) is not None:
                moves.append(parse(line))
                if len(moves) == plies[int(key)]:
                    yield int(key), sorted(waiting.pop(key))

    def count_positions(self, most: int) -> int:
        """Of `moves.csv`: how many different positions it holds, counters aside, up to `most`."""
        keys: set[str] = set()
        for seen in self.records(Sighting):
            if len(keys) == most:
                break
            keys.add(fen_key(seen.fen))
        return len(keys)

    def frame(self, columns: Sequence[str]) -> "pd.DataFrame":
        """Numbers come as floats and text as categories. A column that is newer than the file comes empty."""
        from harness.store import csvfile  # Late, so that a run need not wait for pandas.

        if self.resaved or self.absent:
            rows = b"".join(line for _, line in self.lines())
            return csvfile.read_rows(io.BytesIO(rows), range(len(rows)), self.columns, columns)
        with self._open() as file:
            return csvfile.read_rows(file, range(self.start, self.end), self.columns, columns)

    @contextlib.contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        """Filling in `loss_cp` puts another file under this name, with the same rows at other offsets."""
        with self.path.open("rb") as file:
            if self.name == layout.POSITIONS and os.fstat(file.fileno()).st_ino != self._inode:
                self._measure(file, None)
            yield file

    def _measure(self, file: BinaryIO, size: int | None) -> None:
        status = os.fstat(file.fileno())
        size, self._inode, self.torn = status.st_size if size is None else size, status.st_ino, b""
        header = file.readline(size)
        columns = columns_in(self.name, header)
        if columns is None:
            self.resaved, self.columns = True, columns_as_written(self.path)
            return
        self.columns, self.start, self.end = columns, len(header), len(header)
        if not header.endswith(b"\n"):
            self.start, self.end, self.torn = 0, 0, header
            return
        while block := file.read(min(_BLOCK, size - file.tell())):
            whole, found, self.torn = (self.torn + block).rpartition(b"\n")
            self.end += len(whole + found)
            if not whole.isascii() and whole.decode(errors="ignore").encode() != whole:
                self.resaved, self.columns, self.torn = True, columns_as_written(self.path), b""
                return
        last_cell = _LAST_CELL.get(self.name)
        if last_cell and self.row_pattern().fullmatch(self.torn + b"\n") and re.search(last_cell, self.torn):
            self.end, self.torn = size, b""  # An editor took the last line break.

    @cached_property
    def _rewritten(self) -> list[bytes]:
        return lines_as_written(self.path)


def snapshot(folder: Path) -> dict[str, Source]:
    """The three files as they were at one instant between two of a run's writes, or as a kill would leave them."""

    def size(name: str) -> int:
        return (folder / name).stat().st_size if (folder / name).exists() else 0

    while True:
        sizes = {name: size(name) for name in (layout.GAMES, layout.MOVES, layout.POSITIONS)}
        if size(layout.GAMES) == sizes[layout.GAMES]:
            return {name: Source(folder / name, own) for name, own in sizes.items()}
