"""The variables of one function."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from llvmlite import ir

from engine import values
from engine.plugins.compiler.constants import constant
from engine.plugins.compiler.containers import converted
from engine.plugins.compiler.emitter import Emitter
from engine.plugins.compiler.kinds import WORD, Kind, Known, Refusal, Value, joined, known
from engine.plugins.tables import without_numpy


class Widened(Exception):
    """A variable has to hold more than was thought, so its function is written again."""


@dataclass(frozen=True, eq=False)
class Hook:
    """A function whose every result passes through a check."""

    function: Any
    check: Callable[[Emitter, Value], Value]


@dataclass
class Unit:
    """What all the functions of one plug-in share."""

    filename: str
    source: str
    """Of the user's functions."""
    primitives: Mapping[Any, Callable[..., Value]]
    """Functions that write their own code, from the emitter and the arguments."""
    missing: Mapping[str, str]
    """Hints, by the name that is not defined."""
    module: Any = field(default_factory=ir.Module)
    messages: list[str] = field(default_factory=lambda: [""])
    constants: dict[Known, Value] = field(default_factory=dict)
    functions: dict[object, Any] = field(default_factory=dict)
    """Those that are written, by the function and the kinds of its arguments."""
    callers: list[object] = field(default_factory=list)
    """Those being written."""
    line: int = 0
    refusals: dict[int, str] = field(default_factory=dict)
    """The first of each line."""

    def refuse(self, cause: str) -> None:
        if cause:
            self.refusals.setdefault(self.line, cause)


class Slot:
    """A variable, or the value on which several paths meet. It has one kind throughout."""

    def __init__(self, scope: "Scope", key: object, title: str) -> None:
        self._scope, self._key, self._title, self._address = scope, key, title, None

    def store(self, value: Value) -> None:
        out, kinds, value = self._scope.out, self._scope.kinds, self._scope.lowered(value)
        if isinstance(value.kind, Known) and value.kind.value is not None:
            raise Refusal(f"{self._title} cannot be {value.kind.noun}; use that by its own name")
        before = kinds.setdefault(self._key, value.kind)
        kind = joined(before, value.kind)
        if kind is None:
            hint = "use a number for None, like 0 or -1" if Known(None) in (before, value.kind) else "keep to one kind"
            raise Refusal(f"{self._title} is {value.kind.noun} here, and {before.noun} elsewhere; {hint}")
        if kind != before:
            kinds[self._key] = kind
            raise Widened
        self._address = self._address or out.variable(kind.type)
        out.builder.store(converted(out, value, kind).code, self._address)
        out.assigned = (out.assigned or frozenset()) | {self}

    def load(self) -> Value:
        if self not in (self._scope.out.assigned or ()):
            hint = "set it first, on every path; what must last between calls goes in node.memory"
            raise Refusal("" if self._key in self._scope.spoilt else f"{self._title} may have no value here; {hint}")
        return Value(self._scope.kinds[self._key], self._scope.out.builder.load(self._address))


class Scope:
    def __init__(self, unit: Unit, out: Emitter, function: Any, kinds: dict[object, Kind]) -> None:
        """`kinds` is what each variable was found to hold. It outlasts a `Widened`."""
        self.unit, self.out, self.function, self.kinds = unit, out, function, kinds
        self.is_users = function.__code__.co_filename == unit.filename
        self.names: dict[str, Value | Slot] = {}
        self.spoilt: set[object] = set()
        """The variables that a refused statement would have set."""

    def find(self, name: str) -> Value | Slot:
        if name in self.names:
            return self.names[name]
        outside = self.function.__builtins__ | self.function.__globals__
        for own, cell in zip(self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True):
            outside.pop(own, None)
            with contextlib.suppress(ValueError):  # The cell is empty.
                outside[own] = cell.cell_contents
        if name in outside:
            return known(outside[name])
        hint = self.unit.missing.get(name) or values.nearest(name, [*self.names, *outside])
        raise Refusal(f"'{name}' is not defined" + f"; {hint}" * bool(hint))

    def lowered(self, value: Value) -> Value:
        """A known number or table as one that running code can hold. Anything else stays as it is."""
        if not isinstance(value.kind, Known):
            return value
        own = value.kind.value
        if isinstance(own, np.ndarray | np.generic) and not self.is_users:  # The engine's own tables.
            own = without_numpy(own)
        if value.kind not in self.unit.constants:
            self.unit.constants[value.kind] = constant(self.unit.module, own)
        return self.unit.constants[value.kind]

    @contextlib.contextmanager
    def at(self, line: int) -> Iterator[None]:
        """A refusal leaves the line as it is, for the message."""
        before = self.unit.line, self.out.line
        if self.is_users:
            self.unit.line, self.out.line = line, WORD(line)
        yield
        self.unit.line, self.out.line = before
