"""Static exchange evaluation: what a move wins if both sides go on capturing on its square for as long as it pays."""

import numpy as np

from engine.constants import EXCHANGE_VALUES
from engine.core.board.attacks import (
    BISHOP,
    KING,
    KING_ATTACKS,
    KNIGHT,
    KNIGHT_ATTACKS,
    PAWN,
    PAWN_ATTACKS,
    QUEEN,
    RANK_1,
    RANK_8,
    ROOK,
    bishop_attacks,
    rook_attacks,
)
from engine.core.board.position import is_capture, origin_of, piece_of, piece_on, promotion_of, target_of
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import bit, flip, lowest, unsigned
from engine.core.jit.records import Array, Bitboard, constant
from engine.core.state import Position

_VALUES: Array[int] = constant(EXCHANGE_VALUES, np.int64)


@inlined
def material_gain(position: Position, move: int) -> int:
    """What the move takes, and what its promotion adds."""
    taken = _VALUES[unsigned(piece_on(position, target_of(move)))] if is_capture(position, move) else 0
    return taken + _VALUES[unsigned(promotion_of(move))] - _VALUES[PAWN]


@inlined
def _sliders(position: Position, square: int, occupied: Bitboard) -> Bitboard:
    pieces = position.pieces
    slanted, straight = pieces[BISHOP] | pieces[QUEEN], pieces[ROOK] | pieces[QUEEN]
    return bishop_attacks(square, occupied) & slanted | rook_attacks(square, occupied) & straight


@compiled
def exchange(position: Position, move: int, low: int, high: int) -> int:
    """The gain, clamped to the range from `low` to `high`. A narrow range ends the count sooner.

    Each side takes with its least piece, and a pawn that reaches the last rank becomes a queen. Pins are ignored.
    """
    square, pieces = target_of(move), position.pieces
    score, standing = material_gain(position, move), max(piece_of(move), promotion_of(move))
    queening = _VALUES[QUEEN] - _VALUES[PAWN] if bit(square) & (RANK_1 | RANK_8) else 0
    if standing == KING or score <= low or score - _VALUES[unsigned(standing)] - queening >= high:
        return max(low, min(score, high))
    occupied = (position.us | position.them) ^ bit(origin_of(move))
    if piece_of(move) == PAWN and bit(square) & position.passant:
        occupied ^= position.passant >> 8
    pawns = (PAWN_ATTACKS[square] & position.them | flip(PAWN_ATTACKS[square ^ 56]) & position.us) & pieces[PAWN]
    steppers = pawns | KNIGHT_ATTACKS[square] & pieces[KNIGHT] | KING_ATTACKS[square] & pieces[KING]
    ours = False
    while True:
        # Whoever is to capture may also stop, and so can do no worse than the score so far.
        low, high = (max(low, score), high) if ours else (low, min(high, score))
        if low >= high:
            return high if ours else low
        attackers = (steppers | _sliders(position, square, occupied)) & occupied
        own = attackers & (position.us if ours else position.them)
        piece = PAWN
        while piece < KING and not own & pieces[unsigned(piece)]:
            piece += 1
        if not own or (piece == KING and own != attackers):
            return low if ours else high
        occupied ^= bit(lowest(own & pieces[unsigned(piece)]))
        gain = _VALUES[unsigned(standing)] + (queening if piece == PAWN else 0)
        score += gain if ours else -gain
        standing, ours = QUEEN if queening and piece == PAWN else piece, not ours


@inlined
def loses_more_than(position: Position, move: int, margin: int) -> bool:
    return exchange(position, move, -margin - 1, -margin) < -margin
