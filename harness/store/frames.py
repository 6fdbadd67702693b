"""A run's file as a DataFrame. Most counters are all zeros, and memory that is never written costs nothing."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from harness.store import layout
from harness.store.source import Source

_ROWS_AT_ONCE = 1 << 19


def read_frame(
    source: Source,
    columns: Sequence[str],
    order: Sequence[str] = (),
    tables: Iterable[pa.Table] | None = None,
    *,
    packed: bool = False,
) -> pd.DataFrame:
    """Sorted by some columns of numbers. Its types are `Int64`, `Float64` and `str`.

    If it is `packed`, text comes as categories, and whole numbers in the narrowest type that holds them.
    """
    room, size, whole = source.lines, 0, np.int8 if packed else np.int64
    values: dict[str, Any] = {
        own: np.zeros(room, float if own == "white_score" else whole) for own in filter(layout.is_number, columns)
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
                if packed:
                    needed = np.min_scalar_type(min(numbers.min(), ~numbers.max()))
                    values[column] = values[column].astype(np.promote_types(values[column].dtype, needed), copy=False)
                values[column][rows] = numbers
        for column, chunks in texts.items():
            cells = table[column].cast(pa.large_string())
            chunks += [cells.combine_chunks().dictionary_encode()] if packed else cells.chunks

    places = _places([values[column][:size] for column in order])
    found: dict[str, Any] = {}
    for column in list(texts):
        found[column] = _categories(texts.pop(column)) if packed else _texts(texts.pop(column), places)
        pa.default_memory_pool().release_unused()
    for column in values:
        numbers, mask = values[column][:size], empty[column][:size]
        for part in (numbers, mask):
            if places is not None and part.any():
                part[:] = part[places]
        masked: Any = pd.arrays.FloatingArray if numbers.dtype == float else pd.arrays.IntegerArray
        found[column] = numbers if packed and not mask.any() else masked(numbers, mask)
    return pd.DataFrame({column: found[column] for column in columns}, copy=False)


def _places(keys: list[np.ndarray]) -> np.ndarray | None:
    """Where each row of the sorted frame comes from; `None` if the rows are in order."""
    is_before: Any = np.False_
    is_tied: Any = np.True_
    for key in keys:
        is_before, is_tied = is_before | (is_tied & (key[1:] < key[:-1])), is_tied & (key[1:] == key[:-1])
    return np.lexsort(keys[::-1]) if is_before.any() else None


def _texts(chunks: list[pa.Array], places: np.ndarray | None) -> Any:
    """A run's rows are nearly in order. So they are sorted in parts, and freed once no later part needs them."""
    cells = pa.chunked_array(chunks, pa.large_string())
    if places is None:
        return pd.array(cells, "str")
    chunks.clear()
    parts, first = np.array_split(places, 1 + len(places) // _ROWS_AT_ONCE), 0
    for part, needed in zip(parts, np.minimum.accumulate([own.min() for own in parts[::-1]])[::-1], strict=True):
        cells, first = cells[needed - first :], needed
        chunks += cells[: part.max() + 1 - first].take(part - first).chunks
        pa.default_memory_pool().release_unused()
    return pd.array(pa.chunked_array(chunks), "str")


def _categories(chunks: list[pa.Array]) -> Any:
    cells = pa.chunked_array(chunks, pa.dictionary(pa.int32(), pa.large_string())).to_pandas().array
    return cells.reorder_categories(cells.categories.sort_values())
