"""Write the rows as Parquet or CSV, and count what the card tells."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

import pyarrow as pa
from pyarrow import csv, parquet

WRITERS: dict[str, Callable[..., Any]] = {
    ".parquet": lambda file, schema: parquet.ParquetWriter(file, schema, compression="zstd"),
    ".csv": csv.CSVWriter,
}
SUMMED = ("game_id", "ply", "fen", "move", "score", "result", "quiet", "split")
"""The columns of the data checksum."""
_UNQUOTED = csv.WriteOptions(include_header=False, quoting_style="none")


class Written(NamedTuple):
    schema: pa.Schema
    counts: Counter[tuple[str, str]]
    """By split and column: the rows that have a `ply`, and those that are `quiet` and `seen_in_train`."""
    data_checksum: str
    """The SHA-256 of some columns as lines of CSV. It holds no time, and is the same in both formats."""


def write_table(file: IO[bytes], suffix: str, tables: Iterator[pa.Table], advance: Callable[[int], object]) -> Written:
    first, counts, digest = next(tables), Counter[tuple[str, str]](), hashlib.sha256()
    spell = _with_decimals if suffix == ".csv" else lambda table: table
    with WRITERS[suffix](file, spell(first).schema) as writer:
        for table in itertools.chain([first], tables):
            writer.write_table(spell(table))
            csv.write_csv(_with_decimals(table.select(SUMMED)), lines := pa.BufferOutputStream(), _UNQUOTED)
            digest.update(lines.getvalue())
            sums = [("ply", "count"), ("quiet", "sum"), ("seen_in_train", "sum")]
            for row in table.group_by("split", use_threads=False).aggregate(sums).to_pylist():
                counts.update({(row["split"], column): row[f"{column}_{how}"] for column, how in sums})
            advance(len(table))
    return Written(first.schema, counts, digest.hexdigest())


def _with_decimals(table: pa.Table) -> pa.Table:
    """A win is `1.0`. A reader that met only `1` and `0` in the first rows would take them for whole numbers."""
    return table.set_column(table.column_names.index("result"), "result", table["result"].cast(pa.decimal128(2, 1)))
