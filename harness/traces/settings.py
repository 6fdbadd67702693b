"""A position and search options as people type them: a FEN, and words such as `killer=weighted`."""

import contextlib
from collections.abc import Iterable
from typing import Any

import chess

from harness.books.epd import parse_epd_line
from harness.books.fen import mended_board, typed_board

EXAMPLE_FEN = "8/8/8/8/2P2p2/8/5P1p/5k1K w - - 0 1"
EXAMPLE_DEPTH = 3
"""Its whole tree fits a page, and shows a killer at work."""


def read_board(text: str) -> chess.Board:
    """A FEN or an EPD line, in quotes or not. Raises `ValueError`."""
    text = " ".join(text.split()).removeprefix("[FEN").removesuffix("]").strip()
    if text[:1] in "\"'“‘`" and text[-1:] in "\"'”’`":
        text = text[1:-1]
    chess960 = False
    with contextlib.suppress(ValueError):  # Reading the whole text names the fault, or mends it.
        chess960 = typed_board(" ".join(text.split()[:3])).chess960
    if text.count(" ") < 3:  # The later fields are left out.
        return mended_board(text, 1, [], chess960)
    return parse_epd_line(text, 1, chess960=chess960).board()


def read_words(words: Iterable[str]) -> dict[str, Any]:
    """`KEY=VALUE` each, where `evaluation.base` is a key within a key. Raises `ValueError`."""
    options: dict[str, Any] = {}
    for word in words:
        path, equals, value = (part.strip() for part in word.partition("="))
        if not (path and equals and value):
            raise ValueError(f"expected KEY=VALUE, like killer=weighted, got '{word}'")
        *outer, key = path.split(".")
        within = options
        for name in outer:
            if not isinstance(within := within.setdefault(name, {}), dict):
                raise ValueError(f"{name} is given both whole and in parts")
        within[key] = value
    return options
