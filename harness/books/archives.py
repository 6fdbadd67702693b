"""Books as they are published: in a zip, or compressed."""

import contextlib
import importlib
import sys
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from harness.errors import InputError
from harness.files.text import read_bytes

MAX_UNPACKED_MB = 250

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_LIBRARIES = {".zip": "zipfile", ".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}
"""By extension. Each is imported only when a file needs it."""
ARCHIVES = tuple(_LIBRARIES)
_PAPERWORK = (".", "readme", "read me", "read_me", "license", "licence", "copying", "changelog")
Contents = tuple[str, str, IO[bytes]]
"""What messages call the file, its extension, and the file."""


def read_contents(path: Path, formats: Collection[str]) -> tuple[str, str, bytes]:
    """As `open_contents`, with the bytes in place of the file."""
    with open_contents(path, formats) as (source, suffix, file):
        return source, suffix, file.read() if path.suffix.lower() in formats else _within_limit(file, path)


@contextlib.contextmanager
def open_contents(path: Path, formats: Collection[str]) -> Iterator[Contents]:
    """The file, or the one that it packs, whose extension is among `formats`. Raises `InputError`."""
    suffix, inner = path.suffix.lower(), Path(path.stem).suffix.lower()
    if suffix in formats:
        read_bytes(path, 0)
        with path.open("rb") as file:
            yield str(path), suffix, file
        return
    if suffix != ".zip" and not (suffix in _LIBRARIES and inner in formats):
        example = f"book{next(iter(formats))}.gz"
        known = f"use one of {', '.join(formats)}, which may be packed as {', '.join(ARCHIVES)} ({example})"
        raise InputError(f"cannot tell the format from the name; {known}", path, 1)
    library = importlib.import_module(_LIBRARIES[suffix])
    try:
        if suffix == ".zip":
            yield from _unzip(path, formats)
        else:
            with library.open(path) as file:
                yield str(path), inner, file
    except InputError:
        raise
    except Exception as error:  # The libraries' errors have no other base in common.
        cause = f"cannot unpack it as {suffix} ({str(error) or 'it ends too soon'})"
        raise InputError(f"{cause}; if it is damaged, download it again, or else unpack it yourself", path) from None


def _unzip(path: Path, formats: Collection[str]) -> Iterator[Contents]:
    import zipfile

    with zipfile.ZipFile(path) as archive:
        files = [(member, PurePosixPath(member.filename.replace("\\", "/").lower())) for member in archive.infolist()]
        files = [(member, name) for member, name in files if not member.is_dir() and "__macosx" not in name.parts]
        books = [(m, name) for m, name in files if name.suffix in formats and not name.name.startswith(_PAPERWORK)]
        if not books:
            held = f"only {_some([member.filename for member, _ in files])}" if files else "no file"
            raise InputError(f"this zip holds {held}; expected a book in one of {', '.join(formats)}", path)
        if len(books) > 1:
            held = _some([member.filename for member, _ in books])
            raise InputError(f"this zip holds {len(books):,} books ({held}); unpack it, and name one", path)
        member, name = books[0]
        if member.flag_bits & 1:
            raise InputError("this zip is encrypted; unpack it with its password, and name the book", path)
        with archive.open(member) as file:
            yield f"{path} ({member.filename})", name.suffix, file


def _within_limit(file: IO[bytes], path: Path) -> bytes:
    """The size is counted, as an archive's own word for it may be false."""
    blocks, size = [], 0
    while block := file.read(1 << 20):
        blocks.append(block)
        if (size := size + len(block)) > MAX_UNPACKED_MB * 10**6:
            cause = f"unpacked, it is past the limit of {MAX_UNPACKED_MB} MB"
            raise InputError(f"{cause}; unpack it yourself, and name the book or a part of it", path)
    return b"".join(blocks)


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
