"""Tuples, tables and records, and the places in them. Every index is checked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from engine.plugins.compiler import numbers
from engine.plugins.compiler.emitter import Emitter
from engine.plugins.compiler.kinds import (
    ADDRESS,
    INT,
    WIDE,
    WORD,
    Group,
    Kind,
    Number,
    Record,
    Refusal,
    Row,
    Value,
    joined,
)

CONSTANT = "lists, tables and the file's own variables are constants; keep what changes in variables or node.memory"


def _refuse_change(_: Value) -> None:
    raise Refusal(CONSTANT)


class Place(NamedTuple):
    load: Callable[[], Value]
    store: Callable[[Value], None] = _refuse_change


def group_of(out: Emitter, parts: Sequence[Value], cls: type = tuple) -> Value:
    kind = Group(tuple(part.kind for part in parts), cls)
    code = kind.type(None)
    for at, part in enumerate(parts):
        code = out.builder.insert_value(code, part.code, at)
    return Value(kind, code)


def parts_of(out: Emitter, group: Value) -> list[Value]:
    assert isinstance(group.kind, Group)
    return [Value(kind, out.builder.extract_value(group.code, at)) for at, kind in enumerate(group.kind.parts)]


def is_tuple(value: Value) -> bool:
    return isinstance(value.kind, Group) and value.kind.face.is_tuple


def converted(out: Emitter, value: Value, kind: Kind) -> Value:
    """To a kind that `joined` gave."""
    if isinstance(kind, Number) and kind != value.kind:
        return Value(kind, numbers.as_float(out, value))
    if isinstance(kind, Group) and kind != value.kind:
        pairs = zip(parts_of(out, value), kind.parts, strict=True)
        return group_of(out, [converted(out, *pair) for pair in pairs], kind.cls)
    return Value(kind, value.code)


def length_of(out: Emitter, sequence: Value) -> Any:
    match sequence.kind:
        case Row():
            return out.builder.extract_value(sequence.code, 0)
        case Group(parts) if is_tuple(sequence):
            return WIDE(len(parts))
        case Record(dtype) if dtype.subdtype:
            return WIDE(dtype.shape[0])
    hint = "; squares(bitboard) gives each square, and popcount(bitboard) their number" * (sequence.kind == INT)
    raise Refusal(f"a list or a tuple is needed here, not {sequence.kind.noun}{hint}")


def indexed(out: Emitter, sequence: Value, index: Value, name: str) -> Place:
    """As in Python, a negative index counts from the end."""
    builder, length, asked = out.builder, length_of(out, sequence), numbers.as_integer(index)
    at = builder.select(builder.icmp_signed("<", asked, WIDE(0)), builder.add(asked, length), asked)
    message = f"IndexError: index {{}} is out of range, as {name} has {{}} items"
    out.require(builder.icmp_unsigned("<", at, length), message, asked, length)
    return item_at(out, sequence, builder.trunc(at, WORD))


def item_at(out: Emitter, sequence: Value, at: Any) -> Place:
    """The index is known to be in range."""
    builder, kind = out.builder, sequence.kind
    if isinstance(kind, Record):
        return _in_record(out, sequence, builder.mul(at, WORD(kind.dtype.base.itemsize)), kind.dtype.base)
    if isinstance(kind, Row):
        items = builder.bitcast(builder.extract_value(sequence.code, 1), kind.item.type.as_pointer())
        return Place(lambda: Value(kind.item, builder.load(builder.gep(items, [at]), align=8)))
    parts = parts_of(out, sequence) or [Value(INT, WIDE(0))]
    common: Kind | None = parts[0].kind
    for part in parts:
        common = joined(common, part.kind)
    if common is None:
        raise Refusal("the items of this tuple are not alike; unpack it, as in `first, second = pair`")
    code = common.type(None)
    for place, part in enumerate(parts):
        code = builder.select(builder.icmp_unsigned("==", at, WORD(place)), converted(out, part, common).code, code)
    return Place(lambda: Value(common, code))


def unpacked(out: Emitter, value: Value, count: int) -> list[Value]:
    length = length_of(out, value)
    if isinstance(value.kind, Group):
        if len(value.kind.parts) != count:
            raise Refusal(f"{value.kind.noun} cannot be unpacked into {count} names")
        return parts_of(out, value)
    message = f"ValueError: {{}} items cannot be unpacked into {count} names"
    out.require(out.builder.icmp_unsigned("==", length, WIDE(count)), message, length)
    return [item_at(out, value, WORD(at)).load() for at in range(count)]


def field_of(out: Emitter, record: Value, name: str) -> Place:
    assert isinstance(record.kind, Record) and record.kind.dtype.fields
    dtype, offset = record.kind.dtype.fields[name][:2]
    return _in_record(out, record, WORD(offset), dtype)


def _in_record(out: Emitter, record: Value, offset: Any, dtype: np.dtype[Any]) -> Place:
    builder, kind = out.builder, record.kind
    assert isinstance(kind, Record)
    nested = dtype.names is not None or dtype.subdtype is not None
    cell = ADDRESS.pointee if nested else ir.IntType(8 * dtype.itemsize)
    address, alignment = out.pointer(record.code, offset, cell), min(dtype.itemsize, 8)

    def load() -> Value:
        if nested:
            return Value(replace(kind, dtype=dtype, **dict(dtype.metadata or {})), address)
        extend = builder.zext if dtype.kind == "u" else builder.sext
        return Value(INT, extend(builder.load(address, align=alignment), WIDE))

    def store(value: Value) -> None:
        if nested or not kind.writable:
            raise Refusal(f"{kind.noun} cannot be changed; keep what changes in node.memory")
        number = numbers.as_integer(value)
        if dtype.kind != "u":  # The engine's bitboards, which wrap around.
            out.require(numbers.fits(out, number, cell), f"OverflowError: {{}} is too large for {kind.noun}", number)
        builder.store(builder.trunc(number, cell), address, align=alignment)

    return Place(load, store)
