"""Correction history: where searches of like positions have ended above the static score, this one may too.

Positions are alike if they have the same pawns, or if one side's other men stand on the same squares.
"""

from engine.constants import MAX_STATIC
from engine.core.board.attacks import PAWN
from engine.core.board.position import is_quiet, mix
from engine.core.jit import inlined, technique
from engine.core.jit.intrinsics import clear, signed, unsigned
from engine.core.state import CORRECTION_BITS, Node, Position, State

_MOST, _LARGEST_STEP = 1024, 256


@inlined
def _cells(position: Position) -> tuple[int, int, int]:
    pawns, shift = position.pieces[PAWN], unsigned(signed(64 - CORRECTION_BITS))
    first = 3 * position.side << CORRECTION_BITS
    return (
        unsigned(first + signed(mix(mix(pawns & position.us) ^ pawns & position.them) >> shift)),
        unsigned(first + (1 << CORRECTION_BITS) + signed(mix(position.us & ~pawns) >> shift)),
        unsigned(first + (2 << CORRECTION_BITS) + signed(mix(position.them & ~pawns) >> shift)),
    )


@technique(otherwise=0)
def correction(state: State, position: Position) -> int:
    if not state.options.correction_history:
        return 0
    errors, (pawns, ours, theirs) = state.corrections.errors, _cells(position)
    return (signed(errors[pawns]) + errors[ours] + errors[theirs]) * state.options.correction_weight // 512


@technique(otherwise=None)
def learn_correction(state: State, node: Node, depth: int, alpha: int, beta: int, score: int, move: int) -> None:
    """From a node's result, unless that came from a capture, or is a bound that the static score may lie within."""
    if not state.options.correction_history or node.position.checkers or abs(score) > MAX_STATIC:
        return
    error = score - node.cached_score
    if (error > 0 if score <= alpha else not is_quiet(node.position, move)) or (score >= beta and error < 0):
        return
    errors, step = state.corrections.errors, max(-_LARGEST_STEP, min(_LARGEST_STEP, error * depth // 8))
    for cell in _cells(node.position):
        errors[cell] += step - errors[cell] * abs(step) // _MOST


@technique(otherwise=None)
def forget_corrections(state: State) -> None:
    if state.options.correction_history:
        clear(state.corrections)
