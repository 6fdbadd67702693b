"""Moves as people write them. python-chess judges each."""

import functools
import re

import chess

_TYPESET = str.maketrans("♔♕♖♗♘♚♛♜♝♞–—‑−×", "KQRBNKQRBN----x")
_SUFFIX = re.compile(r"(?:e\.?p\.?|[-+#!?=/±∓∞])+$")
_PROMOTION = re.compile(r"(?<=[18])[/(]([QRBN])\)?$")


@functools.lru_cache(maxsize=1 << 14)
def plain_move(text: str) -> str:
    """Without its marks (`+`, `!?`, `e.p.`), and with `♘f3`, `e8/Q` and `o-o` spelt as the standard has them."""
    text = text[:40].translate(_TYPESET)
    text = _PROMOTION.sub(r"=\1", _SUFFIX.sub("", text) or text)
    return text.upper() if text in ("o-o", "o-o-o") else text


def parse_move(board: chess.Board, text: str) -> chess.Move:
    """A legal move, written in SAN or UCI notation. Raises `ValueError`."""
    try:
        move = board.parse_san(plain_move(text))
    except ValueError as error:
        cause = {chess.IllegalMoveError: "not legal", chess.AmbiguousMoveError: "ambiguous"}.get(type(error))
        if cause:
            raise ValueError(f"the move {text} is {cause} in {board.fen()}") from None
        raise ValueError(f"'{text[:40]}' is not a move in English algebraic notation") from None
    if not move:
        raise ValueError(f"the null move {text} is not legal chess")
    return move
