"""Pawn structure and passed pawns."""

from engine.core.board.attacks import RANK_2, RANK_3
from engine.core.evaluation.scales import Scale, weigh
from engine.core.evaluation.views import DISTANCES, View, behind, beside, files_of
from engine.core.jit import inlined
from engine.core.jit.intrinsics import bit, lowest, popcount, signed, without_lowest
from engine.core.jit.records import Bitboard
from engine.evaluations.terms import slot

_DOUBLED, _ISOLATED = slot("doubled_pawn"), slot("isolated_pawn")
_SUPPORTED, _PHALANX = slot("supported_pawn"), slot("phalanx_pawn")
_PASSED, _BLOCKED, _FREE = slot("passed_pawn"), slot("blocked_passer"), slot("free_passer")
_OWN_KING, _ENEMY_KING = slot("passer_own_king"), slot("passer_enemy_king")


@inlined
def structure(scale: Scale, view: View) -> int:
    ours = view.pawns & view.us
    neighbours = beside(ours)
    total = weigh(scale, _DOUBLED, popcount(ours & behind(ours)))
    total += weigh(scale, _ISOLATED, popcount(ours & ~files_of(neighbours)))
    for step in range(6):  # A pawn on rank 2 has made no step.
        total += weigh(scale, _PHALANX + step, popcount(ours & neighbours & RANK_2 << 8 * step))
    for step in range(5):
        total += weigh(scale, _SUPPORTED + step, popcount(ours & neighbours << 8 & RANK_3 << 8 * step))
    return total


@inlined
def passers(scale: Scale, view: View, guarded: Bitboard) -> int:
    """`guarded` is all that the enemy attacks."""
    passed = view.pawns & view.us & ~behind(view.pawns | beside(view.pawns & view.them))
    own_king, enemy_king = lowest(view.kings & view.us), lowest(view.kings & view.them)
    total = 0
    while passed:
        stop = lowest(passed) + 8
        step, blocked = (stop >> 3) - 2, bit(stop) & (view.us | view.them)
        total += weigh(scale, _PASSED + step, 1)
        total += weigh(scale, _BLOCKED + step, popcount(blocked))
        total += weigh(scale, _FREE + step, popcount(bit(stop) & ~(blocked | guarded)))
        total += weigh(scale, _OWN_KING + step, signed(DISTANCES[own_king][stop]))
        total += weigh(scale, _ENEMY_KING + step, signed(DISTANCES[enemy_king][stop]))
        passed = without_lowest(passed)
    return total
