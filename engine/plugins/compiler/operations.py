"""What the operators and built-ins do to values of any kind."""

import ast
import contextlib
import operator
from abc import ABC, abstractmethod
from numbers import Real
from types import MethodType, ModuleType
from typing import Any

import numpy as np

from engine import values
from engine.plugins.compiler import containers, numbers, prelude
from engine.plugins.compiler.constants import lowered
from engine.plugins.compiler.containers import Place, parts_of
from engine.plugins.compiler.kinds import (
    BOOL,
    FLAG,
    FLOAT,
    INT,
    WIDE,
    WORD,
    Group,
    Known,
    Number,
    Record,
    Refusal,
    Row,
    Value,
    known,
)
from engine.plugins.compiler.scope import Body, Iteration, Method, Scope
from engine.plugins.tables import Grid

_FOLDED = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.BitOr: operator.or_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OF_FLOATS = {ast.FloorDiv: prelude.float_quotient, ast.Mod: prelude.float_remainder}
_MOST_UNROLLED = 4


class Operations(Scope, ABC):
    @abstractmethod
    def call(self, function: Any, *arguments: Value, **named: Value) -> Value: ...

    def truth(self, value: Value) -> Any:
        """A flag, or a Python `bool` if it is known."""
        kind = value.kind
        if isinstance(kind, Known):
            if callable(kind.value) or isinstance(kind.value, Method | Iteration | np.ndarray):
                raise Refusal(f"a condition cannot be {kind.noun}")
            return bool(kind.value)
        if isinstance(kind, Number):
            return numbers.is_nonzero(self.out, value)
        if isinstance(kind, Group) and "__bool__" in vars(kind.cls):
            return self.truth(self.call(vars(kind.cls)["__bool__"], value))
        return self.truth(self.length(value))

    def flag(self, truth: Any) -> Value:
        return known(truth) if isinstance(truth, bool) else Value(BOOL, truth)

    def negated(self, truth: Any) -> Any:
        return not truth if isinstance(truth, bool) else self.out.builder.not_(truth)

    def binary(self, kind: type[ast.operator], left: Value, right: Value, masked: bool = False) -> Value:
        if (folded := _folded(kind, left, right)) is not None:
            return folded
        left, right = lowered(self.out, left), lowered(self.out, right)
        if kind is ast.Mult and isinstance(left.kind, Row) != isinstance(right.kind, Row):
            return self.call(prelude.repeated, *((left, right) if isinstance(left.kind, Row) else (right, left)))
        self._require_numbers("arithmetic", left, right)
        if kind is ast.Pow:
            return self.call(prelude.power, left, right)
        if kind in _OF_FLOATS and FLOAT in (left.kind, right.kind):
            return self.call(_OF_FLOATS[kind], left, right)
        return numbers.binary(self.out, kind, left, right, masked)

    def compare(self, kind: type[ast.cmpop], left: Value, right: Value) -> Any:
        opposites: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}
        if kind in opposites:
            return self.negated(self.compare(opposites[kind], left, right))
        if kind is ast.In:
            return self.truth(self._own(right, "has", left) or self.call(prelude.contains, right, left))
        if kind in (ast.Is, ast.Eq) and Known(None) in (left.kind, right.kind):
            other = right.kind if left.kind == Known(None) else left.kind
            if self.is_users and isinstance(other, Group) and other.face.if_none:
                raise Refusal(other.face.if_none)
            return left.kind == right.kind
        if (folded := _folded(kind, left, right)) is not None:
            return self.truth(folded)
        if kind is ast.Eq and (pairs := self._side_by_side(left, right)) is not None:
            same = FLAG(1)
            for pair in pairs:
                same = self.out.builder.and_(same, lowered(self.out, self.flag(self.compare(kind, *pair))).code)
            return same
        left, right = lowered(self.out, left), lowered(self.out, right)
        if kind is ast.Is and BOOL not in (left.kind, right.kind):
            raise Refusal("`is` compiles only for True, False and None; use ==")
        self._require_numbers("a comparison", left, right)
        return numbers.compare(self.out, numbers.COMPARISONS.get(kind, "=="), left, right)

    def length(self, value: Value) -> Value:
        if isinstance(value.kind, Group) and value.kind.cls not in prelude.CONTAINERS:
            return known(len(value.kind.parts))
        if own := self._own(value, "size"):
            return own
        length = containers.length_of(self.out, containers.as_sequence(self.out, value))
        return Value(INT, self.out.builder.zext(length, WIDE))

    def item(self, owner: Value, index: Value, name: str) -> Place:
        out = self.out
        match owner.kind, index.kind:
            case Known(dict() as table), Known(str(key)) if key in table:
                return _fixed(lambda: known(table[key]))
        if (
            isinstance(owner.kind, Known)
            and isinstance(owner.kind.value, Grid | np.ndarray)
            and isinstance(index.kind, Group)
        ):
            *outer, index = parts_of(out, index)
            for part in outer:
                owner = self.item(owner, part, name).load()
        owner = lowered(out, owner)
        if isinstance(owner.kind, Group) and owner.kind.cls in (prelude.Range, prelude.Table):
            method = vars(owner.kind.cls)["item"]
            return _fixed(lambda: self.call(method, owner, index))
        if isinstance(owner.kind, Group) and isinstance(index.kind, Known) and isinstance(index.kind.value, int):
            with contextlib.suppress(IndexError):
                part = parts_of(out, owner)[index.kind.value]
                return _fixed(lambda: part)
        return containers.indexed(out, containers.as_sequence(out, owner), index, name)

    def attribute(self, owner: Value, name: str) -> Place:
        kind = owner.kind
        if isinstance(kind, Record) and kind.dtype.names is not None:
            if name in kind.dtype.names:
                return containers.field_of(self.out, owner, name)
            raise Refusal(_lacks(kind.noun, name, kind.dtype.names))
        if isinstance(kind, Known) and not isinstance(kind.value, Method | Iteration):
            if not hasattr(kind.value, name):
                title = kind.value.__name__ if isinstance(kind.value, ModuleType) else kind.noun
                raise Refusal(_lacks(title, name, dir(kind.value)))
            found = getattr(kind.value, name)
            owner = lowered(self.out, owner) if callable(found) else owner
            if owner.kind == kind:
                is_bound = isinstance(found, MethodType)
                return _fixed(lambda: known(Method(found.__func__, owner) if is_bound else found))
        message = f"'{name}' cannot be changed; keep what changes in node.memory"
        return _fixed(lambda: self._member(owner, name), message)

    def each(self, items: Value, body: Body) -> None:
        out, builder = self.out, self.out.builder
        items = self._own(items, "each") or lowered(out, items)
        if isinstance(items.kind, Known) and isinstance(items.kind.value, Iteration):
            items.kind.value.write(body)
            return
        if isinstance(items.kind, Group) and items.kind.cls is tuple and len(items.kind.parts) <= _MOST_UNROLLED:
            for part in parts_of(out, items):
                if out.live:
                    body(part)
            return
        items, index = containers.as_sequence(out, items), out.variable(WORD)
        start, inside, end = out.label(), out.label(), out.label()
        builder.store(WORD(0), index)
        out.enter(start)
        at = builder.load(index)
        out.fork(builder.icmp_unsigned("<", at, containers.length_of(out, items)), inside, end)
        out.enter(inside)
        out.count_round()
        builder.store(builder.add(at, WORD(1)), index)
        body(containers.item_at(out, items, at).load())
        out.jump(start)
        out.enter(end)

    def unpacked(self, value: Value, count: int) -> list[Value]:
        out, value = self.out, lowered(self.out, value)
        if isinstance(value.kind, Group) and value.kind.cls not in prelude.CONTAINERS:
            if len(value.kind.parts) != count:
                raise Refusal(f"{value.kind.noun} cannot be unpacked into {count} names")
            return parts_of(out, value)
        items = containers.as_sequence(out, value)
        length = out.builder.zext(containers.length_of(out, items), WIDE)
        message = f"ValueError: {{}} items cannot be unpacked into {count} names"
        out.require(out.builder.icmp_unsigned("==", length, WIDE(count)), message, length)
        return [containers.item_at(out, items, WORD(at)).load() for at in range(count)]

    def _own(self, value: Value, method: str, *arguments: Value) -> Value | None:
        """What a range, a dict or a set of squares does itself."""
        value = lowered(self.out, value)
        if isinstance(value.kind, Group) and value.kind.cls in prelude.CONTAINERS:
            return self.call(getattr(value.kind.cls, method), value, *arguments)
        return None

    def _member(self, owner: Value, name: str) -> Value:
        kind = owner.kind
        members: dict[str, Any] = {}
        if isinstance(kind, Group):
            members = {own: found for own, found in vars(kind.cls).items() if not own.startswith("_")}
            members = {own: members[own] for own in kind.face.public or members} if self.is_users else members
        elif isinstance(kind, Row):
            members = {"append": list.append}
        elif kind in (INT, BOOL):
            members = {"bit_count": int.bit_count, "bit_length": int.bit_length}
        if name not in members:
            raise Refusal(_lacks(kind.noun, name, members))
        if isinstance(kind, Group) and name in (fields := getattr(kind.cls, "_fields", ())):
            return parts_of(self.out, owner)[fields.index(name)]
        if isinstance(members[name], property):
            return self.call(members[name].fget, owner)
        return known(Method(members[name], owner) if callable(members[name]) else members[name])

    def _side_by_side(self, left: Value, right: Value) -> list[tuple[Value, Value]] | None:
        """The parts of two tuples of one length."""
        sides = []
        for side in (left, right):
            if isinstance(side.kind, Known) and isinstance(side.kind.value, tuple):
                sides.append(list(map(known, side.kind.value)))
            elif isinstance(side.kind, Group) and side.kind.cls not in prelude.CONTAINERS:
                sides.append(parts_of(self.out, side))
        return list(zip(*sides, strict=True)) if len(sides) == 2 and len(sides[0]) == len(sides[1]) else None

    def _require_numbers(self, what: str, *operands: Value) -> None:
        for operand in operands:
            if not isinstance(operand.kind, Number):
                hint = "; grow a list with append, and make a SquareSet a bitboard with int() at the top of the file"
                raise Refusal(
                    f"{what} needs numbers, and here is {operand.kind.noun}{hint * isinstance(operand.kind, Row)}"
                )


def _folded(kind: type[ast.AST], left: Value, right: Value) -> Value | None:
    """So that `-1`, `2**64 - 1` and `MODE == "fast"` are known. What would fail is left to fail when it is reached."""
    if kind in _FOLDED and isinstance(left.kind, Known) and isinstance(right.kind, Known):
        operands = left.kind.value, right.kind.value
        if all(isinstance(own, Real | str) and not isinstance(own, np.generic) for own in operands):
            with contextlib.suppress(ArithmeticError, TypeError, ValueError):
                return known(_FOLDED[kind](*operands))
    return None


def _fixed(load: Any, message: str = containers.CONSTANT) -> Place:
    def store(_: Value) -> None:
        raise Refusal(message)

    return Place(load, store)


def _lacks(title: str, name: str, names: Any) -> str:
    hint = values.nearest(name, names) or (f"it has {', '.join(names)}" if 0 < len(names) < 30 else "")
    return f"{title} has no '{name}'" + f"; {hint}" * bool(hint)
