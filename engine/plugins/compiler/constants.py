"""The numbers and tables of a file, as LLVM constants."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import chess
import numpy as np
from llvmlite import ir

from engine.plugins.compiler import prelude
from engine.plugins.compiler.emitter import Emitter
from engine.plugins.compiler.kinds import (
    ADDRESS,
    BOOL,
    FLOAT,
    HEADER,
    INT,
    WORD,
    Group,
    Kind,
    Known,
    Refusal,
    Row,
    Value,
)

_LONGEST_GROUP = 4
_LISTS = (list, tuple, set, frozenset, bytes, np.ndarray, chess.SquareSet)
_FLAGS = (bool, np.bool_)


def lowered(out: Emitter, value: Value) -> Value:
    """A known number or table as one that running code can hold. Anything else stays as it is."""
    if not isinstance(value.kind, Known):
        return value
    if written := out.tables.get(id(value.kind.value)):
        return Value(*written[1])
    item = _plain(value.kind.value)
    if not isinstance(item, (Real, *_FLAGS, *_LISTS)):
        return value
    kind: Kind = BOOL if isinstance(item, _FLAGS) else _kind_of([item])
    if isinstance(kind, Group) and kind.cls is tuple and len(set(kind.parts)) == 1:
        kind = Row(kind.parts[0], False)
    found = Value(kind, _constant(out.module, item, kind))
    out.tables[id(value.kind.value)] = value.kind.value, found
    return found


def _plain(item: Any) -> Any:
    if isinstance(item, Mapping):
        if hasattr(item, "__missing__"):
            raise Refusal(f"a {type(item).__name__} cannot be compiled; use a plain dict, or node.memory to count")
        return prelude.Table(list(item), list(item.values()))
    if isinstance(item, range):
        return prelude.Range(item.start, item.stop, item.step)
    return item.tolist() if isinstance(item, np.ndarray) else item


def _kind_of(column: Sequence[Any]) -> Kind:
    """The one kind of all these items. Short tuples of one length may mix kinds, place by place."""
    items = [_plain(item) for item in column]
    if all(isinstance(item, (Real, *_FLAGS)) for item in items):
        return INT if all(isinstance(item, (Integral, *_FLAGS)) for item in items) else FLOAT
    if not all(isinstance(item, _LISTS) for item in items):
        odd = next((item for item in items if not isinstance(item, (Real, *_FLAGS, *_LISTS))), ...)
        found = "numbers beside lists" if odd is ... else Known(odd).noun
        raise Refusal(f"this table holds {found}; a table takes numbers, or other tables, with 0 or () for a gap")
    cls = type(items[0])
    alike = issubclass(cls, tuple) and all(type(item) is cls and len(item) == len(items[0]) for item in items)
    if alike and (cls is not tuple or 0 < len(items[0]) <= _LONGEST_GROUP):
        return Group(tuple(map(_kind_of, zip(*items, strict=True))), cls)
    if any(isinstance(item, prelude.Table) for item in items):
        raise Refusal("this table holds dicts beside lists; use one or the other")
    return Row(_kind_of([inner for item in items for inner in item]), False)


def _constant(module: Any, item: Any, kind: Kind) -> Any:
    item = _plain(item)
    if isinstance(kind, Group):
        return kind.type([_constant(module, *pair) for pair in zip(item, kind.parts, strict=True)])
    if isinstance(kind, Row):
        cells = [_constant(module, inner, kind.item) for inner in item]
        items = _global(module, ir.ArrayType(kind.item.type, len(cells))(cells))
        return _global(module, HEADER([WORD(len(cells)), WORD(len(cells)), items]))
    if kind == FLOAT:
        return FLOAT.type(float(item))
    if int(item).bit_length() > 127:
        raise Refusal(f"the number {item} is past the limit of 127 bits")
    return kind.type(int(item))


def _global(module: Any, constant: Any) -> Any:
    variable = ir.GlobalVariable(module, constant.type, f"table{len(module.globals)}")
    variable.initializer, variable.global_constant, variable.linkage = constant, True, "private"
    variable.unnamed_addr = True
    return variable.bitcast(ADDRESS)
