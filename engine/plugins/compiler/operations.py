"""What the operators do to values of any kind."""

import ast
import inspect
import operator
from abc import ABC, abstractmethod
from types import MemberDescriptorType, ModuleType
from typing import Any

from engine import values
from engine.plugins.compiler import containers, numbers, prelude
from engine.plugins.compiler.constants import is_named_tuple
from engine.plugins.compiler.containers import Place, group_of, is_tuple, parts_of
from engine.plugins.compiler.kinds import (
    ARRAY,
    FLAG,
    INT,
    SET,
    WIDE,
    Group,
    Known,
    Number,
    Record,
    Refusal,
    Row,
    Value,
    known,
)
from engine.plugins.compiler.scope import Scope

_FOLDED = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Pow: operator.pow, ast.LShift: operator.lshift}
_MOST_FOLDED_BITS = 128


class Operations(Scope, ABC):
    @abstractmethod
    def call(self, function: Any, /, *arguments: Value, **named: Value) -> Value: ...

    def truth(self, value: Value) -> Any:
        """A flag, or a Python `bool` if it is known."""
        kind = value.kind
        if isinstance(kind, Known) and type(kind.value) in (bool, int, str, type(None)):
            return bool(kind.value)
        value = self.lowered(value)
        if isinstance(value.kind, Number):
            return numbers.is_nonzero(self.out, value)
        if isinstance(value.kind, Group) and "__bool__" in vars(value.kind.cls):
            return self.truth(self.call(vars(value.kind.cls)["__bool__"], value))
        if isinstance(value.kind, Known | Record) or value.kind.noun == ARRAY:
            raise Refusal(f"a condition cannot be {value.kind.noun}; compare a number")
        return self.truth(self.length(value))

    def flag(self, truth: Any) -> Value:
        return known(truth) if isinstance(truth, bool) else Value(INT, self.out.builder.zext(truth, WIDE))

    def negated(self, truth: Any) -> Any:
        return not truth if isinstance(truth, bool) else self.out.builder.not_(truth)

    def number(self, value: Value) -> Value:
        value = self.lowered(value)
        if not isinstance(value.kind, Number):
            hint = "; work out a table at the top of the file, and count in a bitboard or in node.memory"
            is_table = isinstance(value.kind, Row) or is_tuple(value)
            hint = "; use a number for None, like 0 or -1" if value.kind == Known(None) else hint * is_table
            raise Refusal(f"a number is needed here, not {value.kind.noun}{hint}")
        return value

    def binary(self, kind: type[ast.operator], left: Value, right: Value, masked: bool = False) -> Value:
        match left.kind, right.kind:  # So that `-1` and `2**64 - 1` are known.
            case Known(a), Known(b) if kind in _FOLDED and type(a) is type(b) is int:
                if kind in (ast.Add, ast.Sub) or (0 <= b <= _MOST_FOLDED_BITS >= a.bit_length()):
                    return known(_FOLDED[kind](a, b))
        left, right = self.number(left), self.number(right)
        if kind is ast.Pow and left.kind == right.kind == INT:
            return self.call(prelude.power, left, right)
        return numbers.binary(self.out, kind, left, right, masked)

    def compare(self, kind: type[ast.cmpop], left: Value, right: Value) -> Any:
        if kind not in numbers.COMPARISONS:
            hint = "use == or !=, and a number for None" if kind in (ast.Is, ast.IsNot) else "join them with `and`"
            raise Refusal(f"cannot compile `is`, nor `in` in a chain of comparisons; {hint}")
        if kind in (ast.Eq, ast.NotEq):
            match left.kind, right.kind:
                case Known(a), Known(b) if type(a) is type(b) is str:
                    return (a == b) == (kind is ast.Eq)
            if is_tuple(self.lowered(left)):
                return self.equal(left, right) if kind is ast.Eq else self.negated(self.equal(left, right))
        return numbers.compare(self.out, numbers.COMPARISONS[kind], self.number(left), self.number(right))

    def equal(self, left: Value, right: Value) -> Any:
        """As inside a container, where Python takes a NaN for equal to itself. So fractions are refused."""
        out, left, right = self.out, self.lowered(left), self.lowered(right)
        if left.kind == right.kind == INT:
            return numbers.compare(out, "==", left, right)
        match left.kind, right.kind:
            case Group(a, first), Group(b, second) if len(a) == len(b) and list not in (first, second):
                if is_tuple(left) and is_tuple(right):
                    same = FLAG(1)
                    for pair in zip(parts_of(out, left), parts_of(out, right), strict=True):
                        same = out.builder.and_(same, self.equal(*pair))
                    return same
        hint = "`in`, keys and tuples take integers, and tuples of one length; compare anything else number by number"
        raise Refusal(f"cannot compare {left.kind.noun} with {right.kind.noun} here; {hint}")

    def columns(self, value: Value) -> list[Value]:
        """A dict's keys and values. Anything else is its one column."""
        value = self.lowered(value)
        is_dict = isinstance(value.kind, Group) and value.kind.cls is prelude.Table
        return parts_of(self.out, value) if is_dict else [value]

    def length(self, value: Value) -> Value:
        return Value(INT, containers.length_of(self.out, self.columns(value)[0]))

    def item(self, owner: Value, index: Value, name: str) -> Place:
        match owner.kind, index.kind:
            case Known(table), Known(str(key)) if type(table) is dict:
                if key not in table:
                    raise Refusal(_lacks(name, key, [str(own) for own in table]))
                return Place(lambda: known(table[key]))
        out, owner, at = self.out, self.lowered(owner), self.lowered(index)
        match owner.kind, at.kind:
            case Group(_, prelude.Table), _:
                return Place(lambda: self.call(prelude.look_up, owner, at))
            case Row(), _ if owner.kind.noun == SET:
                raise Refusal("a set has no order; make it a list at the top of the file, as with sorted()")
            case Row(), Group((_, _, *more), cls) if owner.kind.noun == ARRAY and cls is tuple:
                first, *rest = parts_of(out, at)
                return self.item(self.item(owner, first, name).load(), group_of(out, rest) if more else rest[0], name)
            case Group(parts), _ if is_tuple(owner) and isinstance(index.kind, Known) and at.kind == INT:
                if -len(parts) <= (place := index.kind.value) < len(parts):
                    return Place(lambda: parts_of(out, owner)[place])
        return containers.indexed(out, owner, at, name)

    def attribute(self, owner: Value, name: str) -> Place:
        match owner.kind:
            case Known(tuple() as own) if is_named_tuple(type(own)) and name in getattr(own, "_fields", ()):
                return Place(lambda: known(getattr(own, name)))
        owner = self.lowered(owner)
        kind = owner.kind
        if isinstance(kind, Record) and name in (kind.dtype.names or ()):
            return containers.field_of(self.out, owner, name)
        if isinstance(kind, Known):
            found = _stored_in(kind, name)
            return Place(lambda: known(found))
        member = self.member(owner, name)
        if isinstance(member, property):
            return Place(lambda: self.call(member.fget, owner))
        if callable(member):
            raise Refusal(f"{name} is a method that is not called; add its brackets")
        return Place(lambda: parts_of(self.out, owner)[member])

    def member(self, owner: Value, name: str) -> Any:
        """A method, a property, or the place of a field."""
        kind, members = owner.kind, dict[str, Any]()
        if isinstance(kind, Group):
            members = dict(vars(kind.cls)) | {own: at for at, own in enumerate(getattr(kind.cls, "_fields", ()))}
            members = {own: members[own] for own in kind.face.public} if self.is_users else members
        elif isinstance(kind, Record):
            members = dict.fromkeys(kind.dtype.names or (), 0)
        elif kind == INT:
            members = {"bit_count": int.bit_count, "bit_length": int.bit_length}
        if name in members:
            return members[name]
        if name in ("keys", "values", "items") and len(self.columns(owner)) == 2:
            raise Refusal(f"a dict's {name}() goes only in a `for`, or in sum, min, max, any or all")
        if isinstance(kind, Row | Group) and hasattr(getattr(kind, "cls", list), name):
            raise Refusal(
                f"cannot compile the method {name}; write it as a helper, and mind that {containers.CONSTANT}"
            )
        raise Refusal(_lacks(kind.noun, name, members))


def _stored_in(owner: Known, name: str) -> Any:
    """An attribute that no code works out."""
    found = inspect.getattr_static(owner.value, name, owner)
    if found is owner:
        title = owner.value.__name__ if isinstance(owner.value, ModuleType) else owner.noun
        raise Refusal(_lacks(title, name, dir(owner.value)))
    if isinstance(found, MemberDescriptorType) and hasattr(owner.value, name):
        return getattr(owner.value, name)
    if getattr(owner.value, name, owner) is not found:
        raise Refusal(f"cannot compile the method or property {name}; use a plain function, or a constant of the file")
    return found


def _lacks(title: str, name: str, names: Any) -> str:
    hint = values.nearest(name, names) or (f"it has {', '.join(names)}" if 0 < len(names) < 30 else "")
    return f"{title} has no '{name}'" + f"; {hint}" * bool(hint)
