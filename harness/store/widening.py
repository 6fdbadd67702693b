"""Give a run's files a column for each counter of its plug-ins."""

from collections.abc import Iterator
from pathlib import Path

from engine.options.plugin_file import COLUMN_PREFIX
from harness.store import layout
from harness.store.durable import write_whole
from harness.store.manifest import Manifest
from harness.store.records import columns_of
from harness.store.source import Source


def plugin_columns(manifest: Manifest) -> tuple[str, ...]:
    counters = (counter for plugin in manifest.get("plugins", {}).values() for counter in plugin["counters"])
    return tuple(dict.fromkeys(COLUMN_PREFIX + counter for counter in counters))


def widen(folder: Path, manifest: Manifest) -> None:
    """The files are sound. One that lacks a column is replaced whole, and its rows gain empty cells."""
    for name in (layout.MOVES, layout.POSITIONS):
        path = folder / name
        if new := [column for column in plugin_columns(manifest) if column not in columns_of(path)]:
            write_whole(path, _widened(Source(path), new))


def _widened(source: Source, new: list[str]) -> Iterator[bytes]:
    columns = layout.with_counters(source.name, source.columns, new)
    yield layout.csv_line(columns).encode()
    commas = b"," * (len(columns) - len(source.columns))
    for _, line in source.lines():
        end = line.rindex(b",") if source.columns[-1] == "loss_cp" and line != b"\n" else len(line) - 1
        yield line[:end] + commas + line[end:] if end else line
