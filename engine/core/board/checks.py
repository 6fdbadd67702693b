"""Whether a move gives check, found without making it."""

from engine.core.board.attacks import (
    BISHOP,
    KING,
    KNIGHT,
    KNIGHT_ATTACKS,
    PAWN,
    PAWN_ATTACKS,
    QUEEN,
    ROOK,
    SLANTS,
    STRAIGHTS,
    bishop_attacks,
    rook_attacks,
)
from engine.core.board.position import origin_of, piece_of, promotion_of, target_of
from engine.core.jit import compiled
from engine.core.jit.intrinsics import bit, lowest
from engine.core.state import Position


@compiled
def gives_check(position: Position, move: int) -> bool:
    """For any legal move: direct or discovered, by promotion, en passant or castling too."""
    pieces, origin, target = position.pieces, origin_of(move), target_of(move)
    placed, king = max(piece_of(move), promotion_of(move)), pieces[KING] & position.them
    if (placed == PAWN and PAWN_ATTACKS[target] & king) or (placed == KNIGHT and KNIGHT_ATTACKS[target] & king):
        return True
    staying = position.us ^ bit(origin)
    occupied = staying | position.them | bit(target)
    slanted, straight = (pieces[BISHOP] | pieces[QUEEN]) & staying, (pieces[ROOK] | pieces[QUEEN]) & staying
    if placed in (BISHOP, QUEEN):
        slanted |= bit(target)
    if placed in (ROOK, QUEEN):
        straight |= bit(target)
    if placed == PAWN and bit(target) & position.passant:
        occupied ^= position.passant >> 8
    if placed == KING and abs(target - origin) == 2:
        straight |= bit((origin + target) >> 1)
    square = lowest(king)
    if slanted & SLANTS[square] and bishop_attacks(square, occupied) & slanted:
        return True
    return bool(straight & STRAIGHTS[square] and rook_attacks(square, occupied) & straight)
