"""Read one of a run's CSV files: as written, torn by a crash, or saved again by a spreadsheet."""

import csv
import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
from pandas.api.types import union_categoricals

from harness.errors import InputError
from harness.store import layout
from harness.textfiles import read_bytes, wide_encoding

NUMBERS = frozenset(
    {
        *layout.MEASUREMENTS,
        *("game_id", "pair_id", "ply", "plies", "legal_moves", "white_score", "solved"),
        *("white_nodes", "black_nodes", "white_time_ns", "black_time_ns", "time_ms", "table_mb", "timeout_s", "games"),
    }
)
_FRACTIONAL = ("white_score", "timeout_s")
_NEVER_EMPTY = ("game_id", "ply", "plies", "white_score")
_CHUNK_ROWS = 250_000


def read_csv(path: Path, columns: Sequence[str] | None) -> pd.DataFrame:
    """Numbers come as floats and text as categories. A file that is not there yet has no rows."""
    start = read_bytes(path, 4096) if path.exists() or columns is None else b""
    if columns is not None and layout.header(path.name).encode().startswith(start):
        return pd.DataFrame({column: pd.Series(dtype="float64" if column in NUMBERS else "str") for column in columns})
    wide = wide_encoding(start)
    try:
        return _read(path, columns, wide or "utf-8-sig", start)
    except UnicodeError:
        if wide:
            raise InputError("the text is damaged; save the file as CSV UTF-8", path) from None
        return _read(path, columns, "cp1252" if b"\x81" not in start else "latin-1", start)


def _read(path: Path, columns: Sequence[str] | None, encoding: str, start: bytes) -> pd.DataFrame:
    lines = start.decode(encoding, errors="ignore").lstrip("\ufeff").splitlines() or [""]
    skipped = int(lines[0].lower().startswith("sep=") and len(lines) > 1)
    separator = max(",;\t", key=lines[skipped].count)
    names = [name.strip() for name in next(csv.reader([lines[skipped]], delimiter=separator))]
    for column in columns or ["entrant"]:
        if column not in names:
            raise InputError(f"the header has no column '{column}'; it must be the file's first line", path, 1)
    wanted = list(columns or filter(None, names))
    options: dict[str, Any] = {
        "sep": separator,
        "encoding": encoding,
        "skiprows": skipped + 1,
        "names": [name or f"unnamed {at}" for at, name in enumerate(names)],
        "index_col": False,
        "usecols": wanted,
        "dtype": {column: "str" for column in wanted if column not in NUMBERS},
        "keep_default_na": False,
        "na_values": [""],
        "chunksize": _CHUNK_ROWS,
        "low_memory": False,
    }
    with path.open("rb") as file:
        # Only a file as we write it can be torn. One that was saved again may just lack its last line break.
        ours = start.startswith(layout.header(path.name).encode()) and path.name in layout.COLUMNS
        source: Any = io.BufferedReader(_WholeLines(file)) if ours else file
        try:
            chunks = [_clean(chunk, separator, path) for chunk in pd.read_csv(source, **options)]
        except pd.errors.ParserError as error:
            raise InputError(f"not readable as CSV: {error}", path) from None
    joined = {column: _join([chunk.pop(column) for chunk in chunks]) for column in wanted}
    return pd.DataFrame(joined, copy=False)


def _clean(chunk: pd.DataFrame, separator: str, path: Path) -> pd.DataFrame:
    chunk = chunk.dropna(how="all")
    for column in chunk.columns:
        cells = chunk[column]
        if column not in NUMBERS:
            cells = cells.astype("category")
            plain = [layout.unguarded(text) for text in cells.cat.categories]
            chunk[column] = (
                cells
                if plain == list(cells.cat.categories)
                else cells.map(layout.unguarded, na_action="ignore").astype("str").astype("category")
            )
            continue
        numbers = cells
        if not pd.api.types.is_numeric_dtype(cells):
            text = cells.astype("str").str.strip()
            comma_is_decimal = separator != "," or column in _FRACTIONAL
            numbers = pd.to_numeric(text.str.replace(",", ".") if comma_is_decimal else text, errors="coerce")
        numbers = numbers.astype("float64")
        bad = numbers.isna() if column in _NEVER_EMPTY else numbers.isna() & cells.notna()
        if column not in _FRACTIONAL and not pd.api.types.is_integer_dtype(cells):
            bad |= numbers.notna() & (numbers % 1 != 0)
        if bad.any():
            row: Any = bad.idxmax()
            found = "empty" if pd.isna(cells[row]) else f"'{cells[row]}'"
            message = f"{column} is {found}, not a plain number; a spreadsheet may have added separators or rows"
            raise InputError(message, path, row + 2)
        chunk[column] = numbers
    return chunk


def _join(parts: "list[pd.Series[Any]]") -> Any:
    if isinstance(parts[0].dtype, pd.CategoricalDtype):
        return union_categoricals(parts)
    return pd.concat(parts, ignore_index=True)


class _WholeLines(io.RawIOBase):
    """A file up to its last line break at the moment of opening."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._left = file, file.seek(0, os.SEEK_END)
        while self._left:
            start = file.seek(max(0, self._left - 4096))
            found = file.read(self._left - start).rfind(b"\n")
            self._left = start + found + 1
            if found >= 0:
                break
        file.seek(0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), self._left))
        buffer[: len(data)] = data
        self._left -= len(data)
        return len(data)
