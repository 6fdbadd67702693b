"""Read text as editors and spreadsheets save it: any usual encoding, any line ending."""

import codecs
from pathlib import Path

from harness.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = -1) -> bytes:
    """The file's bytes, or its first `limit`. Raises `InputError`."""
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise InputError("this is a folder, not a file" if path.is_dir() else str(error.strerror), path) from None


def wide_encoding(start: bytes) -> str | None:
    """UTF-16 or UTF-32, if a file's first bytes show it."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    head = start[:16]
    if len(head) >= 4:
        if all(head[::2]) and not any(head[1::2]):
            return "utf-16-le"
        if all(head[1::2]) and not any(head[::2]):
            return "utf-16-be"
    return None


def decode(data: bytes, path: Path) -> str:
    """Text with `\\n` line endings. What is not Unicode is taken for Windows-1252, or else Latin-1."""
    wide = wide_encoding(data)
    for encoding in [wide] if wide else ["utf-8", "cp1252", "latin-1"]:
        try:
            text = data.decode(encoding)
            break
        except UnicodeDecodeError:
            continue
    else:
        raise InputError(f"the file starts as {wide} text but is damaged; save it as UTF-8", path, 1)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("this is a binary file, not text; unpack it, or save it as plain text", path, line)
    return text


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)
