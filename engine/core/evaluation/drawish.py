"""Endings in which a lead is worth less than it looks."""

from engine.constants import CANNOT_WIN, OPPOSITE_BISHOPS
from engine.core.board.attacks import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from engine.core.evaluation.views import LIGHT_SQUARES
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import popcount
from engine.core.jit.records import Bitboard
from engine.core.state import Position

_MINOR, _ROOK, _QUEEN = 3, 5, 9


@inlined
def _force(position: Position, side: Bitboard) -> int:
    men = position.pieces
    minors = popcount((men[KNIGHT] | men[BISHOP]) & side)
    return _MINOR * minors + _ROOK * popcount(men[ROOK] & side) + _QUEEN * popcount(men[QUEEN] & side)


@compiled
def divisor_for(position: Position, leader: Bitboard) -> int:
    """What the score is divided by, if it favours the side with these men."""
    men = position.pieces
    pieces = (position.us | position.them) & ~(men[PAWN] | men[KING])
    if not men[PAWN] & leader:
        two_knights = popcount(pieces & leader) == 2 and not pieces & leader & ~men[KNIGHT]
        if two_knights or _force(position, leader) - _force(position, ~leader) <= _MINOR:
            return CANNOT_WIN
    two_bishops = pieces == men[BISHOP] and popcount(pieces) == 2
    if two_bishops and popcount(pieces & leader) == 1 and popcount(pieces & LIGHT_SQUARES) == 1:
        return OPPOSITE_BISHOPS
    return 1
