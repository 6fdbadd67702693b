"""Attacks on the enemy's men."""

from engine.core.evaluation.scales import Scale, weigh
from engine.core.evaluation.views import Attacks, View, beside
from engine.core.jit import inlined
from engine.core.jit.intrinsics import popcount, signed
from engine.core.jit.records import Bitboard
from engine.evaluations.terms import slot

_BY_PAWN, _BY_PUSH, _HANGING = slot("pawn_threat"), slot("push_threat"), slot("hanging")
_BY_MINOR, _BY_ROOK = slot("minor_threat"), slot("rook_threat")


@inlined
def _by_victim(scale: Scale, view: View, first: int, victims: Bitboard) -> int:
    total = weigh(scale, first, popcount(victims & view.pawns))
    total += weigh(scale, first + 1, popcount(victims & view.knights))
    total += weigh(scale, first + 2, popcount(victims & view.bishops))
    total += weigh(scale, first + 3, popcount(victims & view.rooks))
    return total + weigh(scale, first + 4, popcount(victims & view.queens))


@inlined
def threats(scale: Scale, view: View, attacks: Attacks, attacked: Bitboard, guarded: Bitboard) -> int:
    """`attacked` and `guarded` are all that we attack, and all that the enemy does."""
    pawns, pawn_guarded = view.pawns & view.us, beside(view.pawns & view.them) >> 8
    pieces = view.them & ~(view.pawns | view.kings)
    pushed = pawns << 8 & ~(view.us | view.them | pawn_guarded) & (attacked | ~guarded)
    total = weigh(scale, _BY_PAWN, popcount(beside(pawns) << 8 & pieces))
    total += weigh(scale, _BY_PUSH, popcount(beside(pushed) << 8 & pieces))
    targets = pieces | view.them & view.pawns & ~pawn_guarded
    total += _by_victim(scale, view, signed(_BY_MINOR), targets & (attacks.knights | attacks.bishops))
    total += _by_victim(scale, view, signed(_BY_ROOK), targets & attacks.rooks)
    return total + weigh(scale, _HANGING, popcount(targets & attacked & ~guarded))
