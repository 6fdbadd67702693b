"""What the compiler knows of a value."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

FLAG, WORD, WIDE, REAL = ir.IntType(1), ir.IntType(64), ir.IntType(128), ir.DoubleType()
ADDRESS = ir.IntType(8).as_pointer()
WIDE_CELL = np.dtype("V16")
"""In a record, an integer of the compiler's own size."""


class Refusal(Exception):
    """The code cannot be compiled. The message is for its author, and is empty if it follows from an earlier one."""


@dataclass(frozen=True, eq=False)
class Number:
    noun: str
    type: Any


INT = Number("an integer", WIDE)
"""It has 128 bits, so that a bitboard and its negative both fit. `True` is 1: nothing that compiles can tell."""
FLOAT, EITHER = Number("a fraction", REAL), Number("a fraction", REAL)
"""In Python, `EITHER` is an integer on some paths. Below 2**53 a float computes the same, so it is held below that."""


class Face(NamedTuple):
    """How one of our own named tuples appears to the user's code."""

    noun: str
    public: tuple[str, ...]
    is_tuple: bool = False


FACES: dict[type, Face] = {}


@dataclass(frozen=True)
class Group:
    """A tuple, a named one, or a list that is written out in a function."""

    parts: tuple["Kind", ...]
    cls: type = tuple

    @property
    def type(self) -> Any:
        return ir.LiteralStructType([part.type for part in self.parts])

    @property
    def noun(self) -> str:
        return self.face.noun

    @property
    def face(self) -> Face:
        noun = f"a {self.cls.__name__} of {len(self.parts)}"
        return FACES.get(self.cls) or Face(noun, getattr(self.cls, "_fields", ()), True)


@dataclass(frozen=True)
class Row:
    """A constant table. Its code is its length and the address of its items."""

    item: "Kind"
    noun: str
    """`LIST`, `ARRAY` or `SET`."""
    type = ir.LiteralStructType([WIDE, ADDRESS])


LIST, ARRAY, SET = "a table", "an array", "a set"


@dataclass(frozen=True)
class Record:
    """Memory that NumPy laid out: a structure or an array. Its code is its address."""

    dtype: np.dtype[Any]
    noun: str
    writable: bool = True
    type = ADDRESS


@dataclass(frozen=True)
class Known:
    """An object that is there when the code is compiled: a literal, a table, a module, a function."""

    value: Any
    type = ir.LiteralStructType([])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)

    @property
    def noun(self) -> str:
        nouns = {type(None): "None", str: "text", dict: "a dict with text for keys"}
        if callable(self.value):
            return "a function that is not called"
        return nouns.get(type(self.value), f"an object of the class {type(self.value).__name__}")


Kind = Number | Group | Row | Record | Known


class Value(NamedTuple):
    kind: Kind
    code: Any


def known(value: object) -> Value:
    return Value(Known(value), Known.type(None))


def joined(first: Kind | None, second: Kind) -> Kind | None:
    """The kind that holds values of both, if there is one."""
    if first == second:
        return first
    if isinstance(first, Number) and isinstance(second, Number):
        return EITHER
    if isinstance(first, Row) and isinstance(second, Row) and first.item == second.item:
        return Row(first.item, SET if SET in (first.noun, second.noun) else LIST)
    if isinstance(first, Group) and isinstance(second, Group) and first.cls is second.cls:
        parts = tuple(filter(None, map(joined, first.parts, second.parts)))
        return Group(parts, first.cls) if len(parts) == len(first.parts) == len(second.parts) else None
    return None
