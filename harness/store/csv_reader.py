"""The one CSV reader: lines of a run's file to an Arrow table, and back to lines as a run writes them."""

import contextlib
import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from harness.languages import counted
from harness.store import layout
from harness.store.layout import LINE
from harness.store.records import Record

_WHOLE = re.compile(r"-?\d{1,18}(\.0{0,2})?|\d(\.\d{1,16})?e\+?(0?[6-9]|1[0-7])")
"""As we, pandas or a spreadsheet write a whole number. `1.000` may be a thousand, and is not one."""
_SPELLINGS = {("white_score", "0.5"): 0.5, ("white_score", "0.50"): 0.5, ("solved", "true"): 1, ("solved", "false"): 0}


class CsvReader:
    def __init__(self, file_name: str, header: Sequence[str], delimiter: str, problems: dict[int, str]) -> None:
        """It notes in `problems` why a row is unreadable, by its line number, and leaves out all that are there."""
        self._name, self._header, self._delimiter, self._problems = file_name, header, delimiter, problems

    def table(self, lines: bytes, columns: Sequence[str], first_line: int = 0) -> pa.Table:
        """The readable rows. An empty cell is null, and so is a column that the file lacks."""
        required = layout.REQUIRED[self._name]
        types = {column: _type(column) for column in (*required, *columns)}
        table = None
        with contextlib.suppress(pa.ArrowInvalid):
            table = self._read(lines, types)
        if table is None or len(table) != line_breaks(lines):
            table = self._read(self._evened(lines, first_line), dict.fromkeys(types, pa.string()), lambda _: "skip")
        numbers = np.arange(first_line, first_line + len(table))
        filled = np.any([table[column].is_valid() for column in required], axis=0)  # A blank line is no row.
        found = {LINE: numbers}
        for column, cells in zip(types, table.columns, strict=True):
            if column in required:
                self._problems |= dict.fromkeys(numbers[filled & cells.is_null()].tolist(), f"{column} is empty")
            if cells.type != types[column]:
                cells = self._numbers(column, cells, first_line)
            elif cells.type == pa.string() and b"'" in lines:
                cells = pc.replace_substring_regex(cells, f"^'({layout.FORMULA})", r"\1")
            found[column] = cells
        return where(pa.table(found).select([*columns, LINE]), filled & ~np.isin(numbers, list(self._problems)))

    def _read(self, lines: bytes, types: dict[str, pa.DataType], skip: Callable[..., str] | None = None) -> pa.Table:
        """A row with too few or too many cells is given to `skip`. Without that it raises `ArrowInvalid`."""
        cells = {"null_values": [""], "strings_can_be_null": True, "include_missing_columns": True}
        return csv.read_csv(
            pa.py_buffer(lines),
            csv.ReadOptions(
                column_names=self._header, use_threads=False, block_size=len(lines) + 1 if skip else 1 << 18
            ),
            csv.ParseOptions(delimiter=self._delimiter, ignore_empty_lines=False, invalid_row_handler=skip),
            csv.ConvertOptions(column_types=types, include_columns=list(types), **cells),
        )

    def _evened(self, block: bytes, first_line: int) -> bytes:
        """The same lines, each with all of its cells, or else blank. Excel leaves empty cells off a row's end."""
        fewest = 1 + max(self._header.index(column) for column in layout.RELEASED[self._name] if column != "error")
        lines, misfits = block.decode(errors="replace").replace("\r", "").split("\n"), list[csv.InvalidRow]()
        for at, line in enumerate(lines):
            if line.count('"') % 2:  # It would swallow the rows below it.
                lines[at], self._problems[first_line + at] = "", "the row has a stray quote"

        def note(row: csv.InvalidRow) -> str:
            misfits.append(row)
            return "skip"

        self._read("\n".join(lines).encode(), {self._header[0]: pa.string()}, note)
        for expected, found, number, _ in misfits:
            if fewest <= found < expected:
                lines[number - 1] += self._delimiter * (expected - found)
            else:
                lines[number - 1] = ""
                self._problems[first_line + number - 1] = f"the row has {counted(found, 'cell')}, not {expected}"
        return "\n".join(lines).encode()

    def _numbers(self, column: str, texts: pa.ChunkedArray, first_line: int) -> pa.Array:
        """From cells as other programs write them: `17.0`, `0,5`, `1.2E+11`, `TRUE`."""
        with contextlib.suppress(pa.ArrowInvalid):
            return texts.cast(_type(column))
        numbers = []
        for line, cell in enumerate(texts.to_pylist(), first_line):
            text = (cell or "").strip().lower().replace(",", ".")
            numbers.append(round(float(text)) if _WHOLE.fullmatch(text) else _SPELLINGS.get((column, text)))
            if cell and numbers[-1] is None:
                hint = "a spreadsheet may have added separators"
                self._problems[line] = f"{column} is '{cell[:40]}', not a plain number; {hint}"
        return pa.array(numbers, _type(column))


def cells_of(line: bytes, delimiter: str = ",") -> list[str]:
    """None, if it is no row of CSV."""
    with contextlib.suppress(ValueError):
        table = csv.read_csv(pa.py_buffer(line + b"\n"), parse_options=csv.ParseOptions(delimiter=delimiter))
        return [cell.strip() for cell in table.column_names]
    return []


def line_breaks(data: bytes) -> int:
    """`bytes.count` takes three times as long."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def where(table: pa.Table, wanted: np.ndarray) -> pa.Table:
    return table if wanted.all() else table.filter(wanted)


def records_of(table: pa.Table, kind: type[Record]) -> list[Record]:
    columns = (table[name] if layout.is_number(name) else table[name].fill_null("") for name in kind._fields)
    return list(map(kind._make, zip(*(column.to_pylist() for column in columns), strict=True)))


def lines_of(table: pa.Table, columns: Sequence[str]) -> list[str]:
    """Without line breaks."""
    cells = [table[name].cast(pa.string()) if layout.is_number(name) else _text_cells(table[name]) for name in columns]
    return list(pc.binary_join_element_wise(*cells, ",", null_handling="replace").to_pylist())


def _text_cells(texts: pa.ChunkedArray) -> pa.Array:
    coded = texts.combine_chunks().dictionary_encode()
    return pa.array(map(layout.text_cell, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)


def _type(column: str) -> pa.DataType:
    return pa.float64() if column == "white_score" else pa.int64() if layout.is_number(column) else pa.string()
