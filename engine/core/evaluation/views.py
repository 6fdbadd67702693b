"""The board and its attacks as one side sees them, and sets of squares that several terms need."""

from typing import NamedTuple

import chess
import numpy as np

from engine.core.board.attacks import FILE_A, FILE_H, bitboard
from engine.core.jit import inlined
from engine.core.jit.records import Array, Bitboard, constant

LIGHT_SQUARES = bitboard(chess.BB_LIGHT_SQUARES)
DISTANCES: Array[Array[int]] = constant(
    [[chess.square_distance(one, other) for one in range(64)] for other in range(64)], np.int8
)
"""In king's moves."""


class View(NamedTuple):
    """Both sides' men by kind, and which are whose."""

    pawns: Bitboard
    knights: Bitboard
    bishops: Bitboard
    rooks: Bitboard
    queens: Bitboard
    kings: Bitboard
    us: Bitboard
    them: Bitboard


class Attacks(NamedTuple):
    """The squares that one side attacks."""

    knights: Bitboard
    bishops: Bitboard
    rooks: Bitboard
    queens: Bitboard
    without_king: Bitboard
    twice: Bitboard
    """With two men or more, the king included."""


@inlined
def beside(squares: Bitboard) -> Bitboard:
    """One file to the left or to the right."""
    return (squares & ~FILE_A) >> 1 | (squares & ~FILE_H) << 1


@inlined
def ahead(squares: Bitboard) -> Bitboard:
    """Further up the same files."""
    squares = squares << 8 | squares << 16
    squares |= squares << 16
    return squares | squares << 32


@inlined
def behind(squares: Bitboard) -> Bitboard:
    squares = squares >> 8 | squares >> 16
    squares |= squares >> 16
    return squares | squares >> 32


@inlined
def files_of(squares: Bitboard) -> Bitboard:
    return squares | ahead(squares) | behind(squares)
