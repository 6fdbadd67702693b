"""Parts of Python, written in the Python that compiles."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import chess

from engine.plugins.compiler.kinds import FACES, Face


class Table(NamedTuple):
    """A dict."""

    keys: Sequence[Any]
    values: Sequence[Any]

    def get(self, key: Any, default: Any, /) -> Any:
        at = place_of(self.keys, key)
        return default if at < 0 else self.values[at]


FACES[Table] = Face("a dict", ("get",))


def integer_or_zero(value: Any) -> int:
    """The compiler supplies this."""
    return value if isinstance(value, int) else 0


def place_of(keys: Sequence[Any], key: Any) -> int:
    """Most dicts count up from their first key, so that is tried first. Unlike `==`, `in` refuses fractions."""
    guess = (integer_or_zero(key) - integer_or_zero(keys[0])) & 0xFFFF if keys else 0
    if guess < len(keys) and key in (keys[guess],):
        return guess
    for at, own in enumerate(keys):
        if key in (own,):
            return at
    return -1


def look_up(table: Table, key: Any) -> Any:
    at = place_of(table.keys, key)
    if at < 0:
        raise KeyError(f"the dict has no key {key}")
    return table.values[at]


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError(f"the power {exponent} of an integer is a fraction; write the base as one, like 2.0")
    result = base if exponent & 1 else 1
    while exponent := exponent >> 1:
        base *= base
        if exponent & 1:
            result *= base
    return result


def in_range(number: int, start: int, stop: int, step: int) -> bool:
    return (start <= number < stop if step > 0 else stop < number <= start) and (number - start) % step == 0


def reversed_range(start: int, stop: int, step: int) -> tuple[int, int, int]:
    return start + (max(0, -((start - stop) // step)) - 1) * step, start - step, -step


def checked_bitboard(bitboard: int) -> int:
    if bitboard >> 64:
        raise OverflowError(f"{bitboard} is no bitboard; cut it down, as with `& chess.BB_ALL`")
    return bitboard


def _abs(number: float, /) -> float:
    return -number if number < 0 else number


def _divmod(number: int, divisor: int, /) -> tuple[int, int]:
    return number // divisor, number % divisor


def _pow(base: float, exponent: float, /) -> Any:
    return base**exponent


def _flip_vertical(bb: int) -> int:
    return sum((checked_bitboard(bb) >> 8 * rank & 255) << 56 - 8 * rank for rank in range(8))


STAND_INS: dict[Any, Callable[..., Any]] = {abs: _abs, divmod: _divmod, pow: _pow, chess.flip_vertical: _flip_vertical}
