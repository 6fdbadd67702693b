"""`endings`: what a side with three men or fewer can expect, where an evaluation has too little to go by."""

from engine.constants import MOP_UP_EDGE, MOP_UP_NEAR
from engine.core.board.attacks import BISHOP, FILE_A, FILE_H, KING, KNIGHT, PAWN, QUEEN, ROOK
from engine.core.evaluation.views import DISTANCES, LIGHT_SQUARES
from engine.core.jit import compiled, inlined, technique
from engine.core.jit.intrinsics import bit, lowest, popcount, signed
from engine.core.jit.records import Bitboard
from engine.core.state import Position, State

_WON, _CORNER = 2000, 100


@inlined
def hunt(position: Position, strong: Bitboard) -> int:
    """The bonus for the side that hunts a king: push it outward, and walk up to it."""
    hunter, prey = lowest(position.pieces[KING] & strong), lowest(position.pieces[KING] & ~strong)
    file, rank = prey & 7, prey >> 3
    outward = max(3 - file, file - 4) + max(3 - rank, rank - 4)
    apart = abs(file - (hunter & 7)) + abs(rank - (hunter >> 3))
    return MOP_UP_EDGE * outward + MOP_UP_NEAR * (14 - apart)


@inlined
def _material(position: Position, side: Bitboard) -> int:
    men = position.pieces
    minors, rooks = popcount((men[KNIGHT] | men[BISHOP]) & side), popcount(men[ROOK] & side)
    return 100 * popcount(men[PAWN] & side) + 300 * minors + 500 * rooks + 900 * popcount(men[QUEEN] & side)


@inlined
def _won(position: Position, strong: Bitboard, weak: Bitboard) -> int:
    """The score of a side that can mate a bare king, or has a queen against one lesser piece. Otherwise 0."""
    men = position.pieces
    guards, bishops = weak & ~men[KING], men[BISHOP] & strong
    has_major, light = bool((men[ROOK] | men[QUEEN]) & strong), bool(bishops & LIGHT_SQUARES)
    has_pair = light and bool(bishops & ~LIGHT_SQUARES)
    score = _WON + _material(position, strong) - _material(position, weak) + hunt(position, strong)
    if guards:
        is_outgunned = popcount(guards) == 1 and not guards & (men[PAWN] | men[QUEEN]) and bool(men[QUEEN] & strong)
        return score if is_outgunned else 0
    if has_major or has_pair:
        return _WON + score
    if not (bishops and men[KNIGHT] & strong):
        return 0
    prey = lowest(weak) ^ 7 * light  # Only the corners of the bishop's colour will do. Those are now a1 and h8.
    return _WON + score + _CORNER * (abs(7 - (prey & 7) - (prey >> 3)) - 7)


@inlined
def _cannot_win(position: Position, side: Bitboard, last_rank: int) -> bool:
    """It has one knight, or bishops of one colour, or rook's pawns whose corner the other king can hold."""
    men = position.pieces
    pawns, bishops = men[PAWN] & side, men[BISHOP] & side
    others = side & ~(pawns | bishops | men[KING])
    if others:
        return popcount(side) == 2 and bool(others & men[KNIGHT])
    if not pawns:
        return not (bishops & LIGHT_SQUARES and bishops & ~LIGHT_SQUARES)
    if pawns & ~FILE_A and pawns & ~FILE_H:
        return False
    corner = 8 * last_rank + (lowest(pawns) & 7)
    colour = LIGHT_SQUARES if bit(corner) & LIGHT_SQUARES else ~LIGHT_SQUARES
    return not bishops & colour and DISTANCES[lowest(men[KING] & ~side)][corner] <= 1


@compiled
def _judged(position: Position, score: int) -> int:
    us, them = position.us, position.them
    won = _won(position, us, them) - _won(position, them, us)
    if won:
        return won
    return 0 if _cannot_win(position, us if score > 0 else them, signed(7 * (score > 0))) else score


@technique(otherwise=0)
def ending_change(state: State, position: Position, score: int) -> int:
    """What to add to the evaluation's score."""
    if not state.options.endings or min(popcount(position.us), popcount(position.them)) > 3:
        return 0
    return _judged(position, score) - score
