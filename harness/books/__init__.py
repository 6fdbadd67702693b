"""Opening books and position files: EPD, FEN, PGN, lichess TSV and Polyglot, all read the same way."""

import sys
from collections.abc import Iterator
from pathlib import Path

from harness.books.archives import read_contents
from harness.books.book import Book
from harness.books.epd import parse_epd_line, read_epd, read_epd_line
from harness.books.game import Replayer
from harness.books.pgn import read_pgn
from harness.books.polyglot import read_polyglot
from harness.books.position import Finding, Position
from harness.books.tsv import read_tsv
from harness.errors import InputError
from harness.files.text import ILLEGIBLE, WRONG_ENCODING, decode

__all__ = ["Book", "Position", "parse_epd_line", "read_epd_line", "read_positions"]

_EPD = (".epd", ".fen", ".txt")
_GAME_READERS = {".pgn": read_pgn, ".tsv": read_tsv}
_POLYGLOT = ".bin"
_SILENT_S = 1.5
"""A check that ends sooner shows no progress bar."""


def read_positions(
    path: Path,
    plies: int | None = None,
    *,
    every: int | None = None,
    skip_invalid: bool = False,
    quiet: bool = False,
    chess960: bool = False,
) -> Book:
    """Every position of a file. Lines of moves give their last position, or the one after `plies` plies.

    With `every`, they give the position after every so many plies, up to there.
    Raises `InputError`, though not for a bad line or game under `skip_invalid`.
    """
    from tqdm import tqdm  # Here, because the workers read no book.

    source, findings, lines = _open(path, Replayer(plies, every, chess960, whole=skip_invalid))
    book = Book(source, [], every=every)
    with tqdm(
        desc=f"checking {path.name}",
        total=lines,
        unit=" lines",
        disable=quiet,
        delay=_SILENT_S,
        mininterval=0.2 if sys.stderr.isatty() or "ipykernel" in sys.modules else 2.0,
        bar_format="{l_bar}{bar}| {n:,}/{total:,} lines [{elapsed}, {remaining} left]" if lines else None,
    ) as bar:
        for finding in findings:
            if isinstance(finding, Position) and ILLEGIBLE in finding.name:
                raise InputError(f"a name cannot be read: {WRONG_ENCODING}", source, finding.line)
            if refusal := book.add(finding, skip_invalid):
                raise InputError(refusal, source, finding.line)
            bar.update(finding.line - bar.n)
        bar.n = lines or bar.n
    return book


def _open(path: Path, replayer: Replayer) -> tuple[str, Iterator[Finding], int | None]:
    """The file's name in messages, what it holds, and its number of lines if it is text."""
    source, suffix, data = read_contents(path, (*_EPD, *_GAME_READERS, _POLYGLOT))
    if replayer.every and suffix not in _GAME_READERS:
        raise InputError(
            f"every takes positions from games, and a {suffix} file holds none; remove it, or give a PGN", source
        )
    if suffix == _POLYGLOT:
        return source, read_polyglot(data, source, replayer.plies, replayer.chess960), None
    text = decode(data, source)
    findings = read_epd(text, replayer.chess960) if suffix in _EPD else _GAME_READERS[suffix](text, source, replayer)
    return source, findings, text.count("\n") + (not text.endswith("\n"))
