"""A page's tables as an Excel workbook: a sheet for each, with numbers at full precision and text that stays text."""

import contextlib
import math
import numbers
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import xlsxwriter

from harness.languages import spoken, tr
from harness.report.exhibits.numbers import Format, significant
from harness.report.exhibits.table import Table
from harness.report.render.office_text import legible

_MOST_ROWS = 50_000
_LONGEST_NAME, _WIDEST, _MOST_PLACES = 31, 60, 6


class _Values(NamedTuple):
    heading: str
    cells: list[Any]
    format: Format | None


def write_workbook(path: Path, tables: list[Table]) -> None:
    """A sheet has only its headings and its data, so that it sorts and plots as it is. The last has the notes."""
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheets, notes = _Sheets(book), []
        for number, table in enumerate(tables, 1):
            name = table.id if len(table.id) <= _LONGEST_NAME else f"{table.id[: _LONGEST_NAME - 5]}~{number}"
            sheets.add(name, list(_columns(table)))
            notes.append((name, table.title, table.reading, table.note_on(_MOST_ROWS)))
        headings = tr("Sheet"), tr("Title"), tr("Finding"), tr("Note")
        sheets.add(tr("Notes"), [_Values(own, [row[at] for row in notes], None) for at, own in enumerate(headings)])


def _columns(table: Table) -> Iterator[_Values]:
    """Those that people see, with each end of an interval apart. Then the other numbers of the CSV file."""
    data, shown, seen = table.data.head(_MOST_ROWS), table.shown.head(_MOST_ROWS), {"depth"}
    for column in table.columns:
        cells, heading = shown[column.key].tolist(), column.in_group(column.title)
        if column.key in ("limit", "value"):  # A depth, or a swept value, is a number in a column of words.
            with contextlib.suppress(ValueError):
                cells = pd.to_numeric(data[column.key]).tolist()
        ends = {f"{column.key}_low": tr("95% low"), f"{column.key}_high": tr("95% high")} if column.interval else {}
        yield _Values(heading, cells, column.format)
        yield from (_Values(f"{heading}, {end}", data[key].tolist(), column.format) for key, end in ends.items())
        seen |= {column.key, *ends}
    for key in data.select_dtypes("number"):
        if key not in seen:
            yield _Values(str(key), data[key].tolist(), None)


class _Sheets:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._heading = book.add_format({"bold": True, "text_wrap": True, "bottom": 1})
        self._wrapped = book.add_format({"text_wrap": True})
        patterns = ("#,##0" + f".{'0' * places}" * bool(places) for places in range(_MOST_PLACES + 1))
        self._by_places = [book.add_format({"num_format": pattern}) for pattern in patterns]

    def add(self, name: str, columns: list[_Values]) -> None:
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 1)
        for at, (heading, cells, form) in enumerate(columns):
            sheet.write_string(0, at, legible(heading), self._heading)
            look, width = self._look(cells, form), max(12, *map(len, heading.split()))
            for row, value in enumerate(cells, 1):
                if isinstance(value, numbers.Real):
                    if math.isfinite(value):
                        sheet.write_number(row, at, value, look)
                elif not pd.isna(value) and (text := legible(form(value) if form else str(value))):
                    sheet.write_string(row, at, text, self._wrapped if len(text) > _WIDEST else None)
                    width = max(width, len(text))
            sheet.set_column(at, at, min(width, _WIDEST) + 2)

    def _look(self, cells: list[Any], form: Format | None) -> Any:
        """As many decimals as the report shows of the column's smallest number."""
        sizes = [abs(own) for own in cells if isinstance(own, int | float) and own and math.isfinite(own)]
        if form is None or form is str or not sizes:
            return None
        decimals = form(min(sizes) if form is significant else 1).partition(spoken().number("."))[2]
        return self._by_places[min(len(decimals), _MOST_PLACES)]
