"""Python's statements, and calls. A function is written once for each set of kinds that it is given."""

import ast
import functools
import inspect
import textwrap
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType
from typing import Any, NamedTuple, cast

from llvmlite import ir

from engine.plugins.compiler import containers, numbers, prelude
from engine.plugins.compiler.constants import is_named_tuple
from engine.plugins.compiler.emitter import MOST_SHOWN, Emitter, Label
from engine.plugins.compiler.expressions import Expressions, escaped, foreign, unsupported
from engine.plugins.compiler.kinds import ADDRESS, FLAG, INT, WORD, Kind, Known, Refusal, Value, known
from engine.plugins.compiler.loops import is_stored
from engine.plugins.compiler.scope import Hook, Slot, Widened

_STATEMENTS = (
    *(ast.Expr, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.If, ast.While, ast.For),
    *(ast.Continue, ast.Break, ast.Return, ast.Raise, ast.Assert, ast.Pass),
)
_UNKNOWN = ast.parse("0 < 1", mode="eval").body
"""A condition for which both sides are written."""
_MOST_INLINED = 3000
"""Instructions. LLVM decides about a larger helper, so that the code cannot grow with the number of paths of calls."""


class _Written(NamedTuple):
    function: Any
    """Of the runtime, the caller's line, an address for the result, and the arguments. It gives false after a fault."""
    result: Kind
    size: int
    """What it adds to a caller."""


class Function(Expressions):
    size = 0
    """Of the calls that it inlines."""
    _loops: tuple[tuple[Label, Label], ...] = ()
    """Where `continue` and `break` go."""
    _leave_with: Callable[[Value], None]

    def call(self, function: Any, /, *arguments: Value, **named: Value) -> Value:
        out, key = self.out, function
        function, check = (function.function, function.check) if isinstance(function, Hook) else (function, None)
        name, arguments = getattr(function, "__name__", "this"), tuple(map(self.lowered, arguments))
        if write := self.unit.primitives.get(function) or numbers.FUNCTIONS.get(function):
            _bound(name, write, [known(out), *arguments], named)
            return write(out, *arguments)
        if isinstance(function, type) and is_named_tuple(function):
            return containers.group_of(out, [*self._arguments(name, function, arguments, named).values()], function)
        function = prelude.STAND_INS.get(function, function)
        function = function if isinstance(function, FunctionType) else getattr(function, "py_func", function)
        if not isinstance(function, FunctionType):
            raise foreign(function)
        given = self._arguments(name, function, arguments, named)
        key = key, *(own.kind for own in given.values())
        if key not in self.unit.functions:
            self.unit.functions[key] = self._write(function, check, given)
        written: _Written = self.unit.functions[key]
        self.size += written.size
        if not written.size:  # Calls of calls can take as long as a loop.
            self.count_round()
        result = out.variable(written.result.type)
        codes = [out.runtime, out.line, out.builder.bitcast(result, ADDRESS), *(own.code for own in given.values())]
        out.give_up_unless(out.builder.call(written.function, codes))
        return Value(written.result, out.builder.load(result))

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
                found[key] = self.lowered(given.get(key) or known(parameter.default))
        return found

    def _write(self, function: FunctionType, check: Any, given: dict[str, Value]) -> _Written:
        unit, kinds = self.unit, dict[object, Kind]()
        if function in unit.callers:
            raise Refusal(f"{function.__name__} calls itself, which cannot be compiled; use a loop")
        unit.callers.append(function)
        line, signature = unit.line, [ADDRESS, WORD, ADDRESS, *(own.kind.type for own in given.values())]
        while True:
            code = ir.Function(unit.module, ir.FunctionType(FLAG, signature), f"f{len(unit.module.globals)}")
            scope = Function(unit, Emitter(code, unit.messages, FLAG(0)), function, kinds)
            scope.out.line = code.args[1]
            scope.names = {name: Value(given[name].kind, own) for name, own in zip(given, code.args[3:], strict=True)}
            try:
                result = scope._body(check, code.args[2])
                break
            except Widened:
                code.blocks.clear()
                unit.line = line
        unit.callers.pop()
        size, code.linkage = scope.size + sum(len(block.instructions) for block in code.blocks), "internal"
        if scope.is_users and size > _MOST_INLINED:
            return _Written(code, result, 0)
        code.attributes.add("alwaysinline")
        return _Written(code, result, size)

    def _body(self, check: Any, address: Any) -> Kind:
        out, code = self.out, self.function.__code__
        definition = _definition(code, self.unit.source if self.is_users else None)
        nodes = [node for statement in definition.body for node in ast.walk(statement)]
        for node in nodes:  # Even where it is never reached, such a node changes what the function means.
            if isinstance(node, ast.stmt | ast.Yield | ast.YieldFrom) and not isinstance(node, _STATEMENTS):
                with self.at(node.lineno):
                    self.unit.refuse(str(unsupported(node)))
                self.spoilt.add(node)
        if self.spoilt:
            raise Refusal
        inner = {own for node in nodes if isinstance(node, ast.comprehension) for own in ast.walk(node.target)}
        result, end, arguments = Slot(self, None, f"the result of {code.co_name}"), out.label(), dict(self.names)
        for name in dict.fromkeys(node.id for node in nodes if is_stored(node) and node not in inner):
            slot = self.names[name] = Slot(self, name, f"'{name}'")
            if isinstance(first := arguments.get(name), Value):
                slot.store(first)

        def leave_with(value: Value) -> None:
            result.store(check(out, self.lowered(value)) if check else value)
            out.jump(end)

        self._leave_with = leave_with
        self._block(definition.body)
        if out.live:
            with self.at(definition.body[-1].end_lineno or 0):
                leave_with(known(None))
        if out.enter(end):
            found = result.load()
            out.builder.store(found.code, out.builder.bitcast(address, found.kind.type.as_pointer()))
            out.leave(FLAG(1))
        elif None in self.spoilt:
            raise Refusal
        out.finish()
        return self.kinds.get(None, INT)

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self.out.live:
                with self.at(statement.lineno):
                    self._statement_or_refusal(statement)

    def _statement_or_refusal(self, node: ast.stmt) -> None:
        """After a refusal the code is never run. The rest is written only to find the other mistakes."""
        out, before = self.out, (self.out.assigned, self.names, [*self.unit.callers])
        try:
            self._statement(node)
        except Refusal as refusal:
            if not self.is_users:
                raise
            self.unit.refuse(str(refusal))
            out.assigned, self.names, self.unit.callers = before
            out.builder.position_at_end(out.label().block)
            self.spoilt |= {own.id for own in ast.walk(node) if is_stored(own)}
            match node:
                case ast.If(_, body, otherwise):
                    self._statement(ast.If(_UNKNOWN, body, otherwise))
                case ast.While(body=body, orelse=otherwise) | ast.For(body=body, orelse=otherwise):
                    self._statement(ast.While(_UNKNOWN, body, otherwise))
                case ast.Return() | ast.Raise():
                    out.assigned = None
                    if isinstance(getattr(node, "value", None), ast.Tuple):  # Else it is taken for an integer.
                        self.spoilt.add(None)

    def _statement(self, node: ast.stmt) -> None:
        out = self.out
        match node:
            case ast.Expr(value):
                self.value(value)
            case ast.Assign(targets, value):
                found = self.value(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AnnAssign(target) if not isinstance(target, ast.Name):
                raise unsupported(node)
            case ast.AugAssign(target, operator, value):
                place = self.place(target)
                place.store(self.binary(type(operator), place.load(), self.value(value)))
            case ast.If(test, body, otherwise):
                no, end = out.label(), out.label()
                out.go_on_if(self.condition(test), no)
                self._block(body)
                out.jump(end)
                out.enter(no)
                self._block(otherwise)
                out.enter(end)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Continue() | ast.Break():
                out.jump(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Return(result):
                self._leave_with(self.value(result) if result else known(None))
            case ast.Raise(ast.Call(kind, [text, *_])):
                self._raise(ast.unparse(kind), text)
            case ast.Raise(ast.Call(kind) | kind):
                self._raise(ast.unparse(kind) if kind else "RuntimeError", None)
            case ast.Assert(test, message) if __debug__:
                end = out.label()
                if out.go_on_if(self.negated(self.condition(test)), end):
                    self._raise("AssertionError", message)
                out.enter(end)

    def _loop(self, node: ast.While | ast.For) -> None:
        out = self.out
        start, done, end = out.label(), out.label(), out.label()
        if isinstance(node, ast.For):
            cursor = self.cursor(node.iter)
            out.enter(start)
            self.assign(node.target, cursor(done))
        elif out.enter(start) and out.go_on_if(self.condition(node.test), done):
            self.count_round()
        self._loops = (*self._loops, (start, end))
        self._block(node.body)
        self._loops = self._loops[:-1]
        out.jump(start)
        out.enter(done)
        self._block(node.orelse)
        out.enter(end)

    def _raise(self, kind: str, text: ast.expr | None) -> None:
        """The message shows the integers that it names."""
        words, shown = [escaped(kind), ": " if text else ""], list[Any]()
        for part in text.values if isinstance(text, ast.JoinedStr) else filter(None, [text]):
            value = self.value(part.value if isinstance(part, ast.FormattedValue) else part)
            if isinstance(value.kind, Known):
                words.append(escaped(str(value.kind.value)))
            elif value.kind == INT and len(shown) < MOST_SHOWN:
                words.append("{}")
                shown.append(value.code)
            else:
                words.append("...")
        self.out.fail("".join(words), shown)


def _bound(name: str, function: Any, arguments: Sequence[Value], named: dict[str, Value]) -> inspect.BoundArguments:
    try:
        return inspect.signature(function, follow_wrapped=False).bind(*arguments, **named)
    except TypeError as error:
        raise Refusal(f"this call of {name} cannot be compiled: {error}") from None


def _definition(code: CodeType, source: str | None) -> ast.FunctionDef:
    """One of the user's comes from the `source` that was run, with the lines that Python itself counts."""
    if source is None:
        return _library_definition(code)
    found = _definitions(source).get((code.co_firstlineno, code.co_name))
    if not found:
        raise Refusal(f"cannot compile {code.co_name}; write it with a plain `def`, outside any class")
    return found


@functools.cache
def _library_definition(code: CodeType) -> ast.FunctionDef:
    return cast(ast.FunctionDef, ast.parse(textwrap.dedent(inspect.getsource(code))).body[0])


@functools.lru_cache(maxsize=4)
def _definitions(source: str) -> dict[tuple[int, str], ast.FunctionDef]:
    """Cached, so that a node is the same key whenever its function is written."""
    nodes = list(ast.walk(ast.parse(source)))
    methods = {own for node in nodes if isinstance(node, ast.ClassDef) for own in ast.walk(node)}
    plain = [node for node in nodes if isinstance(node, ast.FunctionDef) and node not in methods]
    return {((node.decorator_list[0] if node.decorator_list else node).lineno, node.name): node for node in plain}
