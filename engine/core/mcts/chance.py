"""Random numbers by SplitMix64 (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators")."""

from engine.constants import MIXER
from engine.core.board.attacks import bitboard
from engine.core.jit import inlined
from engine.core.jit.intrinsics import signed
from engine.core.state import State

_STEP, _FIRST, _SECOND = map(bitboard, (MIXER, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


@inlined
def random_below(state: State, count: int) -> int:
    state.tree.random += _STEP
    bits = state.tree.random
    bits = (bits ^ bits >> 30) * _FIRST
    bits = (bits ^ bits >> 27) * _SECOND
    return signed((bits ^ bits >> 31) >> 32) * count >> 32
