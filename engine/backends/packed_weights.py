"""Pack an evaluation into the record that compiled code reads."""

import functools

from engine.core.jit.records import Array, allocate, view
from engine.core.weights import PACKING, Weights
from engine.evaluations.presets import Evaluation

_OUT_OF_REACH = 1 << 62


@functools.lru_cache(maxsize=64)
def packed_weights(evaluation: Evaluation) -> Array[Weights]:
    packed = allocate(Weights)
    weights, opening, ending = view(packed), evaluation.opening, evaluation.ending
    for piece in range(6):
        squares = weights.squares[piece]
        for square in range(64):
            squares[square] = (opening.worth(piece, square) << PACKING) + ending.worth(piece, square)
        weights.mobility[piece] = (opening.mobility[piece] << PACKING) + ending.mobility[piece]
        weights.phase[piece] = evaluation.phase_weights[piece]
    for phase in range(len(weights.blend)):
        weights.blend[phase] = evaluation.share(phase)
    weights.mobility_phase = evaluation.mobility_phase if any(opening.mobility + ending.mobility) else _OUT_OF_REACH
    weights.mop_up = evaluation.mop_up
    weights.drawish, weights.is_positional = evaluation.drawish, evaluation.is_positional
    weights.is_cached = evaluation.is_costly
    for at, (early, late) in enumerate(zip(opening.positional, ending.positional, strict=True)):
        weights.positional[at] = (early << PACKING) + late
    return packed
