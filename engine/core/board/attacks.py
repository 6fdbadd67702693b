"""Which squares a piece attacks. Sliders use hyperbola quintessence, whose tables fit the L1 cache."""

from collections.abc import Iterable
from typing import cast

import chess
import numpy as np

from engine.core.jit import inlined
from engine.core.jit.intrinsics import bit, flip, signed
from engine.core.jit.records import Array, Bitboard, constant
from engine.core.state import Position

PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(6)


def bitboard(squares: int) -> Bitboard:
    """A constant that compiled code sees as a uint64."""
    return cast(Bitboard, np.uint64(squares))


EMPTY, EVERYWHERE = bitboard(0), bitboard(chess.BB_ALL)
FILE_A, FILE_H = bitboard(chess.BB_FILE_A), bitboard(chess.BB_FILE_H)
RANK_1, RANK_2, RANK_3, _, _, RANK_6, RANK_7, RANK_8 = map(bitboard, chess.BB_RANKS)

Step = tuple[int, int]
_KING_STEPS = [(df, dr) for df in (-1, 0, 1) for dr in (-1, 0, 1) if df or dr]
_KNIGHT_STEPS = [(df, dr) for df in (-2, -1, 1, 2) for dr in (-2, -1, 1, 2) if abs(df) != abs(dr)]


def _walk(square: int, step: Step, reach: int = 7) -> list[int]:
    points = ((square % 8 + n * step[0], square // 8 + n * step[1]) for n in range(1, reach + 1))
    return [8 * rank + file for file, rank in points if 0 <= file < 8 and 0 <= rank < 8]


def _set_of(squares: Iterable[int]) -> int:
    return sum(1 << square for square in squares)


def _rays(steps: list[Step], reach: int = 7) -> Array[Bitboard]:
    return constant([sum(_set_of(_walk(square, step, reach)) for step in steps) for square in range(64)], np.uint64)


def _lines() -> tuple[Array[Array[Bitboard]], Array[Array[Bitboard]]]:
    between, line = np.zeros((2, 64, 64), np.uint64)
    for square in range(64):
        for df, dr in _KING_STEPS:
            ray = _walk(square, (df, dr))
            for distance, other in enumerate(ray):
                between[square, other] = _set_of(ray[:distance])
                line[square, other] = _set_of(ray)
    return constant(between, np.uint64), constant(line, np.uint64)


def _first_rank_attacks(file: int, occupied: int) -> int:
    attacks = 0
    for step in ((1, 0), (-1, 0)):
        for square in _walk(file, step):
            attacks |= 1 << square
            if occupied >> square & 1:
                break
    return attacks


KNIGHT_ATTACKS, KING_ATTACKS = _rays(_KNIGHT_STEPS, 1), _rays(_KING_STEPS, 1)
PAWN_ATTACKS = _rays([(-1, 1), (1, 1)], 1)
FILES = _rays([(0, 1), (0, -1)])
DIAGONALS, ANTIDIAGONALS = _rays([(1, 1), (-1, -1)]), _rays([(-1, 1), (1, -1)])
STRAIGHTS = _rays([step for step in _KING_STEPS if 0 in step])
SLANTS = _rays([step for step in _KING_STEPS if 0 not in step])
BETWEEN, RAY_THROUGH = _lines()
"""By two squares on a line: the squares between them, and the ray from the first through the second."""
_RANK_ATTACKS: Array[Array[Bitboard]] = constant(
    [[_first_rank_attacks(f, inner << 1) for f in range(8)] for inner in range(64)], np.uint8
)


@inlined
def _slide(square: int, occupied: Bitboard, line: Bitboard) -> Bitboard:
    """Subtracting the slider borrows up to the first blocker; flipping the board does the same downward."""
    blockers = occupied & line
    return ((blockers - bit(square)) ^ flip(flip(blockers) - bit(square ^ 56))) & line


@inlined
def bishop_attacks(square: int, occupied: Bitboard) -> Bitboard:
    return _slide(square, occupied, DIAGONALS[square]) | _slide(square, occupied, ANTIDIAGONALS[square])


@inlined
def rook_attacks(square: int, occupied: Bitboard) -> Bitboard:
    shift = square & 56
    along_rank = _RANK_ATTACKS[signed(occupied >> (shift + 1)) & 63][square & 7] << shift
    return along_rank | _slide(square, occupied, FILES[square])


@inlined
def piece_attacks(piece: int, square: int, occupied: Bitboard) -> Bitboard:
    """For any piece but a pawn."""
    attacks = EMPTY
    if piece == KNIGHT:
        attacks = KNIGHT_ATTACKS[square]
    elif piece == KING:
        attacks = KING_ATTACKS[square]
    else:
        if piece != ROOK:
            attacks = bishop_attacks(square, occupied)
        if piece != BISHOP:
            attacks |= rook_attacks(square, occupied)
    return attacks


@inlined
def attackers(position: Position, square: int, occupied: Bitboard) -> Bitboard:
    """Their pieces, the king aside, that attack a square if `occupied` is what blocks the sliders."""
    pieces, them = position.pieces, position.them
    found = ((PAWN_ATTACKS[square] & pieces[PAWN]) | (KNIGHT_ATTACKS[square] & pieces[KNIGHT])) & them
    slanted = (pieces[BISHOP] | pieces[QUEEN]) & them & SLANTS[square]
    if slanted:
        found |= bishop_attacks(square, occupied) & slanted
    straight = (pieces[ROOK] | pieces[QUEEN]) & them & STRAIGHTS[square]
    if straight:
        found |= rook_attacks(square, occupied) & straight
    return found
