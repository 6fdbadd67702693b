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
    """The code cannot be compiled. The message is for its author."""


@dataclass(frozen=True)
class Number:
    noun: str
    type: Any


BOOL, INT, FLOAT = Number("True or False", FLAG), Number("an integer", WIDE), Number("a fraction", REAL)
"""An integer has 128 bits, so that a bitboard and its negative both fit, and is checked for overflow."""
_RANKS = (BOOL, INT, FLOAT)


class Face(NamedTuple):
    """How one of our own named tuples appears to the user's code."""

    noun: str
    public: tuple[str, ...] = ()
    """All that it may use; empty for no limit."""
    if_none: str = ""
    """Why it may not be compared with `None`."""


FACES: dict[type, Face] = {}


@dataclass(frozen=True)
class Group:
    """A tuple, or a named one whose class gives it methods."""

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
        return FACES.get(self.cls) or Face(f"a tuple of {len(self.parts)}")


@dataclass(frozen=True)
class Row:
    """A list. Its code is the address of a `HEADER`."""

    item: "Kind"
    writable: bool
    type = ADDRESS

    @property
    def noun(self) -> str:
        return "a list of fractions" if self.item == FLOAT else "a list"


HEADER = ir.LiteralStructType([WORD, WORD, ADDRESS])
LENGTH, ROOM, ITEMS = range(3)


@dataclass(frozen=True)
class Record:
    """Memory that NumPy laid out: a structure or an array. Its code is its address."""

    dtype: np.dtype[Any]
    noun: str
    writable: bool = True
    type = ADDRESS


@dataclass(frozen=True, eq=False)
class Known:
    """An object that is there when the code is compiled: a literal, a table, a module, a function."""

    value: Any
    type = ir.LiteralStructType([])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Known) and other.value is self.value

    @property
    def noun(self) -> str:
        nouns = {type(None): "None", str: "text", bool: BOOL.noun, int: INT.noun, float: FLOAT.noun}
        if callable(self.value):
            return "a function that is not called"
        return nouns.get(type(self.value)) or getattr(self.value, "noun", f"a {type(self.value).__name__}")


Kind = Number | Group | Row | Record | Known


class Value(NamedTuple):
    kind: Kind
    code: Any


def known(value: object) -> Value:
    return Value(Known(value), Known.type(None))


def joined(first: Kind, second: Kind) -> Kind | None:
    """The kind that holds values of both, if there is one."""
    if first == second:
        return first
    if isinstance(first, Number) and isinstance(second, Number):
        return max(first, second, key=_RANKS.index)
    if isinstance(first, Row) and isinstance(second, Row) and first.item == second.item:
        return Row(first.item, False)
    if isinstance(first, Group) and isinstance(second, Group) and first.cls is second.cls:
        parts = tuple(filter(None, map(joined, first.parts, second.parts)))
        return Group(parts, first.cls) if len(parts) == len(first.parts) == len(second.parts) else None
    return None
