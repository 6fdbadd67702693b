"""Scores that were worked out before. A search meets most positions again, in its next iteration if no sooner.

It saves time and changes no score: a word's place and its upper bits are all of the key but one bit.
"""

from engine.constants import INFINITY
from engine.core.jit import technique
from engine.core.jit.intrinsics import clear, signed, unsigned
from engine.core.state import Position, State
from engine.core.weights import CACHED_SCORES

MISSING = INFINITY
_SCORE_BITS = 16


@technique(otherwise=MISSING)
def cached_score(state: State, position: Position) -> int:
    if not state.weights.is_cached:
        return MISSING
    key = signed(position.key)
    word = state.weights.cache.words[unsigned(key & CACHED_SCORES - 1)]
    return (word & (1 << _SCORE_BITS) - 1) - INFINITY if word >> _SCORE_BITS == key >> _SCORE_BITS else MISSING


@technique(otherwise=None)
def cache_score(state: State, position: Position, score: int) -> None:
    if state.weights.is_cached:
        key = signed(position.key)
        state.weights.cache.words[unsigned(key & CACHED_SCORES - 1)] = key & -1 << _SCORE_BITS | score + INFINITY


@technique(otherwise=None)
def forget_scores(state: State) -> None:
    """So that a search from a clean state takes the same time whatever came before it."""
    if state.weights.is_cached:
        clear(state.weights.cache)
