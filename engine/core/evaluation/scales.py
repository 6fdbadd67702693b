"""Where a term's count goes. The search weighs it and `tune` tallies it, so both run the same code."""

from collections.abc import Callable
from typing import Annotated, Any, TypeAlias

import numpy as np

from engine.core.jit import inlined_by_type
from engine.core.jit.intrinsics import unsigned
from engine.core.jit.records import Array
from engine.core.weights import Weights
from engine.evaluations.terms import SLOTS


class Tally:
    counts: Annotated[Array[Annotated[int, np.int16]], len(SLOTS)]


Scale: TypeAlias = Weights | Tally


def _multiply(weights: Weights, slot: int, count: int) -> int:
    return weights.positional[unsigned(slot)] * count


def _note(tally: Tally, slot: int, count: int) -> int:
    tally.counts[unsigned(slot)] += count
    return 0


def _choose(scale: Any, _slot: Any, _count: Any) -> Callable[..., int]:
    return _note if "counts" in scale.fields else _multiply


weigh: Callable[[Scale, int, int], int] = inlined_by_type(_choose)
"""The packed score of so many of the term in a slot."""
