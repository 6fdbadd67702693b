"""A position and search options as people type them: a FEN, moves, and words such as `killer=weighted`."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from typing import Any

import chess

from engine import Options
from engine.options import OPTIONS
from harness.books.epd import parse_epd_line
from harness.books.fen import mended_board, typed_board
from harness.books.moves import parse_move
from harness.errors import InputError

Line = str | Sequence[str | chess.Move]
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


def after_moves(board: chess.Board, moves: Line, name: str) -> chess.Board:
    """Plays them on `board`. A text may have move numbers. `name` is what an error calls them."""
    for word in re.sub(r"\d+\.+|,", " ", moves).split() if isinstance(moves, str) else moves:
        try:
            board.push(parse_move(board, str(word)))
        except ValueError as error:
            raise InputError(f"{name}: {error}") from None
    return board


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


def in_force(searches: Sequence[Options]) -> tuple[dict[str, str], list[dict[str, str]]]:
    """The settings that the searches share, and the rest of each one's. All that is not named has its default."""
    named = {"algorithm", "evaluation"}.union(*([*own.changed(), *own.given()] for own in searches)) - {"params"}
    spelled = []
    for own in searches:
        words = {key: kind.word(getattr(own, key)) for key, kind in OPTIONS.items() if key in named}
        params = dict(own.plugin.params if own.plugin else ()) | dict(own.params or ())
        words |= {f"params.{name}": str(value) for name, value in params.items()}
        spelled.append({key: word for key, word in words.items() if word != "None"})
    shared = {key: word for key, word in spelled[0].items() if all(own.get(key) == word for own in spelled)}
    return shared, [{key: word for key, word in own.items() if key not in shared} for own in spelled]
