"""Read rows that the audit has found sound as a table. Numbers come as floats and text as categories."""

import io
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from harness.store import layout

_CHUNK_ROWS = 25_000


def read_rows(file: IO[bytes], span: range, names: Sequence[str], wanted: Sequence[str]) -> pd.DataFrame:
    """`span` is the bytes that hold the rows, and `names` their columns. A wanted column that they lack comes empty."""
    present = [column for column in wanted if column in names]
    options: dict[str, Any] = {
        "names": [f"repeat {at}" if name in names[:at] else name for at, name in enumerate(names)],
        "index_col": False,
        "usecols": present,
        "dtype": {column: "str" for column in present if not layout.is_number(column)},  # Whole numbers parse sooner.
        "keep_default_na": False,
        "na_values": [""],
        "chunksize": _CHUNK_ROWS,
        "low_memory": False,
    }
    try:
        chunks = list(map(_compact, pd.read_csv(io.BufferedReader(_Span(file, span)), **options))) if span else []
    except pd.errors.ParserError as error:
        if "read(nbytes)" in str(error):  # What pandas makes of a Ctrl-C that comes while it calls `_Span`.
            raise KeyboardInterrupt from None
        raise
    size = sum(len(chunk[present[0]]) for chunk in chunks)
    joined = {
        column: _join([chunk.pop(column) for chunk in chunks]) if size and column in present else _empty(column, size)
        for column in wanted
    }
    return pd.DataFrame(joined, copy=False)


def _empty(column: str, size: int) -> "pd.Series[Any]":
    cells: pd.Series[Any] = pd.Series(index=range(size), dtype="float64" if layout.is_number(column) else "str")
    return cells if layout.is_number(column) else cells.astype("category")


def _compact(chunk: pd.DataFrame) -> "dict[str, pd.Series[Any]]":
    return {key: (_numbers if layout.is_number(key) else _texts)(chunk[key]) for key in chunk.columns}


def _numbers(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Most counters are all zeros, which need no memory."""
    values = column.to_numpy()
    return pd.Series(values.astype("float64") if values.any() else np.broadcast_to(0.0, len(values)), copy=False)


def _texts(column: "pd.Series[Any]") -> "pd.Series[Any]":
    cells: pd.Series[Any] = column.astype("category")
    if any(layout.unguarded(text) != text for text in cells.cat.categories):
        cells = cells.map(layout.unguarded, na_action="ignore").astype("str").astype("category")
    return cells


def _join(parts: "list[pd.Series[Any]]") -> Any:
    if isinstance(parts[0].dtype, pd.CategoricalDtype):
        return union_categoricals(parts)
    whole, start = np.zeros(sum(map(len, parts))), 0  # The system gives a page of it only when that is written.
    for values in (part.to_numpy() for part in parts):
        if values.any():
            whole[start : start + len(values)] = values
        start += len(values)
    return whole


class _Span(io.RawIOBase):
    """Some of a file's bytes."""

    def __init__(self, file: IO[bytes], span: range) -> None:
        self._file, self._left = file, len(span)
        file.seek(span.start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), self._left))
        buffer[: len(data)] = data
        self._left -= len(data)
        return len(data)
