"""A run's file as a DataFrame. Most counters are all zeros, and memory that is never written costs nothing."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harness.store import layout
from harness.store.source import Source


def with_zeros(table: pa.Table, zeros: Mapping[str, Sequence[str]]) -> pa.Table:
    """`zeros` has the entrants that cannot raise each counter. Their cells become 0, unless the search failed."""

    @functools.cache
    def cells(*entrants: str) -> pa.ChunkedArray:
        searched = pc.and_(pc.is_in(table["entrant"], pa.array(entrants, pa.string())), table["nodes"].is_valid())
        return pc.if_else(searched, 0, None)

    found = dict(zip(table.column_names, table.columns, strict=True))
    for counter in (own for own in zeros if found[own].null_count):
        is_absent = found[counter].null_count == len(table)
        found[counter] = cells(*zeros[counter]) if is_absent else pc.coalesce(found[counter], cells(*zeros[counter]))
    return pa.table(found)


def read_frame(
    source: Source, columns: Sequence[str], order: Sequence[str] = (), tables: Iterable[pa.Table] | None = None
) -> pd.DataFrame:
    """Sorted by some columns of numbers. Its types are `Int64`, `Float64` and `str`."""
    room, size = source.lines, 0
    values = {
        own: np.zeros(room, float if own == "white_score" else np.int64) for own in filter(layout.is_number, columns)
    }
    empty = {column: np.zeros(room, bool) for column in values}
    texts: dict[str, list[pa.Array]] = {column: [] for column in columns if column not in values}
    for table in tables or source.tables(columns):
        rows = slice(size, size := size + len(table))
        for column in values:
            cells = table[column]
            if cells.null_count:
                empty[column][rows], cells = cells.is_null(), cells.fill_null(0)
            if (numbers := cells.to_numpy()).any():
                values[column][rows] = numbers
        for column, chunks in texts.items():
            chunks += table[column].cast(pa.large_string()).chunks

    places = np.lexsort([values[column][:size] for column in reversed(order)]) if order else None
    found: dict[str, Any] = {}
    for column in list(texts):
        cells = pa.chunked_array(texts.pop(column), pa.large_string())
        found[column] = pd.array(cells if places is None else cells.take(places), "str")
        del cells
        pa.default_memory_pool().release_unused()
    for column in values:
        numbers, mask = values[column][:size], empty[column][:size]
        for part in (numbers, mask):
            if places is not None and part.any():
                part[:] = part[places]
        found[column] = (pd.arrays.FloatingArray if numbers.dtype == float else pd.arrays.IntegerArray)(numbers, mask)
    return pd.DataFrame({column: found[column] for column in columns}, copy=False)


def compacted(frame: pd.DataFrame) -> pd.DataFrame:
    """With numbers as floats and text as categories. The columns are taken out of `frame` one by one."""

    def compact(cells: "pd.Series[Any]") -> Any:
        if cells.dtype == "str":
            return cells.astype("category")
        return cells.astype("float64") if cells.hasnans or cells.any() else np.zeros(len(cells))

    return pd.DataFrame({column: compact(frame.pop(column)) for column in frame.columns}, copy=False)
