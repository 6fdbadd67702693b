"""All the positional terms of both sides."""

from engine.core.board.attacks import BISHOP, KING, KING_ATTACKS, KNIGHT, PAWN, QUEEN, ROOK
from engine.core.evaluation.kings import assault, cover
from engine.core.evaluation.pawns import passers, structure
from engine.core.evaluation.pieces import activity, placement
from engine.core.evaluation.scales import Scale, weigh
from engine.core.evaluation.threats import threats
from engine.core.evaluation.views import Attacks, View
from engine.core.jit import compiled
from engine.core.jit.intrinsics import flip, lowest
from engine.core.jit.records import Bitboard
from engine.core.state import Position
from engine.evaluations.terms import slot

_TEMPO = slot("tempo")


@compiled
def _side(scale: Scale, view: View, attacks: Attacks, defended: Bitboard) -> int:
    """`defended` is what the enemy attacks without its king."""
    attacked = attacks.without_king | KING_ATTACKS[lowest(view.kings & view.us)]
    guarded = defended | KING_ATTACKS[lowest(view.kings & view.them)]
    total = structure(scale, view) + passers(scale, view, guarded) + placement(scale, view)
    total += cover(scale, view) + assault(scale, view, attacks, defended)
    return total + threats(scale, view, attacks, attacked, guarded)


@compiled
def positional_lead(our_scale: Scale, their_scale: Scale, position: Position) -> int:
    """Our packed score less theirs, which is counted on the board turned over."""
    men = position.pieces
    ours = View(men[PAWN], men[KNIGHT], men[BISHOP], men[ROOK], men[QUEEN], men[KING], position.us, position.them)
    theirs = View(
        flip(ours.pawns), flip(ours.knights), flip(ours.bishops), flip(ours.rooks), flip(ours.queens), flip(ours.kings),
        flip(ours.them), flip(ours.us),
    )  # fmt: skip
    our_score, our_attacks = activity(our_scale, ours)
    their_score, their_attacks = activity(their_scale, theirs)
    our_score += _side(our_scale, ours, our_attacks, flip(their_attacks.without_king))
    their_score += _side(their_scale, theirs, their_attacks, flip(our_attacks.without_king))
    return weigh(our_scale, _TEMPO, 1) + our_score - their_score
