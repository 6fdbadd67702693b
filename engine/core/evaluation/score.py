"""The static evaluation. `make_move` keeps material and squares up to date, so most leaves cost one blend."""

from engine.constants import FULL_BLEND, MAX_STATIC
from engine.core.board.attacks import FILE_A, FILE_H, KING, KNIGHT, PAWN, RANK_3, piece_attacks
from engine.core.evaluation.cache import MISSING, cache_score, cached_score
from engine.core.evaluation.drawish import divisor_for
from engine.core.evaluation.endings import ending_change, hunt
from engine.core.evaluation.network import network_score
from engine.core.evaluation.total import positional_lead
from engine.core.jit import compiled, inlined, technique
from engine.core.jit.intrinsics import flip, lowest, popcount, unsigned, without_lowest
from engine.core.jit.records import Bitboard
from engine.core.state import Position, State
from engine.core.weights import PACKING, Weights


@inlined
def _pawn_mobility(pawns: Bitboard, enemies: Bitboard, empty: Bitboard) -> int:
    pushes = pawns << 8 & empty
    captures = popcount((pawns & ~FILE_A) << 7 & enemies) + popcount((pawns & ~FILE_H) << 9 & enemies)
    return popcount(pushes) + popcount((pushes & RANK_3) << 8 & empty) + captures


@compiled
def _mobility(weights: Weights, position: Position) -> int:
    """Our weighted moves less theirs, packed. Pins, checks, castling and en passant are ignored."""
    us, them, pawns = position.us, position.them, position.pieces[PAWN]
    occupied = us | them
    lead = _pawn_mobility(pawns & us, them, ~occupied) - _pawn_mobility(flip(pawns & them), flip(us), flip(~occupied))
    total = weights.mobility[PAWN] * lead
    for piece in range(KNIGHT, KING + 1):
        for own, sign in ((us, 1), (them, -1)):
            movers = position.pieces[piece] & own
            while movers and weights.mobility[piece]:
                moves = popcount(piece_attacks(piece, lowest(movers), occupied) & ~own)
                total += sign * weights.mobility[piece] * moves
                movers = without_lowest(movers)
    return total


@compiled
def _mop_up(position: Position, strong: Bitboard) -> int:
    """For the side that has a piece against a bare king."""
    return hunt(position, strong) if strong & ~(position.pieces[PAWN] | position.pieces[KING]) else 0


@inlined
def mop_up_lead(position: Position) -> int:
    if not without_lowest(position.them):
        return _mop_up(position, position.us)
    return 0 if without_lowest(position.us) else -_mop_up(position, position.them)


@technique(otherwise=0)
def _positional(state: State, position: Position) -> int:
    return positional_lead(state.weights, state.weights, position) if state.weights.is_positional else 0


@technique(otherwise=0)
def _network(state: State, position: Position) -> int:
    return network_score(state.net, position) if state.net.address else 0


@technique(otherwise=1)
def _divisor(state: State, position: Position, score: int) -> int:
    return divisor_for(position, position.us if score > 0 else position.them) if state.weights.drawish else 1


@inlined
def blended(weights: Weights, packed: int, phase: int) -> int:
    """Rounding toward zero gives both sides the same size of score."""
    opening = (packed + (1 << PACKING - 1)) >> PACKING
    ending = packed - (opening << PACKING)
    share = weights.blend[unsigned(phase)]
    total = opening * share + ending * (FULL_BLEND - share)
    return (total + (FULL_BLEND - 1 if total < 0 else 0)) // FULL_BLEND


@inlined
def evaluate(state: State, position: Position) -> int:
    """Centipawns for the side to move."""
    score = cached_score(state, position)
    if score != MISSING:
        return score
    weights, packed = state.weights, position.score + _positional(state, position)
    if position.phase >= weights.mobility_phase:
        packed += _mobility(weights, position)
    score = blended(weights, packed, position.phase) + _network(state, position)
    if weights.mop_up:
        score += mop_up_lead(position)
    divisor = _divisor(state, position, score)
    if divisor > 1:
        score = score // divisor if score > 0 else -(-score // divisor)
    score = max(-MAX_STATIC, min(MAX_STATIC, score + ending_change(state, position, score)))
    cache_score(state, position, score)
    return score
