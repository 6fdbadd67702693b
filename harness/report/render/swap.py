"""Replace some of a folder's files, all together or not at all.

The files move one by one, as the folder itself cannot be swapped: it also holds a user's files, or a whole run.
Whatever stops the swap, even a kill, what is on disk tells `_settle` whether to finish it or to take it back.
"""

import contextlib
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.system.locks import file_lock
from harness.errors import RunError
from harness.store import edits

LOCK, WORK = ".report.lock", ".replacing"
_NEW, _OLD = "new", "old"
_INCOMING = "incoming"
"""The record of the new files. It exists only while every old file is out of their way."""


@contextlib.contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty folder to write the new files in, for `swap`. Another process that wants one waits its turn."""
    folder.mkdir(parents=True, exist_ok=True)
    with file_lock(folder / LOCK):
        _settle(folder)
        try:
            for part in (_NEW, _OLD):
                (folder / WORK / part).mkdir(parents=True)
            yield folder / WORK / _NEW
        finally:
            _settle(folder)


def swap(folder: Path, outgoing: Sequence[str], incoming: Sequence[str]) -> None:
    """Inside `drafting`: take the `outgoing` files away, then move the draft's in, each in the order given."""
    work, held = folder / WORK, []
    for name in outgoing:
        try:
            (folder / name).replace(work / _OLD / name)
        except PermissionError:  # How Windows says that a program has the file open.
            held.append(str(folder / name))
    if held:
        raise RunError(
            f"close {' and '.join(held)}, which another program such as Excel holds open, and try again. "
            "The old report is unchanged"
        )
    (work / "list").write_bytes(
        edits.record_lines(dict.fromkeys(incoming, "") | edits.checksums((work / _NEW).iterdir()))
    )
    (work / "list").replace(work / _INCOMING)
    for name in incoming:
        (work / _NEW / name).replace(folder / name)


def _settle(folder: Path) -> None:
    """Leave the new files if the last of them is in, and else the old ones. It can itself be stopped at any point."""
    work = folder / WORK
    new, old, journal = work / _NEW, work / _OLD, work / _INCOMING
    if journal.exists():
        if any(new.glob("*")):
            for name, checksum in edits.read_record(journal).items():
                if not (new / name).exists() and (folder / name).exists():
                    if edits.set_aside(folder / name, checksum):  # It was edited after a kill.
                        continue
                    (folder / name).replace(new / name)
        elif old.exists():
            shutil.rmtree(old)
        journal.unlink()
    for path in list(old.glob("*")):
        edits.set_aside(folder / path.name)
        path.replace(folder / path.name)
    if work.exists():
        shutil.rmtree(work)
