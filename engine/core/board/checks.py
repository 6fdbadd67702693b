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
from engine.core.board.position import (
    castling_rook,
    is_castling,
    landings,
    origin_of,
    piece_of,
    promotion_of,
    target_of,
)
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
    if is_castling(position, move):
        corner, (landing, beside) = bit(castling_rook(position, move)), landings(origin, target)
        occupied, straight = (staying | position.them) ^ corner | bit(landing), straight ^ corner | bit(beside)
    square = lowest(king)
    if slanted & SLANTS[square] and bishop_attacks(square, occupied) & slanted:
        return True
    return bool(straight & STRAIGHTS[square] and rook_attacks(square, occupied) & straight)
