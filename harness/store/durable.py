"""Writes that a crash cannot leave half done, or that are on the disk before the next step."""

import os
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    """Either all of the parts or, after a crash, what was there before."""
    draft = path.with_name(path.name + ".part")
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
        flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
    flush(path)


def flush(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())
