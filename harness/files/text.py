"""Read text as editors and spreadsheets save it: any usual encoding, any line ending."""

import codecs
import io
import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.system.text import text_of
from harness.errors import InputError

_NUL_AT_LINE_END = re.compile(r"(?<=[^\0])\0(?=[\r\n]|\Z)|(?<=[\r\n])\0(?!\0)")
"""C programs leave one. A longer run is what a crash or an unfinished download leaves."""
_NOT_WESTERN = re.compile(r"[^\0-\x7f]{3,}|[\x80-\x9f‚ƒ†‡ˆ‰‹›˜]")
"""What Cyrillic, Greek or East Asian text turns into when it is read as Windows-1252."""
ILLEGIBLE = "\ufffc"
"""Stands for such text. It does no harm in a comment, and a name that holds it is refused with `WRONG_ENCODING`."""
WRONG_ENCODING = "the text is in an encoding such as Windows-1251 or Shift-JIS; save the file as UTF-8"


def read_bytes(path: Path, limit: int = -1) -> bytes:
    """The file's bytes, or its first `limit`. Raises `InputError`."""
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise InputError("this is a folder, not a file" if path.is_dir() else str(error.strerror), path) from None


def decode(data: bytes, path: Path | str) -> str:
    """A config's or a book's text, with `\\n` line endings. Raises `InputError` for a binary file."""
    text, is_unicode = text_of(data)
    text = _tidy(text, path)
    if is_unicode:
        return text
    logging.getLogger(__name__).warning("Note: %s is not in the encoding UTF-8, so it is read as Windows-1252.", path)
    return _NOT_WESTERN.sub(ILLEGIBLE, text)


def _tidy(text: str, path: Path | str) -> str:
    if "\0" in text:
        text = _NUL_AT_LINE_END.sub("", text)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("this is a binary file, or damaged text; unpack it, or save it as plain text", path, line)
    return text


def read_text(path: Path) -> str:
    return _tidy(text_of(read_bytes(path))[0], path)


def lines_of(file: Any) -> Iterator[str]:
    """Of a binary file of any size. It may be joined from several, so each byte that is not Unicode is Western text."""
    codecs.register_error("western", _as_western)
    for line in io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), "western"):
        yield line.replace("\ufeff", "").replace("\x1a", "")


def _as_western(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end
