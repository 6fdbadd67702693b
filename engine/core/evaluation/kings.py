"""Our king's cover, and our chances against theirs."""

from engine.core.board.attacks import EMPTY, KING_ATTACKS, KNIGHT_ATTACKS, bishop_attacks, rook_attacks
from engine.core.evaluation.scales import Scale, weigh
from engine.core.evaluation.views import Attacks, View, behind, beside
from engine.core.jit import inlined
from engine.core.jit.intrinsics import lowest, popcount
from engine.core.jit.records import Bitboard
from engine.evaluations.terms import slot

_SHELTER, _STORM = slot("king_shelter"), slot("pawn_storm")
_OPEN_FILE, _EXPOSURE = slot("king_open_file"), slot("king_exposure")
_WEAK_SQUARE, _SAFE_CHECK = slot("king_weak_square"), slot("safe_check")


@inlined
def cover(scale: Scale, view: View) -> int:
    king, ours, theirs = view.kings & view.us, view.pawns & view.us, view.pawns & view.them
    row = king | beside(king)
    total = weigh(scale, _OPEN_FILE, popcount(row & ~(ours | behind(ours))))
    for step in range(3):
        total += weigh(scale, _SHELTER + step, popcount(row << 8 * (step + 1) & ours))
    for step in range(4):
        total += weigh(scale, _STORM + step, popcount(row << 8 * (step + 1) & theirs))
    if view.queens & view.them:
        screen = view.us | theirs
        lines = bishop_attacks(lowest(king), screen) | rook_attacks(lowest(king), screen)
        total += weigh(scale, _EXPOSURE, popcount(lines & ~screen))
    return total


@inlined
def assault(scale: Scale, view: View, attacks: Attacks, defended: Bitboard) -> int:
    """`defended` is what the enemy attacks without its king."""
    king, occupied = lowest(view.kings & view.them), view.us | view.them
    total = weigh(scale, _WEAK_SQUARE, popcount(KING_ATTACKS[king] & attacks.without_king & ~defended))
    safe = ~(view.us | defended | KING_ATTACKS[king] & ~attacks.twice)
    slanted, straight = bishop_attacks(king, occupied) & safe, rook_attacks(king, occupied) & safe
    total += weigh(scale, _SAFE_CHECK, KNIGHT_ATTACKS[king] & safe & attacks.knights != EMPTY)
    total += weigh(scale, _SAFE_CHECK + 1, slanted & attacks.bishops != EMPTY)
    total += weigh(scale, _SAFE_CHECK + 2, straight & attacks.rooks != EMPTY)
    return total + weigh(scale, _SAFE_CHECK + 3, (slanted | straight) & attacks.queens != EMPTY)
