"""Python's expressions."""

import ast
from abc import ABC
from collections.abc import Callable, Sequence
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType
from typing import Any

import chess

from engine.plugins.compiler import containers
from engine.plugins.compiler.containers import Place
from engine.plugins.compiler.kinds import Known, Refusal, Value, known
from engine.plugins.compiler.loops import FOLDS, SOURCES, Loops
from engine.plugins.compiler.scope import Hook, Slot

_OPEN = ("chess", "engine.plugins.api")
"""The modules whose functions a plug-in may call, beside its own."""
_IN_PLACE = "write it directly inside sum, min, max, any or all, or use a `for` loop"
_HINTS: dict[type[ast.AST], str] = {
    **dict.fromkeys((ast.Lambda, ast.FunctionDef), "a function inside a function; move it to the top of the file"),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "an import inside a function; move it to the top of the file"),
    **dict.fromkeys((ast.Global, ast.Nonlocal), f"`global`: {containers.CONSTANT}"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "a dict that is made while searching; use a tuple, or node.memory"),
    **dict.fromkeys((ast.Set, ast.SetComp), "a set that is made while searching; use a bitboard"),
    **dict.fromkeys((ast.GeneratorExp, ast.ListComp), f"a comprehension here; {_IN_PLACE}"),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), "`yield`; return a bitboard or a total, or loop in the caller"),
    ast.JoinedStr: "text; only numbers are known while searching",
    ast.Slice: "a slice; loop over a range of indices",
    ast.Starred: "`*`; name each item",
    ast.Try: "`try`; test for the case with `if`",
    ast.Match: "`match`; use if and elif",
}
_REFUSED: dict[Any, str] = {
    **dict.fromkeys((print, breakpoint), "works only with `backend: reference`; remove it, or use that"),
    **dict.fromkeys(SOURCES, "gives no value to keep; write it directly after the `in` of a loop"),
    **dict.fromkeys((list, tuple, sorted), "cannot be compiled; loop over the items, or keep squares in a bitboard"),
    chess.SquareSet: "cannot be compiled; use squares(bitboard), popcount(bitboard) or `bitboard >> square & 1`",
}


def unsupported(node: ast.AST) -> Refusal:
    other = f"this ({type(node).__name__}); keep to assignments, if, for, while and return"
    return Refusal(f"cannot compile {_HINTS.get(type(node), other)}")


class Expressions(Loops, ABC):
    def value(self, node: ast.expr) -> Value:
        with self.at(node.lineno):
            write: Callable[[Any], Value] | None = getattr(self, f"_{type(node).__name__.lower()}", None)
            if write is None:
                raise unsupported(node)
            return write(node)

    def condition(self, node: ast.expr) -> Any:
        """As `truth`. The operands of `and` and `or` need not be of one kind here."""
        if isinstance(node, ast.BoolOp):
            steps = [lambda own=own: self.flag(self.condition(own)) for own in node.values]
            return self.truth(self._first_to_decide(node, steps, isinstance(node.op, ast.Or)))
        with self.at(node.lineno):
            return self.truth(self.value(node))

    def place(self, node: ast.expr) -> Place:
        if isinstance(node, ast.Attribute):
            return self.attribute(self.value(node.value), node.attr)
        if isinstance(node, ast.Subscript):
            return self.item(self.value(node.value), self.value(node.slice), escaped(ast.unparse(node.value)))
        if not isinstance(node, ast.Name):
            raise unsupported(node)
        found = self.find(node.id)
        return Place(found.load, found.store) if isinstance(found, Slot) else Place(lambda: found)

    def assign(self, target: ast.expr, value: Value) -> None:
        value = self.lowered(value)
        if isinstance(target, ast.Tuple | ast.List):
            for inner, part in zip(target.elts, containers.unpacked(self.out, value, len(target.elts)), strict=True):
                self.assign(inner, part)
        else:
            self.place(target).store(value)

    def _name(self, node: ast.expr) -> Value:
        return self.place(node).load()

    _attribute = _subscript = _name

    def _constant(self, node: ast.Constant) -> Value:
        return known(node.value)

    def _tuple(self, node: ast.Tuple | ast.List) -> Value:
        cls, items = list if isinstance(node, ast.List) else tuple, [self.value(item) for item in node.elts]
        fixed = [item.kind.value for item in items if isinstance(item.kind, Known)]
        if len(fixed) == len(items):
            return known(cls(fixed))
        return containers.group_of(self.out, [self.lowered(item) for item in items], cls)

    _list = _tuple

    def _dict(self, node: ast.Dict) -> Value:
        found = {}
        for key, own in zip(node.keys, node.values, strict=True):
            match key and self.value(key).kind, self.value(own).kind:
                case Known(int() | tuple() as name), Known(item):
                    self.equal(known(name), known(name))  # It refuses what cannot be a key.
                    found[name] = item
                case _:
                    raise unsupported(node)
        return known(found)

    def _namedexpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, value := self.value(node.value))
        return value

    def _unaryop(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self.flag(self.negated(self.condition(node.operand)))
        operand = self.value(node.operand)
        if isinstance(node.op, ast.Invert):
            return self.binary(ast.BitXor, operand, known(-1))
        if isinstance(node.op, ast.UAdd):
            return self.number(operand)
        if isinstance(operand.kind, Known) and type(operand.kind.value) is float:
            return known(-operand.kind.value)
        return self.binary(ast.Sub, known(0), operand)

    def _binop(self, node: ast.BinOp) -> Value:
        mask = self.fixed(node.right) if isinstance(node.op, ast.BitAnd | ast.Mod) else None
        masked = type(mask) is int and mask >= 0 and (isinstance(node.op, ast.BitAnd) or mask.bit_count() == 1)
        left = self._wrapping(node.left) if masked else self.value(node.left)
        return self.binary(type(node.op), left, self.value(node.right))

    def _wrapping(self, node: ast.expr) -> Value:
        """A value of which only the low bits are kept, as in a hash."""
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Add | ast.Sub | ast.BitXor):
            return self.binary(type(node.op), self._wrapping(node.left), self._wrapping(node.right), masked=True)
        return self.value(node)

    def _boolop(self, node: ast.BoolOp) -> Value:
        steps = [lambda own=own: self.value(own) for own in node.values]
        return self._first_to_decide(node, steps, isinstance(node.op, ast.Or))

    def _compare(self, node: ast.Compare) -> Value:
        operands = [self.value(node.left)]
        if len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn):
            found = self.contains(operands[0], node.comparators[0])
            return self.flag(found if isinstance(node.ops[0], ast.In) else self.negated(found))

        def step(kind: ast.cmpop, right: ast.expr) -> Value:
            operands.append(self.value(right))
            return self.flag(self.compare(type(kind), *operands[-2:]))

        steps = [lambda pair=pair: step(*pair) for pair in zip(node.ops, node.comparators, strict=True)]
        return self._first_to_decide(node, steps, False)

    def _first_to_decide(self, node: ast.expr, steps: Sequence[Callable[[], Value]], deciding: bool) -> Value:
        """The first value whose truth is `deciding`, or else the last."""
        out, slot, end = self.out, Slot(self, node, "the value of `and` or `or`"), self.out.label()
        for step in steps:
            value = step()
            truth = deciding if step is steps[-1] else self.truth(value)
            if truth is deciding:
                if end.assigned is None:
                    return value
                slot.store(value)
                break
            if not isinstance(truth, bool):
                slot.store(value)
                out.go_on_if(self.negated(truth) if deciding else truth, end)
        out.enter(end)
        return slot.load()

    def _ifexp(self, node: ast.IfExp) -> Value:
        out, truth = self.out, self.condition(node.test)
        if isinstance(truth, bool):
            return self.value(node.body if truth else node.orelse)
        slot, yes, no, end = Slot(self, node, "the value"), out.label(), out.label(), out.label()
        out.fork(truth, yes, no)
        for label, arm in ((yes, node.body), (no, node.orelse)):
            out.enter(label)
            slot.store(self.value(arm))
            out.jump(end)
        out.enter(end)
        return slot.load()

    def _call(self, node: ast.Call) -> Value:
        match node:
            case ast.Call(ast.Attribute(ast.Call(name, [number], []), "count"), [ast.Constant("1")], []) if (
                self.fixed(name) is bin
            ):
                return self.call(int.bit_count, self.value(number))
        function, arguments = self._callee(node.func)
        if function in _REFUSED:
            raise Refusal(f"{function.__name__}() {_REFUSED[function]}")
        if function in FOLDS:
            return self.fold(function, node)
        arguments += [self.value(argument) for argument in node.args]
        if any(own.arg is None for own in node.keywords):
            raise Refusal("cannot compile `**`; name each argument")
        named = {str(own.arg): self.value(own.value) for own in node.keywords}
        match [*arguments, *named]:
            case [Value() as value] if function is len:
                return self.length(value)
            case [Value() as value] if function is bool:
                return self.flag(self.truth(value))
            case [Value(Known("inf" | "-inf" | "+inf" as text))] if function is float:
                return known(float(text))
        return self.call(function, *arguments, **named)

    def _callee(self, node: ast.expr) -> tuple[Any, list[Value]]:
        """The function, and the owner if it is a method."""
        if not isinstance(node, ast.Attribute):
            callee = self.value(node)
        elif isinstance((owner := self.lowered(self.value(node.value))).kind, Known):
            callee = self.attribute(owner, node.attr).load()
        elif callable(method := self.member(owner, node.attr)):
            return method, [owner]
        else:
            callee = owner
        function = callee.kind.value if isinstance(callee.kind, Known) else None
        if not callable(function) and not isinstance(function, Hook):
            raise Refusal(f"{ast.unparse(node)} is not a function; remove the brackets after it")
        if isinstance(function, Hook) or self.is_users:
            self._admit(function.function if isinstance(function, Hook) else function)
        return function, []

    def _admit(self, function: Any) -> None:
        if isinstance(function, FunctionType):
            is_open = function.__globals__.get("__name__") in _OPEN and "." not in function.__qualname__
            if not is_open and function.__code__.co_filename != self.unit.filename:
                raise foreign(function)
        elif not isinstance(function, type | BuiltinFunctionType | MethodDescriptorType):
            raise foreign(function)


def foreign(function: Any) -> Refusal:
    hint = "use what the manual lists, or work out a table at the top of the file"
    hint = "remove its decorator" if hasattr(function, "cache_info") else hint
    return Refusal(f"{getattr(function, '__name__', 'this')}() cannot be compiled; {hint}")


def escaped(text: str) -> str:
    """For a fault's message."""
    return text.replace("{", "{{").replace("}", "}}")
