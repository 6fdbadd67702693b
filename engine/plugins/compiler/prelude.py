"""Python's built-ins, written in the Python that compiles. They are inlined where a plug-in uses the real ones."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import chess

from engine.plugins.compiler.kinds import FACES, Face


class Range(NamedTuple):
    start: int
    stop: int
    step: int

    def each(self) -> Iterator[int]:
        at = self.start
        while at < self.stop if self.step > 0 else at > self.stop:
            yield at
            at += self.step

    def size(self) -> int:
        return max(0, -((self.start - self.stop) // self.step))

    def item(self, index: int) -> int:
        if not -self.size() <= index < self.size():
            raise IndexError(f"index {index} is out of range")
        return self.start + self.step * (index % self.size())

    def has(self, number: int) -> bool:
        inside = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return inside and (number - self.start) % self.step == 0


class Table(NamedTuple):
    """A dict."""

    own_keys: Sequence[Any]
    own_values: Sequence[Any]

    def place_of(self, key: Any) -> int:
        """Most dicts count up from their first key, so that is tried first."""
        if isinstance(key, int) and self.own_keys and isinstance(self.own_keys[0], int):
            guess = key - self.own_keys[0]
            if 0 <= guess < len(self.own_keys) and self.own_keys[guess] == key:
                return guess
        for at, own in enumerate(self.own_keys):
            if own == key:
                return at
        return -1

    def each(self) -> Sequence[Any]:
        return self.own_keys

    def size(self) -> int:
        return len(self.own_keys)

    def item(self, key: Any) -> Any:
        at = self.place_of(key)
        if at < 0:
            raise KeyError(f"the dict has no key {key}")
        return self.own_values[at]

    def has(self, key: Any) -> bool:
        return self.place_of(key) >= 0

    def get(self, key: Any, default: Any) -> Any:
        at = self.place_of(key)
        return default if at < 0 else self.own_values[at]

    def keys(self) -> Sequence[Any]:
        return self.own_keys

    def values(self) -> Sequence[Any]:
        return self.own_values

    def items(self) -> Iterator[tuple[Any, Any]]:
        for at, key in enumerate(self.own_keys):
            yield key, self.own_values[at]


class SquareSet(NamedTuple):
    mask: int

    def each(self) -> Iterator[int]:
        yield from chess.scan_forward(self.mask)

    def size(self) -> int:
        return self.mask.bit_count()

    def has(self, square: int) -> bool:
        return bool(chess.BB_SQUARES[square] & self.mask)


CONTAINERS = (Range, Table, SquareSet)
"""Their `each`, `size`, `item` and `has` stand for `for`, `len`, `[]` and `in`."""
FACES.update({Range: Face("a range"), Table: Face("a dict"), SquareSet: Face("a SquareSet")})


def contains(items: Iterable[Any], wanted: Any) -> bool:
    return any(item == wanted for item in items)


def repeated(items: Sequence[Any], times: int) -> list[Any]:
    return [item for _ in range(times) for item in items]


def power(base: Any, exponent: Any) -> Any:
    if isinstance(base, float) or isinstance(exponent, float):
        return math.pow(base, exponent)
    if exponent < 0:
        raise ValueError(f"the power {exponent} of an integer is a fraction; write the base as one, like 2.0")
    result = 1
    for _ in range(exponent):
        result *= base
    return result


def float_remainder(number: float, divisor: float) -> float:
    if not divisor:
        raise ZeroDivisionError("division by zero")
    rest = math.fmod(number, divisor)
    return rest + divisor if rest and (rest < 0) != (divisor < 0) else rest


def float_quotient(number: float, divisor: float) -> float:
    return float(round((number - float_remainder(number, divisor)) / divisor))


def _range(first: int, stop: int | None = None, step: int = 1) -> Range:
    if step == 0:
        raise ValueError("the step of a range must not be 0")
    return Range(0, first | 0, 1) if stop is None else Range(first | 0, stop | 0, step | 0)  # `| 0` refuses a fraction.


def _abs(number: float) -> float:
    return -number if number < 0 else number


def _extreme(items: Iterable[float], greatest: bool, default: float | None) -> float:
    best: float = False
    found = False
    for item in items:
        if not found or (item > best if greatest else item < best):
            best, found = item, True
    if default is not None:
        return best if found else default
    if not found:
        raise ValueError("min or max of nothing; give it a `default=`")
    return best


def _min(*items: Any, default: float | None = None) -> float:
    if len(items) == 1:
        return _extreme(items[0], False, default)
    if len(items) == 2:
        return items[1] if items[1] < items[0] else items[0]  # type: ignore[no-any-return]
    return _extreme(items, False, default)


def _max(*items: Any, default: float | None = None) -> float:
    if len(items) == 1:
        return _extreme(items[0], True, default)
    if len(items) == 2:
        return items[1] if items[1] > items[0] else items[0]  # type: ignore[no-any-return]
    return _extreme(items, True, default)


def _sum(items: Iterable[float], start: float = 0) -> float:
    for item in items:
        start += item
    return start


def _any(items: Iterable[object]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _all(items: Iterable[object]) -> bool:
    return not any(not item for item in items)


def _enumerate(items: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    for item in items:
        yield start, item
        start += 1


def _zip(first: Iterable[Any], second: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    for at, item in enumerate(first):
        if at == len(second):
            return
        yield item, second[at]


def _reversed(items: Sequence[Any]) -> Iterator[Any]:
    for at in range(len(items) - 1, -1, -1):
        yield items[at]


def _list(items: Iterable[Any]) -> list[Any]:
    return [item for item in items]  # noqa: C416


def _divmod(number: float, divisor: float) -> tuple[float, float]:
    return number // divisor, number % divisor


def _square_set(squares: int) -> SquareSet:
    return SquareSet(squares & chess.BB_ALL)


def _flip_vertical(bitboard: int) -> int:
    return sum((bitboard >> 8 * rank & 255) << 56 - 8 * rank for rank in range(8))


STAND_INS: dict[Any, Callable[..., Any]] = {
    range: _range,
    abs: _abs,
    min: _min,
    max: _max,
    sum: _sum,
    any: _any,
    all: _all,
    enumerate: _enumerate,
    zip: _zip,
    reversed: _reversed,
    list: _list,
    tuple: _list,
    divmod: _divmod,
    pow: power,
    chess.SquareSet: _square_set,
    chess.flip_vertical: _flip_vertical,
}
