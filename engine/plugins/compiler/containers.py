"""Tuples, lists and records, and the places in them. Every index is checked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from engine.plugins.compiler import numbers
from engine.plugins.compiler.constants import lowered
from engine.plugins.compiler.emitter import Emitter
from engine.plugins.compiler.kinds import (
    ADDRESS,
    BOOL,
    FLAG,
    HEADER,
    INT,
    ITEMS,
    LENGTH,
    ROOM,
    WIDE,
    WORD,
    Group,
    Kind,
    Known,
    Number,
    Record,
    Refusal,
    Row,
    Value,
    joined,
)

CONSTANT = "the file's own variables and tables are constants, as every search must start alike; use node.memory"


class Place(NamedTuple):
    load: Callable[[], Value]
    store: Callable[[Value], None]


def group_of(out: Emitter, parts: Sequence[Value], cls: type = tuple) -> Value:
    kind = Group(tuple(part.kind for part in parts), cls)
    code = kind.type(None)
    for at, part in enumerate(parts):
        code = out.builder.insert_value(code, part.code, at)
    return Value(kind, code)


def parts_of(out: Emitter, group: Value) -> list[Value]:
    assert isinstance(group.kind, Group)
    return [Value(kind, out.builder.extract_value(group.code, at)) for at, kind in enumerate(group.kind.parts)]


def held(out: Emitter, value: Value) -> Value:
    """`lowered`, the parts of a tuple too."""
    if isinstance(value.kind, Group):
        return group_of(out, [held(out, part) for part in parts_of(out, value)], value.kind.cls)
    return lowered(out, value)


def converted(out: Emitter, value: Value, kind: Kind) -> Value:
    """To a kind that `joined` gave."""
    if isinstance(kind, Number):
        return Value(kind, numbers.converted(out, value, kind))
    if isinstance(kind, Group) and kind != value.kind:
        pairs = zip(parts_of(out, value), kind.parts, strict=True)
        return group_of(out, [converted(out, *pair) for pair in pairs], kind.cls)
    return Value(kind, value.code)


def new_list(out: Emitter, count: Any, item: Kind) -> Value:
    """Its items are not yet set."""
    header = out.allocate(WORD(1), HEADER)
    for field, code in ((LENGTH, count), (ROOM, count), (ITEMS, out.allocate(count, item.type))):
        out.builder.store(code, _header_field(out, header, field))
    return Value(Row(item, True), header)


def item_kind(values: Sequence[Value]) -> Kind:
    """Of a list that holds these."""
    kind: Kind = values[0].kind if values else INT
    for value in values:
        if (both := joined(kind, value.kind)) is None or isinstance(both, Known):
            raise Refusal(f"a list's items must be numbers, moves or tuples, all alike; here is {value.kind.noun}")
        kind = both
    return INT if kind == BOOL else kind


def list_of(out: Emitter, values: Sequence[Value]) -> Value:
    values = [held(out, value) for value in values]
    made = new_list(out, WORD(len(values)), item_kind(values))
    for at, value in enumerate(values):
        item_at(out, made, WORD(at)).store(value)
    return made


def append(out: Emitter, row: Value, value: Value) -> None:
    assert isinstance(row.kind, Row)
    builder, item = out.builder, row.kind.item.type
    length, room, items = (_header_field(out, row.code, field) for field in (LENGTH, ROOM, ITEMS))
    count = builder.load(length)
    with out.seldom(builder.icmp_unsigned("==", count, builder.load(room))):
        builder.store(builder.add(builder.add(count, count), WORD(8)), room)
        size = builder.ptrtoint(builder.gep(item.as_pointer()(None), [count]), WORD)
        larger = out.allocate(builder.load(room), item)
        out.call("llvm.memcpy.p0.p0.i64", ir.VoidType(), larger, builder.load(items), size, FLAG(0))
        builder.store(larger, items)
    item_at(out, row, count).store(value)
    builder.store(builder.add(count, WORD(1)), length)


def as_sequence(out: Emitter, value: Value) -> Value:
    """Something that has items by number."""
    value = lowered(out, value)
    if isinstance(value.kind, Group) and value.kind.cls is tuple:
        made = list_of(out, parts_of(out, value))
        assert isinstance(made.kind, Row)
        return Value(replace(made.kind, writable=False), made.code)
    if isinstance(value.kind, Row) or (isinstance(value.kind, Record) and value.kind.dtype.subdtype):
        return value
    hint = "; squares(bitboard) gives each square, and popcount(bitboard) their number" * (value.kind == INT)
    raise Refusal(f"a list or a tuple is needed here, not {value.kind.noun}{hint}")


def length_of(out: Emitter, sequence: Value) -> Any:
    if isinstance(sequence.kind, Record):
        return WORD(sequence.kind.dtype.shape[0])
    return out.builder.load(_header_field(out, sequence.code, LENGTH))


def indexed(out: Emitter, sequence: Value, index: Value, name: str) -> Place:
    """As in Python, a negative index counts from the end."""
    builder, asked = out.builder, numbers.as_integer(out, lowered(out, index))
    length = builder.zext(length_of(out, sequence), WIDE)
    at = builder.select(builder.icmp_signed("<", asked, WIDE(0)), builder.add(asked, length), asked)
    message = f"IndexError: index {{}} is out of range, as {name} has {{}} items"
    out.require(builder.icmp_unsigned("<", at, length), message, asked, length)
    return item_at(out, sequence, builder.trunc(at, WORD))


def item_at(out: Emitter, sequence: Value, at: Any) -> Place:
    """The index is known to be in range."""
    builder, kind = out.builder, sequence.kind
    if isinstance(kind, Record):
        return _in_record(out, sequence, builder.mul(at, WORD(kind.dtype.base.itemsize)), kind.dtype.base)
    assert isinstance(kind, Row)
    items = builder.bitcast(builder.load(_header_field(out, sequence.code, ITEMS)), kind.item.type.as_pointer())
    address = builder.gep(items, [at])

    def store(value: Value) -> None:
        value = held(out, value)
        if not kind.writable:
            raise Refusal(CONSTANT)
        if joined(kind.item, value.kind) != kind.item:
            hint = "start it with an item of that kind, like [0.0] * 8, or build it by a comprehension"
            raise Refusal(f"each item of this list is {kind.item.noun}, and this is {value.kind.noun}; {hint}")
        builder.store(converted(out, value, kind.item).code, address, align=8)

    return Place(lambda: Value(kind.item, builder.load(address, align=8)), store)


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
        number = numbers.as_integer(out, lowered(out, value))
        out.require(numbers.fits(out, number, cell), f"OverflowError: {{}} is too large for {kind.noun}", number)
        builder.store(builder.trunc(number, cell), address, align=alignment)

    return Place(load, store)


def _header_field(out: Emitter, header: Any, field: int) -> Any:
    return out.pointer(header, WORD(8 * field), HEADER.elements[field])
