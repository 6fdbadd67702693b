"""The numbers and tables of a file, as LLVM constants. A subclass may change what they mean, and is refused."""

from collections.abc import Sequence
from numbers import Number as Numeric
from typing import Any

import chess
import numpy as np
from llvmlite import ir

from engine.plugins.compiler.kinds import (
    ADDRESS,
    ARRAY,
    EITHER,
    FACES,
    FLOAT,
    INT,
    LIST,
    SET,
    WIDE,
    Group,
    Kind,
    Known,
    Number,
    Refusal,
    Row,
    Value,
)
from engine.plugins.compiler.numbers import EXACT_BITS
from engine.plugins.compiler.prelude import Table
from engine.plugins.tables import Grid

_LONGEST_GROUP, _LONGEST_RANGE = 4, 1 << 16
_NUMBERS = {bool: INT, int: INT, float: FLOAT}
_ROWS: dict[type, str] = {list: LIST, tuple: LIST, range: LIST, Grid: ARRAY, set: SET, frozenset: SET}
_REMEDIES = {
    "`.tolist()`": np.ndarray | np.generic,
    "int() or float()": Numeric | chess.SquareSet,
    "dict()": dict,
    "tuple()": list | tuple | set | frozenset | bytes,
}
_HARMLESS = {"__new__", "__repr__", "__str__", "__doc__", "__getnewargs__", "__class_getitem__"}


def is_named_tuple(cls: type) -> bool:
    """One that behaves like any tuple, or one of ours."""
    own = {name for name in vars(cls) if name.startswith("__")} - _HARMLESS
    plain = cls.__bases__ == (tuple,) and not own & {*dir(tuple), "__bool__", "__reversed__"}
    return cls in FACES or (plain and hasattr(cls, "_fields"))


def constant(module: Any, value: Any) -> Value:
    """A number or a table as one that running code can hold. Any other object stays known."""
    by_name = type(value) is dict and any(isinstance(key, str) for key in value)
    if by_name or not isinstance(value, (range, *_REMEDIES.values())):
        return Value(Known(value), Known.type(None))
    kind = _kind_of([value])
    return Value(kind, _code(module, value, kind))


def _plain(item: Any) -> Any:
    if type(item) is dict:
        return Table(list(item), list(item.values()))
    if type(item) is range and item[_LONGEST_RANGE:]:
        raise Refusal(f"{item} is too long for a table; write it in the `for` itself")
    if type(item) in _NUMBERS or type(item) in _ROWS or is_named_tuple(type(item)):
        return item
    for remedy, classes in _REMEDIES.items():
        if isinstance(item, classes):
            raise Refusal(f"cannot compile {Known(item).noun}; convert it with {remedy} at the top of the file")
    raise Refusal(
        f"this table holds {Known(item).noun}; a table takes numbers, or other tables, with 0 or () for a gap"
    )


def _kind_of(column: Sequence[Any]) -> Kind:
    """The one kind of all these items. Short tuples of one length may mix kinds, place by place."""
    items = [_plain(item) for item in column]
    classes = {type(item) for item in items} or {int}
    if classes <= _NUMBERS.keys():
        return INT if float not in classes else FLOAT if classes == {float} else EITHER
    cls = type(items[0])
    if classes == {cls} and issubclass(cls, tuple) and len({len(item) for item in items}) == 1:  # noqa: SIM102
        if cls is not tuple or 0 < len(items[0]) <= _LONGEST_GROUP:
            parts = tuple(map(_kind_of, zip(*items, strict=True)))
            ragged = not any(isinstance(part, Number) for part in parts) and len(set(parts)) > 1
            if cls is not tuple or not ragged:
                return Group(parts, cls)
    if not classes <= _ROWS.keys():
        raise Refusal("this table mixes numbers, lists, dicts or named tuples; make its items alike")
    nouns = {_ROWS[own] for own in classes}
    noun = SET if SET in nouns else LIST if LIST in nouns else ARRAY
    return Row(_kind_of([inner for item in items for inner in item]), noun)


def _code(module: Any, item: Any, kind: Kind) -> Any:
    item = _plain(item)
    if isinstance(kind, Group):
        return kind.type([_code(module, *pair) for pair in zip(item, kind.parts, strict=True)])
    if isinstance(kind, Row):
        cells = ir.ArrayType(kind.item.type, len(item))([_code(module, inner, kind.item) for inner in item])
        variable = ir.GlobalVariable(module, cells.type, f"table{len(module.globals)}")
        variable.initializer, variable.global_constant, variable.linkage = cells, True, "private"
        variable.unnamed_addr = True
        return kind.type([WIDE(len(item)), variable.bitcast(ADDRESS)])
    most = 127 if kind == INT else EXACT_BITS
    if isinstance(item, int) and item.bit_length() > most:
        raise Refusal(f"an integer here has {item.bit_length()} bits, past the limit of {most}; use a smaller one")
    return kind.type(int(item) if kind == INT else float(item))
