"""The variables of one inlined call."""

import builtins
import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine import values
from engine.plugins.compiler.containers import converted, held
from engine.plugins.compiler.emitter import Emitter
from engine.plugins.compiler.kinds import FLAG, Kind, Known, Refusal, Value, joined, known

Body = Callable[[Value], None]
"""Writes a loop's body, for one item."""


@dataclass(frozen=True)
class Iteration:
    """A generator. Its code is written around the loop that takes its items."""

    write: Callable[[Body], object]
    noun = "a generator"


@dataclass(frozen=True)
class Method:
    function: Any
    owner: Value
    noun = "a method that is not called; add its brackets"


class Widened(Exception):
    """A variable has to hold more than was thought, so the function is written again."""


class Setting(NamedTuple):
    """What the compiler is told beside the code."""

    filename: str
    """Of the user's functions."""
    primitives: Mapping[Any, Callable[..., Value]]
    """Functions that write their own code, from the emitter and the arguments."""
    results: Mapping[Any, Callable[[Emitter, Value], Value]]
    """By function: a check of each value that it returns."""
    missing: Mapping[str, str]
    """Hints, by the name that is not defined."""


class Unit(NamedTuple):
    """What all the calls inside one LLVM function share."""

    out: Emitter
    setting: Setting
    kinds: dict[object, Kind]
    """What each variable was found to hold. It outlasts a `Widened`."""


class Slot:
    """A variable, or the value on which several paths meet. It has one kind throughout."""

    def __init__(self, unit: Unit, key: object, title: str) -> None:
        self._unit, self._key, self._title = unit, key, title
        self._address, self._is_set = None, unit.out.variable(FLAG, 0)
        self.is_certain = True
        """Whether every path that reads it is known to have set it."""

    def store(self, value: Value) -> None:
        out, kinds = self._unit.out, self._unit.kinds
        value = held(out, value)
        if isinstance(value.kind, Known) and isinstance(value.kind.value, Iteration | Method):
            raise Refusal(f"{self._title} cannot be {value.kind.noun}; use it where it is made")
        before = kinds.setdefault(self._key, value.kind)
        kind = joined(before, value.kind)
        if kind is None:
            hint = "use a number for None, like 0 or -1" if Known(None) in (before, value.kind) else "keep to one kind"
            raise Refusal(f"{self._title} is {value.kind.noun} here, and {before.noun} elsewhere; {hint}")
        if kind != before:
            for later in list(itertools.dropwhile(lambda key: key != self._key, kinds)):
                del kinds[later]  # They may have followed from the narrower kind.
            kinds[self._key] = kind
            raise Widened
        self._address = self._address or out.variable(kind.type)
        out.builder.store(converted(out, value, kind).code, self._address)
        if not self.is_certain:
            out.builder.store(FLAG(1), self._is_set)

    def load(self) -> Value:
        out = self._unit.out
        if self._address is None:
            hint = "set it first in this function; what must last between calls goes in node.memory or node.counters"
            raise Refusal(f"{self._title} is used above the line that gives it a value; {hint}")
        if not self.is_certain:
            out.require(out.builder.load(self._is_set), f"UnboundLocalError: {self._title} has no value on this path")
        return Value(self._unit.kinds[self._key], out.builder.load(self._address))


class Scope:
    def __init__(self, unit: Unit, function: Any, path: tuple[object, ...], outer: "Scope | None" = None) -> None:
        """`path` is the calls that led here. A comprehension has the `outer` scope that it stands in."""
        self.unit, self.out, self.function, self.path, self._outer = unit, unit.out, function, path, outer
        self.is_users = function.__code__.co_filename == unit.setting.filename
        self.names: dict[str, Value | Slot] = {}

    def declare(self, name: str) -> Slot:
        slot = self.names[name] = Slot(self.unit, (self.path, name), f"'{name}'")
        return slot

    def find(self, name: str) -> Value | Slot:
        if name in self.names:
            return self.names[name]
        if self._outer:
            return self._outer.find(name)
        cells = zip(self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True)
        outside = vars(builtins) | self.function.__globals__ | {own: cell.cell_contents for own, cell in cells}
        if name in outside:
            return known(outside[name])
        hint = self.unit.setting.missing.get(name) or values.nearest(name, [*self.names, *outside])
        raise Refusal(f"'{name}' is not defined" + f"; {hint}" * bool(hint))

    @contextlib.contextmanager
    def at(self, line: int) -> Iterator[None]:
        """A refusal leaves the line as it is, for the message."""
        before = self.out.line
        self.out.line = line if self.is_users else before
        yield
        self.out.line = before
