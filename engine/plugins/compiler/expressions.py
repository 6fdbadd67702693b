"""Python's expressions."""

import ast
from abc import ABC
from collections.abc import Callable, Sequence
from typing import Any

from engine.plugins.compiler import containers
from engine.plugins.compiler.constants import lowered
from engine.plugins.compiler.containers import Place
from engine.plugins.compiler.kinds import BOOL, FLOAT, INT, WORD, Kind, Known, Refusal, Row, Value, known
from engine.plugins.compiler.operations import Operations
from engine.plugins.compiler.scope import Body, Iteration, Method, Slot

_HINTS: dict[type[ast.AST], str] = {
    **dict.fromkeys((ast.Lambda, ast.FunctionDef), "a function inside a function; move it to the top of the file"),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "an import inside a function; move it to the top of the file"),
    **dict.fromkeys((ast.Global, ast.Nonlocal), f"`global`: {containers.CONSTANT}"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "a dict that is made while searching; use a list, or node.memory"),
    ast.SetComp: "a set; use a bitboard",
    ast.JoinedStr: "text; only numbers are known while searching",
    ast.Slice: "a slice; take the items one by one",
    ast.Starred: "`*`; name each item",
    ast.Try: "`try`; test for the case with `if`",
    ast.Match: "`match`; use if and elif",
}


def unsupported(node: ast.AST) -> Refusal:
    return Refusal(f"cannot compile {_HINTS.get(type(node), f'this ({type(node).__name__})')}")


class Expressions(Operations, ABC):
    site: object = None
    """The call being written."""

    def value(self, node: ast.expr) -> Value:
        with self.at(node.lineno):
            self.site = node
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
            title = ast.unparse(node.value).replace("{", "{{").replace("}", "}}")
            return self.item(self.value(node.value), self.value(node.slice), title)
        if not isinstance(node, ast.Name):
            raise unsupported(node)
        found = self.find(node.id)
        return Place(found.load, found.store) if isinstance(found, Slot) else Place(lambda: found, _unreachable)

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for inner, part in zip(target.elts, self.unpacked(value, len(target.elts)), strict=True):
                self.assign(inner, part)
        else:
            self.place(target).store(value)

    def _name(self, node: ast.expr) -> Value:
        return self.place(node).load()

    _attribute = _subscript = _name

    def _constant(self, node: ast.Constant) -> Value:
        return known(node.value)

    def _tuple(self, node: ast.Tuple) -> Value:
        return containers.group_of(self.out, [self.value(item) for item in node.elts])

    def _list(self, node: ast.List) -> Value:
        return containers.list_of(self.out, [self.value(item) for item in node.elts])

    def _dict(self, node: ast.Dict) -> Value:
        pairs = [(key and self.value(key).kind, self.value(own).kind) for key, own in zip(node.keys, node.values)]  # noqa: B905
        found = {key.value: own.value for key, own in pairs if isinstance(key, Known) and isinstance(own, Known)}
        if not found or not all(isinstance(kind, Known) for pair in pairs for kind in pair):
            raise unsupported(node)
        return known(found)

    def _namedexpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, self.value(node.value))
        return self.value(node.target)

    def _unaryop(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self.flag(self.negated(self.condition(node.operand)))
        operand = self.value(node.operand)
        if isinstance(node.op, ast.Invert):
            return self.binary(ast.BitXor, operand, known(-1))
        return self.binary(ast.Sub if isinstance(node.op, ast.USub) else ast.Add, known(0), operand)

    def _binop(self, node: ast.BinOp) -> Value:
        if not isinstance(node.op, ast.BitAnd | ast.Mod) or any(
            isinstance(own, ast.Call) for own in ast.walk(node.right)
        ):
            return self.binary(type(node.op), self.value(node.left), self.value(node.right))
        right = self.value(node.right)
        mask = right.kind.value if isinstance(right.kind, Known) and isinstance(right.kind.value, int) else -1
        masked = mask >= 0 if isinstance(node.op, ast.BitAnd) else mask > 0 and mask.bit_count() == 1
        return self.binary(type(node.op), self._wrapping(node.left) if masked else self.value(node.left), right)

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

        def step(kind: ast.cmpop, right: ast.expr) -> Value:
            if isinstance(right, ast.Set | ast.List) and isinstance(kind, ast.In | ast.NotIn):
                right = ast.copy_location(ast.Tuple(right.elts), right)
            operands.append(self.value(right))
            self.site = kind, node
            return self.flag(self.compare(type(kind), *operands[-2:]))

        steps = [lambda pair=pair: step(*pair) for pair in zip(node.ops, node.comparators, strict=True)]
        return self._first_to_decide(node, steps, False)

    def _first_to_decide(self, node: ast.expr, steps: Sequence[Callable[[], Value]], deciding: bool) -> Value:
        """The first value whose truth is `deciding`, or else the last."""
        out, slot, end = self.out, Slot(self.unit, (self.path, node), "the value of `and` or `or`"), self.out.label()
        for step in steps:
            value = step()
            truth = deciding if step is steps[-1] else self.truth(value)
            if truth is deciding:
                if not end.reached:
                    return value
                slot.store(value)
                break
            if not isinstance(truth, bool):
                slot.store(value)
                onward = out.label()
                out.fork(truth, *((end, onward) if deciding else (onward, end)))
                out.enter(onward)
        out.enter(end)
        return slot.load()

    def _ifexp(self, node: ast.IfExp) -> Value:
        out, truth = self.out, self.condition(node.test)
        if isinstance(truth, bool):
            return self.value(node.body if truth else node.orelse)
        slot, yes, no, end = Slot(self.unit, (self.path, node), "the value"), out.label(), out.label(), out.label()
        out.fork(truth, yes, no)
        for label, arm in ((yes, node.body), (no, node.orelse)):
            out.enter(label)
            slot.store(self.value(arm))
            out.jump(end)
        out.enter(end)
        return slot.load()

    def _generatorexp(self, node: ast.GeneratorExp | ast.ListComp) -> Value:
        out, inner = self.out, type(self)(self.unit, self.function, (*self.path, node), self)
        for name in [own for loop in node.generators for own in ast.walk(loop.target) if isinstance(own, ast.Name)]:
            inner.declare(name.id)

        def write(body: Body, level: int = 0) -> None:
            if level == len(node.generators):
                return body(inner.value(node.elt))
            loop = node.generators[level]

            def take(item: Value) -> None:
                inner.assign(loop.target, item)
                skipped = out.label()
                for test in loop.ifs:
                    passed = out.label()
                    out.fork(inner.condition(test), passed, skipped)
                    out.enter(passed)
                write(body, level + 1)
                out.enter(skipped)

            return inner.each((inner if level else self).value(loop.iter), take)

        return known(Iteration(write))

    def _listcomp(self, node: ast.ListComp) -> Value:
        out, item = self.out, Slot(self.unit, (self.path, node, "item"), "an item of the list")
        header = containers.new_list(out, WORD(0), INT).code
        kinds: list[Kind] = [INT]

        def add(value: Value) -> None:
            item.store(value)  # So that all the items have one kind.
            kinds.append(containers.item_kind([item.load()]))
            containers.append(out, Value(Row(kinds[-1], True), header), item.load())

        self.each(self._generatorexp(node), add)
        return Value(Row(kinds[-1], True), header)

    def _call(self, node: ast.Call) -> Value:
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("bin"), [number]), "count"), [ast.Constant("1")]):
                return self.call(int.bit_count, self.value(number))
        callee = self.value(node.func).kind
        if not isinstance(callee, Known) or not (callable(callee.value) or isinstance(callee.value, Method)):
            raise Refusal(f"{ast.unparse(node.func)} is {callee.noun}, not a function; remove the brackets after it")
        function = callee.value
        if function in (print, breakpoint):
            raise Refusal(f"{function.__name__} works only with `backend: reference`; remove it, or use that")
        arguments = [self.value(argument) for argument in node.args]
        named = {own.arg or "**": self.value(own.value) for own in node.keywords}
        if isinstance(function, Method):
            function, arguments = function.function, [function.owner, *arguments]
        self.site = node
        return self._built_in(function, arguments) or self.call(function, *arguments, **named)

    def _built_in(self, function: Any, arguments: list[Value]) -> Value | None:
        match arguments:
            case [value] if function is len:
                return self.length(value)
            case [value] if function is bool:
                return self.flag(self.truth(value))
            case [Value(Known("inf" | "-inf" | "+inf" as text))] if function is float:
                return known(float(text))
            case [Value(Row()) as row, value] if function is list.append:
                containers.append(self.out, row, value)
                return known(None)
            case [value, Value(Known(cls))] if function is isinstance and not self.is_users:
                return known(lowered(self.out, value).kind in {int: (BOOL, INT), float: (FLOAT,)}[cls])
        return None


def _unreachable(_: Value) -> None:
    raise AssertionError("a name that is assigned to has a slot")
