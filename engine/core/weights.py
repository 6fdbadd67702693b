"""An evaluation's weights, as compiled code reads them."""

from typing import Annotated

from engine.constants import MAX_PHASE_WEIGHT
from engine.core.jit.records import Array
from engine.evaluations.terms import SLOTS

PACKING = 32
"""A packed score is `(opening << PACKING) + ending`, so one addition updates both."""
CACHED_SCORES = 1 << 15


class Cache:
    """Scores under these weights. See `evaluation.cache`."""

    words: Annotated[Array[int], CACHED_SCORES]


class Weights:
    """An `Evaluation`, packed."""

    squares: Annotated[Array[Annotated[Array[int], 64]], 6]
    mobility: Annotated[Array[int], 6]
    phase: Annotated[Array[int], 6]
    mobility_phase: int
    """Out of reach if no piece has a mobility weight."""
    mop_up: int
    blend: Annotated[Array[int], 32 * MAX_PHASE_WEIGHT + 1]
    drawish: int
    is_positional: int
    positional: Annotated[Array[int], len(SLOTS)]
    is_cached: int
    cache: Cache
