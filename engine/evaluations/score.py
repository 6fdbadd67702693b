"""The static evaluation in plain python-chess, for the reference search."""

import chess

from engine.constants import FULL_BLEND, MAX_STATIC, MOP_UP_EDGE, MOP_UP_NEAR
from engine.evaluations.term_counts import drawish_divisor, term_counts
from engine.evaluations.terms import SLOTS, Evaluation


def static_score(board: chess.Board, evaluation: Evaluation) -> int:
    """Centipawns for the side to move."""
    early, late = evaluation.opening, evaluation.ending
    pieces = zip(chess.PIECE_TYPES, evaluation.phase_weights, strict=True)
    phase = sum(
        weight * (board.pieces_mask(kind, True) | board.pieces_mask(kind, False)).bit_count() for kind, weight in pieces
    )
    opening = ending = 0
    for color in chess.COLORS:
        sign = 1 if color == board.turn else -1
        for kind, piece_type in enumerate(chess.PIECE_TYPES):
            mobile = (early.mobility[kind] or late.mobility[kind]) and phase >= evaluation.mobility_phase
            for square in chess.scan_forward(board.pieces_mask(piece_type, color)):
                own_view = square if color else chess.square_mirror(square)
                moves = _mobility(board, square, color) if mobile else 0
                opening += sign * (early.worth(kind, own_view) + early.mobility[kind] * moves)
                ending += sign * (late.worth(kind, own_view) + late.mobility[kind] * moves)
    if evaluation.is_positional:
        ours, theirs = term_counts(board, board.turn), term_counts(board, not board.turn)
        for slot, early_weight, late_weight in zip(SLOTS, early.positional, late.positional, strict=True):
            opening += early_weight * (ours[slot] - theirs[slot])
            ending += late_weight * (ours[slot] - theirs[slot])
    share = evaluation.share(phase)
    score = int((opening * share + ending * (FULL_BLEND - share)) / FULL_BLEND)
    if evaluation.network:
        score += evaluation.network.arrays.score(board)
    if evaluation.mop_up:
        score += _mop_up(board, board.turn) - _mop_up(board, not board.turn)
    if evaluation.drawish:
        score = int(score / drawish_divisor(board, board.turn if score > 0 else not board.turn))
    return max(-MAX_STATIC, min(MAX_STATIC, score))


def _mobility(board: chess.Board, square: chess.Square, color: chess.Color) -> int:
    """The squares that a piece can move to, if pins, checks, castling and en passant are ignored."""
    attacks = board.attacks_mask(square)
    if board.piece_type_at(square) != chess.PAWN:
        return chess.popcount(attacks & ~board.occupied_co[color])
    step, home = (8, 1) if color else (-8, 6)
    pushes = 0
    if board.piece_type_at(square + step) is None:
        pushes = 2 if chess.square_rank(square) == home and board.piece_type_at(square + 2 * step) is None else 1
    return pushes + chess.popcount(attacks & board.occupied_co[not color])


def _mop_up(board: chess.Board, color: chess.Color) -> int:
    own, other = board.occupied_co[color], board.occupied_co[not color]
    if other & ~board.kings or not own & ~(board.pawns | board.kings):
        return 0
    hunter, prey = chess.msb(own & board.kings), chess.msb(other)
    outward = min(chess.square_manhattan_distance(prey, centre) for centre in chess.scan_forward(chess.BB_CENTER))
    return MOP_UP_EDGE * outward + MOP_UP_NEAR * (14 - chess.square_manhattan_distance(hunter, prey))
