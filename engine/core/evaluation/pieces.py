"""Knights, bishops, rooks and queens: where they stand, and what they attack."""

from typing import NamedTuple

from engine.core.board.attacks import (
    BISHOP,
    EMPTY,
    FILE_A,
    FILE_H,
    KING_ATTACKS,
    KNIGHT,
    QUEEN,
    ROOK,
    bitboard,
    piece_attacks,
)
from engine.core.evaluation.scales import Scale, weigh
from engine.core.evaluation.views import LIGHT_SQUARES, Attacks, View, behind, beside, files_of
from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import lowest, popcount, signed, without_lowest
from engine.core.jit.records import Bitboard
from engine.evaluations.terms import slot

_BISHOP_PAIR, _BISHOP_PAWNS, _OUTPOST = slot("bishop_pair"), slot("bishop_pawns"), slot("outpost")
_OPEN_FILE, _HALF_OPEN_FILE = slot("rook_open_file"), slot("rook_half_open_file")
_MOBILITY, _CRAMPED = slot("safe_mobility"), slot("cramped")
_KING_ATTACK, _KING_ATTACKERS = slot("king_attack"), slot("king_attackers")
_RANKS_4_TO_6 = bitboard(0x0000FFFFFF000000)
_ROOMY, _MOST_ATTACKERS = 4, 4


@inlined
def placement(scale: Scale, view: View) -> int:
    pawns, bishops, rooks = view.pawns & view.us, view.bishops & view.us, view.rooks & view.us
    light, dark = popcount(bishops & LIGHT_SQUARES), popcount(bishops & ~LIGHT_SQUARES)
    hemming = light * popcount(pawns & LIGHT_SQUARES) + dark * popcount(pawns & ~LIGHT_SQUARES)
    total = weigh(scale, _BISHOP_PAIR, min(light * dark, 1)) + weigh(scale, _BISHOP_PAWNS, hemming)

    unblocked, their_files = rooks & ~files_of(pawns), files_of(view.pawns & view.them)
    total += weigh(scale, _OPEN_FILE, popcount(unblocked & ~their_files))
    total += weigh(scale, _HALF_OPEN_FILE, popcount(unblocked & their_files))

    outposts = view.us & _RANKS_4_TO_6 & beside(pawns) << 8 & ~behind(beside(view.pawns & view.them))
    total += weigh(scale, _OUTPOST, popcount(outposts & view.knights))
    return total + weigh(scale, _OUTPOST + 1, popcount(outposts & view.bishops))


class _Reach(NamedTuple):
    """Of our pieces of one kind."""

    score: int
    attackers: int
    """How many attack the enemy king's zone."""
    attacked: Bitboard
    again: Bitboard
    """What two of them attack, or one of them and a man that was seen before."""


@inlined
def _reach(scale: Scale, view: View, piece: int, movers: Bitboard, seen: Bitboard) -> _Reach:
    safe = ~(view.us & (view.pawns | view.kings) | beside(view.pawns & view.them) >> 8)
    zone = KING_ATTACKS[lowest(view.kings & view.them)] | view.kings & view.them
    zone |= zone >> 8
    moves = lack = pressure = attackers = 0
    attacked = again = EMPTY
    while movers:
        attacks = piece_attacks(piece, lowest(movers), view.us | view.them)
        moves += popcount(attacks & safe)
        lack += max(_ROOMY - popcount(attacks & safe), 0)
        pressure += popcount(attacks & zone)
        attackers += attacks & zone != EMPTY
        again |= attacks & (seen | attacked)
        attacked |= attacks
        movers = without_lowest(movers)
    kind = piece - KNIGHT
    total = weigh(scale, _MOBILITY + kind, moves) + weigh(scale, _CRAMPED + kind, lack)
    return _Reach(total + weigh(scale, _KING_ATTACK + kind, pressure), attackers, attacked, again)


@compiled
def activity(scale: Scale, view: View) -> tuple[int, Attacks]:
    """The score for mobility and for pressure on the king. Other terms need the attacks that it finds on the way."""
    us, king = view.us, KING_ATTACKS[lowest(view.kings & view.us)]
    left, right = (view.pawns & us & ~FILE_A) << 7, (view.pawns & us & ~FILE_H) << 9
    seen = left | right
    knights = _reach(scale, view, signed(KNIGHT), view.knights & us, seen)
    bishops = _reach(scale, view, signed(BISHOP), view.bishops & us, seen | knights.attacked)
    seen |= knights.attacked | bishops.attacked
    rooks = _reach(scale, view, signed(ROOK), view.rooks & us, seen)
    queens = _reach(scale, view, signed(QUEEN), view.queens & us, seen | rooks.attacked)
    seen |= rooks.attacked | queens.attacked
    total = knights.score + bishops.score + rooks.score + queens.score
    attackers = knights.attackers + bishops.attackers + rooks.attackers + queens.attackers
    if attackers and view.queens & us:
        total += weigh(scale, _KING_ATTACKERS + min(attackers, _MOST_ATTACKERS) - 1, 1)
    twice = left & right | knights.again | bishops.again | rooks.again | queens.again | king & seen
    return total, Attacks(knights.attacked, bishops.attacked, rooks.attacked, queens.attacked, seen, twice)
