"""Results, and how they relate to centipawns. They are whole numbers, so that every machine sums them alike."""

import numpy as np

from engine.core.jit import compiled, inlined
from engine.core.jit.intrinsics import signed
from engine.core.jit.records import Array, constant

LOSS, DRAW, WIN = 0, 50_000_000, 100_000_000
_DECISIVE = 2000
"""In centipawns. A greater lead counts for no more."""
_ELO_CURVE: Array[int] = constant(np.rint(WIN / (1 + 10 ** (np.arange(_DECISIVE, -_DECISIVE - 1, -1) / 400))), np.int32)


@inlined
def result_of(score: int) -> int:
    """A lead of 400 centipawns gives odds of ten to one."""
    return signed(_ELO_CURVE[_DECISIVE + max(-_DECISIVE, min(_DECISIVE, score))])


@compiled
def score_of(result: int) -> int:
    """The highest score whose result is no better than this one."""
    low, high = signed(-_DECISIVE), signed(_DECISIVE)
    while low < high:
        middle = (low + high + 1) >> 1
        if result_of(middle) <= result:
            low = middle
        else:
            high = middle - 1
    return low
