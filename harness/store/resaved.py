"""Turn a CSV file that a spreadsheet saved back into the lines that the run wrote. It judges no cell."""

import contextlib
import csv
import io
from pathlib import Path

from harness.errors import InputError
from harness.files.text import read_text
from harness.store import layout


def _table(path: Path) -> tuple[str, list[str], list[list[str]]]:
    """The separator, the header and the rows."""
    text = io.StringIO(read_text(path))
    header = text.readline()
    header = text.readline() if header.lower().startswith("sep=") else header
    separator = max(",;\t", key=header.count)
    try:
        names, *rows = csv.reader([header, *text], delimiter=separator)
    except csv.Error as error:
        raise InputError(f"not readable as CSV: {error}", path) from None
    return separator, [name.strip() for name in names], rows


def columns_as_written(path: Path) -> tuple[str, ...]:
    """Today's, and any plug-in's counters that the file has."""
    names: list[str] = []
    with contextlib.suppress(InputError):  # `lines_as_written` tells of it.
        names = _table(path)[1]
    return layout.with_counters(path.name, layout.COLUMNS[path.name], names)


def lines_as_written(path: Path) -> list[bytes]:
    """One for each row below the header, in `columns_as_written`. Raises `InputError` if there is no such table."""
    separator, names, rows = _table(path)
    columns = layout.with_counters(path.name, layout.COLUMNS[path.name], names)
    places = {name: at for at, name in reversed(list(enumerate(names)))}
    if missing := [column for column in layout.RELEASED[path.name] if column not in places]:
        hint = "; it must be the file's first line" if missing == list(layout.RELEASED[path.name]) else ""
        raise InputError(f"the header has no column '{missing[0]}'{hint}", path, 1)
    # Excel may leave the empty cells off the end of a row, and `error` is the only released one that can be.
    width = 1 + max(places[column] for column in layout.RELEASED[path.name] if column != "error")

    def cell(row: list[str], column: str) -> str:
        found = row[places[column]] if places.get(column, len(row)) < len(row) else ""
        if not layout.is_number(column):
            return layout.text_cell(layout.unguarded(found.replace("\n", " ")))
        found = found.strip().replace(",", ".") if separator != "," or column == "white_score" else found.strip()
        found = found.removesuffix(".0")
        return f'"{found}"' if "," in found else found.replace("\n", " ")

    def line(row: list[str]) -> str:
        if not "".join(row).strip():
            return "\n"
        if len(row) < width:
            return layout.csv_line(text.replace("\n", " ") for text in row[: len(layout.RELEASED[path.name]) - 1])
        return ",".join([cell(row, column) for column in columns]) + "\n"

    return [line(row).encode() for row in rows]
