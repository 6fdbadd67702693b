"""What a loop can run over, and the built-ins that run one. They are written in place, and are never values."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeGuard

import chess

from engine.plugins import api
from engine.plugins.compiler import containers, numbers, prelude
from engine.plugins.compiler.containers import group_of, parts_of
from engine.plugins.compiler.emitter import Label
from engine.plugins.compiler.kinds import FLAG, INT, SET, WIDE, WORD, Known, Refusal, Value, known
from engine.plugins.compiler.operations import Operations
from engine.plugins.compiler.scope import Slot

Cursor = Callable[[Label], Value]
"""Writes the code that takes the next item, or goes to the label if there is none."""
Body = Callable[[Value], None]
SOURCES = (range, enumerate, zip, reversed, api.squares, chess.scan_forward, chess.scan_reversed)
FOLDS = (sum, min, max, any, all)


class Loops(Operations, ABC):
    @abstractmethod
    def value(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def condition(self, node: ast.expr) -> Any: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    def fixed(self, node: ast.expr) -> Any:
        """The constant that the node spells, if any. It reads no variable, and so may be looked at out of turn."""
        for own in ast.walk(node):
            if isinstance(own, ast.Name) and own.id in self.names:
                return None
            if isinstance(own, ast.expr) and not isinstance(own, ast.Name | ast.Attribute | ast.Constant):  # noqa: SIM102
                if not isinstance(getattr(own, "op", None), ast.USub | ast.Sub | ast.Pow | ast.LShift):
                    return None
        kind = self.value(node).kind
        return kind.value if isinstance(kind, Known) else None

    def source_of(self, node: ast.expr) -> Any:
        """Which of `SOURCES` the node calls, if any."""
        match node:
            case ast.Call(ast.Attribute(owner, name)) if isinstance(module := self.fixed(owner), ModuleType):
                function = vars(module).get(name)
            case ast.Call(ast.Name() as name):
                function = self.fixed(name)
            case _:
                return None
        return next((own for own in SOURCES if own is function), None)

    def each(self, cursor: Cursor, body: Body) -> None:
        out = self.out
        start, end = out.label(), out.label()
        out.enter(start)
        body(cursor(end))
        out.jump(start)
        out.enter(end)

    def cursor(self, node: ast.expr) -> Cursor:
        out, source = self.out, self.source_of(node)
        match node:
            case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as view), [], []):
                columns = self.columns(self.value(owner))
                if len(columns) != 2:
                    raise Refusal(f"{view}() needs a dict of numbers, and here is {columns[0].kind.noun}")
                keys, values = map(self._items, columns)
                return {"keys": keys, "values": values}.get(view) or self._zipped([keys, values])
            case ast.Call() if source is range:
                return self._counting(*self.bounds(node))
            case ast.Call(_, [inner], []) if source is reversed and self.source_of(inner) is range:
                return self._counting(*parts_of(out, self.call(prelude.reversed_range, *self.bounds(inner))))
            case ast.Call(_, [inner], []) if source is reversed:
                return self._items(self.columns(self.value(inner))[0], backward=True)
            case ast.Call(_, [_, *_] as inners, []) if source is zip:
                return self._zipped([self.cursor(inner) for inner in inners])
            case ast.Call(_, [inner, first], []) | ast.Call(_, [inner], [ast.keyword("start", first)]) if (
                source is enumerate
            ):
                items = self.cursor(inner)
                return self._zipped([self._counting(self.lowered(self.value(first))), items])
            case ast.Call(_, [inner], []) if source is enumerate:
                return self._zipped([self._counting(self.lowered(known(0))), self.cursor(inner)])
            case ast.Call(_, [inner], []) if source is api.squares:
                return self._squares(self.binary(ast.BitAnd, self.value(inner), known(chess.BB_ALL)), True)
            case ast.Call(_, [inner], []) if source in (chess.scan_forward, chess.scan_reversed):
                bitboard = self.call(prelude.checked_bitboard, self.value(inner))
                return self._squares(bitboard, source is chess.scan_forward)
            case ast.Call() if source:
                raise Refusal(f"cannot compile these arguments of {source.__name__}(); give it only what it runs over")
        return self._items(self.columns(self.value(node))[0])

    def bounds(self, node: ast.expr) -> list[Value]:
        """The start, stop and step of a call of `range`."""
        if not isinstance(node, ast.Call) or node.keywords or not 1 <= len(node.args) <= 3:
            raise Refusal("range takes one, two or three integers")
        given = [numbers.as_integer(self.lowered(self.value(own))) for own in node.args]
        start, stop, step = [*[WIDE(0)] * (len(given) == 1), *given, WIDE(1)][:3]
        self.out.require(numbers.is_nonzero(self.out, Value(INT, step)), "ValueError: the step of a range is 0")
        return [Value(INT, own) for own in (start, stop, step)]

    def contains(self, wanted: Value, node: ast.expr) -> Any:
        if self.source_of(node) is range:
            return self.truth(self.call(prelude.in_range, wanted, *self.bounds(node)))
        items = self.cursor(ast.copy_location(ast.Tuple(node.elts), node) if isinstance(node, ast.Set) else node)
        return self._search(lambda body: self.each(items, body), lambda item: self.equal(wanted, item), True)

    def fold(self, function: Any, node: ast.Call) -> Value:
        """A call of one of `FOLDS`."""
        if function in (min, max):
            return self._extreme(function, node)
        if len(node.args) != 1 or node.keywords:
            raise Refusal(f"{function.__name__} takes one argument in compiled code; put the rest outside it")
        out, items = self.out, node.args[0]
        if function is sum:
            total = out.variable(WIDE, WIDE(0))

            def add(item: Value) -> None:
                if self.number(item).kind != INT:
                    raise Refusal(
                        "versions of Python round sum() of fractions differently; add them with `+=` in a loop"
                    )
                out.builder.store(self.binary(ast.Add, Value(INT, out.builder.load(total)), item).code, total)

            self._run(items, add)
            return Value(INT, out.builder.load(total))
        test = self.truth if function is any else lambda item: self.negated(self.truth(item))
        found = self._search(lambda body: self._run(items, body), test, not isinstance(items, ast.ListComp))
        return self.flag(found if function is any else self.negated(found))

    def _search(self, run: Callable[[Body], None], test: Callable[[Value], Any], lazy: bool) -> Any:
        out = self.out
        found, end = out.variable(FLAG, FLAG(0)), out.label()

        def look(item: Value) -> None:
            onward = out.label()
            if out.go_on_if(test(item), onward):
                out.builder.store(FLAG(1), found)
                out.jump(end if lazy else onward)
            out.enter(onward)

        run(look)
        out.enter(end)
        return out.builder.load(found)

    def _extreme(self, function: Any, node: ast.Call) -> Value:
        out, best, default = self.out, Slot(self, node, "the result"), None
        match node:
            case ast.Call(_, [_, _, *_] as given, []):
                first, *rest = [self.number(self.value(own)) for own in given]
                best.store(first)
                for item in rest:
                    self._keep_better(function, best, item, FLAG(0))
                return best.load()
            case ast.Call(_, [_], [ast.keyword("default", given)]) if self.fixed(given) is not None:
                default = self.number(self.value(given))
            case ast.Call(_, [_], []):
                pass
            case _:
                raise Refusal(f"{function.__name__} takes no `key`, and only a constant for `default`; use a loop")
        empty = out.variable(FLAG, FLAG(1))
        best.store(default or known(0))

        def take(item: Value) -> None:
            self._keep_better(function, best, self.number(item), out.builder.load(empty))
            out.builder.store(FLAG(0), empty)

        self._run(node.args[0], take)
        if default is None:
            message = f"ValueError: {function.__name__} of nothing; give it a `default=`"
            out.require(out.builder.not_(out.builder.load(empty)), message)
        return best.load()

    def _keep_better(self, function: Any, best: Slot, item: Value, is_first: Any) -> None:
        out, onward = self.out, self.out.label()
        better = self.compare(ast.Gt if function is max else ast.Lt, item, best.load())
        out.go_on_if(out.builder.or_(is_first, better), onward)
        best.store(item)
        out.enter(onward)

    def _run(self, node: ast.expr, body: Body) -> None:
        """Over the argument of one of `FOLDS`, which may be a comprehension."""
        if not isinstance(node, ast.GeneratorExp | ast.ListComp):
            return self.each(self.cursor(node), body)
        out, outer, first = self.out, self.names, self.cursor(node.generators[0].iter)
        own = [name.id for loop in node.generators for name in ast.walk(loop.target) if is_stored(name)]
        self.names = outer | {name: Slot(self, (node, name), f"'{name}'") for name in own}

        def take(item: Value, level: int = 0) -> None:
            loop, skipped = node.generators[level], out.label()
            self.assign(loop.target, item)
            if all(out.go_on_if(self.condition(test), skipped) for test in loop.ifs):
                if loop is node.generators[-1]:
                    body(self.value(node.elt))
                else:
                    self.each(self.cursor(node.generators[level + 1].iter), lambda inner: take(inner, level + 1))
            out.enter(skipped)

        self.each(first, take)
        self.names = outer
        return None

    def _counting(self, start: Value, stop: Value | None = None, step: Value | None = None) -> Cursor:
        out, builder = self.out, self.out.builder
        state, stride = out.variable(WIDE, numbers.as_integer(start)), step or self.lowered(known(1))

        def take(end: Label) -> Value:
            at = Value(INT, builder.load(state))
            if stop:
                below, above = self.compare(ast.Lt, at, stop), self.compare(ast.Gt, at, stop)
                out.go_on_if(builder.select(self.compare(ast.Gt, stride, known(0)), below, above), end)
                self.count_round()
            builder.store(self.binary(ast.Add, at, stride).code, state)
            return at

        return take

    def _items(self, items: Value, backward: bool = False) -> Cursor:
        if backward and items.kind.noun == SET:
            raise Refusal("a set has no order; make it a list at the top of the file, as with sorted()")
        out, builder = self.out, self.out.builder
        length, state = builder.trunc(containers.length_of(out, items), WORD), out.variable(WORD, WORD(0))

        def take(end: Label) -> Value:
            taken = builder.load(state)
            out.go_on_if(builder.icmp_unsigned("<", taken, length), end)
            if not containers.is_tuple(items):
                self.count_round()
            builder.store(after := builder.add(taken, WORD(1)), state)
            return containers.item_at(out, items, builder.sub(length, after) if backward else taken).load()

        return take

    def _squares(self, bitboard: Value, upward: bool) -> Cursor:
        out, builder = self.out, self.out.builder
        state = out.variable(WORD, builder.trunc(bitboard.code, WORD))

        def take(end: Label) -> Value:
            left = builder.load(state)
            out.go_on_if(builder.icmp_unsigned("!=", left, WORD(0)), end)
            self.count_round()
            square = builder.cttz(left, FLAG(1)) if upward else builder.xor(builder.ctlz(left, FLAG(1)), WORD(63))
            builder.store(builder.xor(left, builder.shl(WORD(1), square)), state)
            return Value(INT, builder.zext(square, WIDE))

        return take

    def _zipped(self, cursors: list[Cursor]) -> Cursor:
        return lambda end: group_of(self.out, [cursor(end) for cursor in cursors])

    def count_round(self) -> None:
        if self.is_users:  # Our own loops end.
            self.out.count_round()


def is_stored(node: ast.AST) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
