"""One of a run's CSV files at one moment, in whatever state it is: as written, torn by a crash, or saved again."""

import contextlib
import csv
import io
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.options import LATER_COUNTERS
from harness.errors import InputError
from harness.files.text import read_bytes, read_text
from harness.store import layout
from harness.store.checksums import Checksums, Extent, blocks_of
from harness.store.csv_reader import CsvReader, cells_of, line_breaks, records_of, where
from harness.store.records import MoveRecord, Record, columns_in

_BLOCK = 1 << 22
_BLANK = re.compile(rb"[\xef\xbb\xbf\s]{0,15}")
_ENDINGS = {
    layout.GAMES: rb",h[0-9a-f]{16}$",
    layout.MOVES: rb",(opening|middlegame|endgame)\b",
    layout.POSITIONS: b",",
}
"""What a row that has all its cells must show, to count as whole without its line break and without a record."""


class Start(NamedTuple):
    """A file's first lines, which are just what the record says. So nothing needs to look them over."""

    extent: Extent = Extent()
    lines: int = 0

    @classmethod
    def of(cls, path: Path, recorded: Extent) -> Self:
        """It is empty unless the file begins with all that is recorded."""
        extent, lines = Extent(), 0
        for block in blocks_of(path, recorded.size) if path.exists() else ():
            extent, lines = extent.plus(block), lines + line_breaks(block)
        return cls(extent, lines) if extent == recorded else cls()


class Source:
    def __init__(self, path: Path, size: int = -1, record: Checksums | None = None, start: Start | None = None) -> None:
        """Only the first `size` bytes count, as a run may be adding more. Give a `start` that is known already."""
        self.start = start or (Start.of(path, record.latest(path.name)) if record else Start())
        self.path, self.name, self.columns = path, path.name, layout.LEAN[path.name]
        self.absent = not path.exists() or _BLANK.fullmatch(read_bytes(path, 16)) is not None
        """Not there, or empty."""
        self.lines, self.extent = 0, Extent()
        """Of its whole lines, with the header."""
        self.ends_in_mid_line = self.resaved = False
        self.problems: dict[int, str] = {}
        """What is wrong with each line that was found unreadable."""
        self.left_out: list[int] = []
        """Other lines that do not count."""
        self._copy, self._delimiter = b"", ","
        if not self.absent:
            with path.open("rb") as file:
                as_we_write = self._measure(file, path.stat().st_size if size < 0 else size, record)
            if not as_we_write:
                self._decode()

    def tables(self, columns: Sequence[str], *, past_start: bool = False) -> Iterator[pa.Table]:
        """The rows, a block at a time. They are counted in lines, since filling in `loss_cp` moves their bytes."""
        if self.lines < 2:
            return
        with io.BytesIO(self._copy) if self.resaved else self.path.open("rb") as file:
            header = cells_of(file.readline(), self._delimiter)
            reader = CsvReader(self.name, header, self._delimiter, self.problems)
            line, left_out = 2, np.array(self.left_out, int)
            if past_start and self.start.lines:
                line = self.start.lines + 1
                file.seek(self.start.extent.size)
            while line <= self.lines and (block := file.read(_BLOCK) + file.readline()):
                count = min(line_breaks(block) + (not block.endswith(b"\n")), self.lines + 1 - line)
                if line + count > self.lines:
                    block = b"\n".join([*block.split(b"\n")[:count], b""])
                table = reader.table(block, columns, line)
                yield where(table, ~np.isin(table[layout.LINE], left_out))
                line += count

    def filled_tables(self, columns: Sequence[str], idle: Mapping[str, Container[str]]) -> Iterator[pa.Table]:
        """A counter that the file lacks is 0 for the entrants that have it as `idle`, unless their search failed."""
        older = layout.is_older(self.name, self.columns)
        lacked = [own for own in columns if own in LATER_COUNTERS and own not in self.columns and not older]
        zeros = {counter: tuple(entrant for entrant in idle if counter in idle[entrant]) for counter in lacked}
        read = [*(own for own in columns if own not in zeros), *("entrant", "nodes") * bool(zeros)]
        for table in self.tables(list(dict.fromkeys(read))):
            cells = {entrants: _zeros(table, entrants) for entrants in set(zeros.values())}
            yield pa.table({own: cells[zeros[own]] if own in zeros else table[own] for own in columns})

    def records(self, kind: type[Record]) -> Iterator[Record]:
        return (row for table in self.tables(kind._fields) for row in records_of(table, kind))

    def moves_by_game(
        self, plies: Mapping[int, int], *, past_start: bool = False
    ) -> Iterator[tuple[int, list[MoveRecord]]]:
        """Of `moves.csv`: some games, given as their lengths by id. It reads no further than the last of them."""
        yield from ((game_id, []) for game_id, count in plies.items() if not count)
        waiting: dict[int, list[MoveRecord]] = {game_id: [] for game_id, count in plies.items() if count}
        tables, wanted = self.tables(("game_id", *MoveRecord._fields), past_start=past_start), np.array(list(waiting))
        while waiting and (table := next(tables, None)) is not None:
            table = where(table, np.isin(table["game_id"], wanted))
            for game_id, move in zip(table["game_id"].to_pylist(), records_of(table, MoveRecord), strict=True):
                waiting[game_id].append(move)
                if len(waiting[game_id]) == plies[game_id]:
                    yield game_id, sorted(waiting.pop(game_id))

    def _measure(self, file: BinaryIO, size: int, record: Checksums | None) -> bool:
        """Whether it has our header, our line breaks and UTF-8."""
        if (columns := columns_in(self.name, file.readline(size))) is None:
            return False
        self.columns, rest = columns, b""
        self.extent, self.lines = self.start
        size = max(size, file.seek(self.extent.size))
        while block := file.read(min(_BLOCK, size - file.tell())) + file.readline(size - file.tell()):
            end = block.rfind(b"\n") + 1
            block, rest = block[:end], block[end:]
            if b"\r" in block or (not block.isascii() and block.decode(errors="ignore").encode() != block):
                return False
            self.lines, self.extent = self.lines + line_breaks(block), self.extent.plus(block)
        self.ends_in_mid_line = bool(rest)
        if rest and self.lines and b"\0" not in rest and len(cells_of(rest)) == len(columns):
            ends = (extent.size for extent in (record.extents(self.name) if record else ()))
            latest = next(ends, 0)
            recorded = size < latest and self.name != layout.GAMES  # There a whole hash is proof enough.
            if size + 1 in (latest, *ends) if recorded else re.search(_ENDINGS.get(self.name, b"\n"), rest):
                self.lines, self.extent = self.lines + 1, self.extent.plus(rest + b"\n")  # An editor took the break.
        return True

    def _decode(self) -> None:
        """Another program has saved it, so the rows are read from a copy in UTF-8."""
        self.resaved, self.lines, self.extent = True, 0, Extent(-1)
        try:
            self._copy = re.sub(r"(?i)\Asep=.*\n", "", read_text(self.path)).encode()
        except InputError as error:
            self.problems[error.line or 1] = error.cause
            return
        header, released = self._copy.partition(b"\n")[0], layout.RELEASED[self.name]
        with contextlib.suppress(csv.Error):
            self._delimiter = csv.Sniffer().sniff(header.decode()[:1000], ",;\t").delimiter
        names = cells_of(header, self._delimiter)
        if missing := [column for column in released if column not in names]:
            hint = "; it must be the file's first line" if len(missing) == len(released) else ""
            self.problems[1] = f"the header has no column '{missing[0]}'{hint}"
        else:
            known = layout.widened(self.name, layout.COLUMNS[self.name], names)
            self.columns = tuple(dict.fromkeys([*released, *(own for own in names if own in known)]))
            self.lines = self._copy.count(b"\n") + 1


def _zeros(table: pa.Table, entrants: Sequence[str]) -> pa.ChunkedArray:
    searched = pc.and_(pc.is_in(table["entrant"], pa.array(entrants, pa.string())), table["nodes"].is_valid())
    return pc.if_else(searched, 0, None)
