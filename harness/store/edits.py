"""Never write over a user's work. A record holds the checksum of each file that a command wrote.

A file that differs from its record, or has none, is the user's. It is kept under another name, and the command says so.
"""

import hashlib
import itertools
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.files.digests import hash_file
from harness.languages import tr
from harness.store.durable import append, write_whole

RECORD = ".plyground-written"
"""Of the single files that commands wrote into its folder. A page has a record of its own."""


def write_keeping_edits(path: Path, data: bytes) -> None:
    write_parts_keeping_edits(path, [data], hashlib.sha256(data).hexdigest())


def write_parts_keeping_edits(path: Path, parts: Iterable[bytes], checksum: str) -> None:
    """For a large file. `checksum` is the SHA-256 of the parts."""
    path = path.resolve()  # A link stays one.
    path.parent.mkdir(parents=True, exist_ok=True)
    record = path.with_name(RECORD)
    if not path.exists() or hash_file(path) != checksum:
        set_aside(path, read_record(record).get(path.name))
        write_whole(path, parts)
    append(record, record_lines({path.name: checksum}))  # Appended, so that commands can share a folder without a lock.


def set_aside(path: Path, checksum: str | None = None) -> bool:
    """Rename the file, unless it has this checksum or is not there."""
    if not path.is_file() or hash_file(path) == checksum:
        return False
    announce(path.name, path.replace(free_name(path)))
    return True


def free_name(path: Path) -> Path:
    """`report.kept-1.docx`, or the first after it that is not taken."""
    names = (path.with_stem(f"{path.stem}.kept-{number}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())


def announce(what: str, kept: Path) -> None:
    """No command is so quiet as to leave this out."""
    print(tr("Kept {what}, which may hold your own work: see {path}", what=what, path=kept), file=sys.stderr)


def checksums(paths: Iterable[Path]) -> dict[str, str]:
    """By name, of those that are files."""
    return {path.name: hash_file(path) for path in sorted(paths) if path.is_file()}


def record_lines(record: Mapping[str, str]) -> bytes:
    return "".join(f"{name}\t{checksum}\n" for name, checksum in record.items()).encode(errors="replace")


def read_record(path: Path) -> dict[str, str]:
    """Checksums by name. A name's last line counts. One without a checksum matches no file."""
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []
    record = dict(line.partition("\t")[::2] for line in lines)
    return {name: checksum for name, checksum in record.items() if name and name == Path(name).name}
