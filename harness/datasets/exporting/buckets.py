"""Rows that wait on the disk, so that sorting them needs only the memory of one bucket."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from harness.store.csv_reader import where

_PACKED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class Buckets:
    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._offsets: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, table: pa.Table, buckets: np.ndarray) -> None:
        """`buckets` has a number for each row."""
        for bucket in np.unique(buckets).tolist():
            self._offsets[bucket].append(self._file.tell())
            with pa.ipc.new_stream(self._file, table.schema, options=_PACKED) as stream:
                stream.write(where(table, buckets == bucket).combine_chunks())

    def __iter__(self) -> Iterator[pa.Table]:
        """In the order of their numbers."""
        return (pa.concat_tables(map(self._read, offsets)) for _, offsets in sorted(self._offsets.items()))

    def close(self) -> None:
        self._file.close()

    def _read(self, offset: int) -> pa.Table:
        self._file.seek(offset)
        return pa.ipc.open_stream(self._file, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()
