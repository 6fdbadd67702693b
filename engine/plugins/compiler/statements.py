"""Python's statements, and calls."""

import ast
import functools
import inspect
import textwrap
from collections.abc import Sequence
from types import CodeType, FunctionType
from typing import Any

from engine.plugins.compiler import containers, numbers, prelude
from engine.plugins.compiler.constants import lowered
from engine.plugins.compiler.emitter import MOST_SHOWN, Label
from engine.plugins.compiler.expressions import Expressions, unsupported
from engine.plugins.compiler.kinds import BOOL, INT, Known, Refusal, Row, Value, known
from engine.plugins.compiler.scope import Body, Iteration, Slot

_TRUSTED = ("chess", "engine")
"""The packages whose functions are inlined, beside the file's own."""


class Call(Expressions):
    """One inlined call of a function."""

    _loops: tuple[tuple[Label, Label], ...] = ()
    """Where `continue` and `break` go."""
    _result: Slot
    _end: Label
    _consumer: Body | None = None

    def call(self, function: Any, *arguments: Value, **named: Value) -> Value:
        name = getattr(function, "__name__", "this")
        if write := self.unit.setting.primitives.get(function) or numbers.FUNCTIONS.get(function):
            _bound(name, write, [known(self.out), *arguments], named)
            return write(self.out, *(lowered(self.out, argument) for argument in arguments))
        function = prelude.STAND_INS.get(function, function)
        if isinstance(function, type) and hasattr(function, "_fields"):
            return containers.group_of(
                self.out, [*self._arguments(name, function, arguments, named).values()], function
            )
        function = function if isinstance(function, FunctionType) else inspect.unwrap(function)
        if not isinstance(function, FunctionType) or not self._may_inline(function):
            hint = "use what the manual lists, or work out a table at the top of the file"
            raise Refusal(f"{name}() cannot be compiled; {hint}")
        if self.path.count(function.__code__) > (function.__code__.co_filename != self.unit.setting.filename) * 8:
            raise Refusal(f"{name} calls itself, which cannot be compiled; use a loop")
        given, path = self._arguments(name, function, arguments, named), (*self.path, self.site, function.__code__)
        if inspect.isgeneratorfunction(function):
            return known(Iteration(lambda body: Call(self.unit, function, path).run(given, body)))
        return Call(self.unit, function, path).run(given)

    def run(self, arguments: dict[str, Value], consumer: Body | None = None) -> Value:
        """Write the function's body. A generator hands its items to the `consumer`."""
        out, definition = self.out, _definition(self.function.__code__)
        self.names |= arguments
        for name, is_certain in _assigned(definition).items():
            slot = self.declare(name)
            slot.is_certain = is_certain or name in arguments
            if name in arguments:
                slot.store(arguments[name])
        self._result = Slot(self.unit, self.path, f"the result of {definition.name}")
        self._end, self._consumer = out.label(), consumer
        self._block(definition.body)
        if out.live:
            with self.at(definition.body[-1].end_lineno or 0):
                self._leave_with(known(None))
        return self._result.load() if out.enter(self._end) else known(0)

    def _may_inline(self, function: FunctionType) -> bool:
        package = str(function.__module__).partition(".")[0]
        return function.__code__.co_filename == self.unit.setting.filename or package in _TRUSTED

    def _arguments(
        self, name: str, function: Any, arguments: Sequence[Value], named: dict[str, Value]
    ) -> dict[str, Value]:
        given, found = _bound(name, function, arguments, named).arguments, {}
        for key, parameter in inspect.signature(function, follow_wrapped=False).parameters.items():
            if parameter.kind == parameter.VAR_KEYWORD:
                raise Refusal(f"cannot compile the `**{key}` of {name}; name each argument")
            if parameter.kind == parameter.VAR_POSITIONAL:
                found[key] = containers.group_of(self.out, given.get(key, ()))
            else:
                found[key] = given.get(key) or known(parameter.default)
        return found

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self.out.live:
                with self.at(statement.lineno):
                    self.site = statement
                    self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        out = self.out
        match node:
            case ast.Expr(ast.Yield(ast.expr() as item)) if self._consumer:
                self._consumer(self.value(item))
            case ast.Expr(ast.YieldFrom(items)) if self._consumer:
                self.each(self.value(items), self._consumer)
            case ast.Expr(value):
                self.value(value)
            case ast.Assign(targets, value):
                found = self.value(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                place = self.place(target)
                if isinstance((before := place.load()).kind, Row):
                    raise Refusal("cannot compile this change to a list; use append")
                place.store(self.binary(type(operator), before, self.value(value)))
            case ast.If(test, body, otherwise):
                yes, no, end = out.label(), out.label(), out.label()
                out.fork(self.condition(test), yes, no)
                for label, block in ((yes, body), (no, otherwise)):
                    out.enter(label)
                    self._block(block)
                    out.jump(end)
                out.enter(end)
            case ast.While():
                self._while(node)
            case ast.For():
                self._for(node)
            case ast.Continue() | ast.Break():
                out.jump(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Return(result):
                self._leave_with(self.value(result) if result else known(None))
            case ast.Raise(ast.Call(kind, [text, *_])):
                self._raise(ast.unparse(kind), text)
            case ast.Raise(ast.Call(kind) | (ast.expr() as kind)):
                self._raise(ast.unparse(kind), None)
            case ast.Assert(test, message):
                failed, end = out.label(), out.label()
                out.fork(self.condition(test), end, failed)
                if out.enter(failed):
                    self._raise("AssertionError", message)
                out.enter(end)
            case ast.Pass() | ast.AnnAssign():
                pass
            case _:
                raise unsupported(node)

    def _leave_with(self, value: Value) -> None:
        check = self.unit.setting.results.get(self.function)
        self._result.store(check(self.out, value) if check else value)
        self.out.jump(self._end)

    def _while(self, node: ast.While) -> None:
        out = self.out
        start, inside, done, end = (out.label() for _ in range(4))
        out.enter(start)
        out.fork(self.condition(node.test), inside, done)
        if out.enter(inside):
            if self.path:  # The entry point's own loop is ours, and ends.
                out.count_round()
            self._round(node.body, start, end)
        out.enter(done)
        self._block(node.orelse)
        out.enter(end)

    def _for(self, node: ast.For) -> None:
        out, end = self.out, self.out.label()

        def take(item: Value) -> None:
            onward = out.label()
            with self.at(node.lineno):
                self.assign(node.target, item)
            self._round(node.body, onward, end)
            out.enter(onward)

        self.each(self.value(node.iter), take)
        self._block(node.orelse)
        out.enter(end)

    def _round(self, body: Sequence[ast.stmt], onward: Label, end: Label) -> None:
        self._loops = (*self._loops, (onward, end))
        self._block(body)
        self._loops = self._loops[:-1]
        self.out.jump(onward)

    def _raise(self, kind: str, text: ast.expr | None) -> None:
        """The message shows the integers that it names."""
        words, shown = [kind, ": " if text else ""], list[Any]()
        for part in text.values if isinstance(text, ast.JoinedStr) else filter(None, [text]):
            value = self.value(part.value if isinstance(part, ast.FormattedValue) else part)
            if isinstance(value.kind, Known):
                words.append(str(value.kind.value).replace("{", "{{").replace("}", "}}"))
            elif value.kind in (INT, BOOL) and len(shown) < MOST_SHOWN:
                words.append("{}")
                shown.append(numbers.as_integer(self.out, value))
            else:
                words.append("...")
        self.out.fail("".join(words), shown)


def _bound(name: str, function: Any, arguments: Sequence[Value], named: dict[str, Value]) -> inspect.BoundArguments:
    try:
        return inspect.signature(function, follow_wrapped=False).bind(*arguments, **named)
    except TypeError as error:
        raise Refusal(f"this call of {name} cannot be compiled: {error}") from None


def _definition(code: CodeType) -> ast.FunctionDef:
    if code.co_name == "<lambda>":
        raise Refusal("cannot compile a lambda; write it with `def`")
    lines, first = inspect.getsourcelines(code)
    return _parsed("".join(lines), first)


@functools.cache
def _parsed(source: str, first_line: int) -> ast.FunctionDef:
    """Cached, so that a node is the same key whenever its function is written."""
    definition = ast.parse(textwrap.dedent(source)).body[0]
    if not isinstance(definition, ast.FunctionDef):
        raise unsupported(definition)
    return ast.increment_lineno(definition, first_line - 1)


def _assigned(definition: ast.FunctionDef) -> dict[str, bool]:
    """Its local variables, without those of its comprehensions, and whether each is first set outside any branch."""
    nodes = list(ast.walk(definition))
    inner = {own for node in nodes if isinstance(node, ast.comprehension) for own in ast.walk(node.target)}
    stored = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    found = dict.fromkeys((node.id for node in stored if node not in inner), False)
    mentioned: set[str] = set()
    for statement in definition.body:
        if isinstance(statement, ast.Assign):
            mentioned |= _names_in(statement.value)
            found |= dict.fromkeys(_names_in(statement.targets[0]) - mentioned & found.keys(), True)
        mentioned |= _names_in(statement)
    return found


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
