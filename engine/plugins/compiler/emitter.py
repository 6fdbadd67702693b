"""The LLVM function being written: its blocks, and its calls back to Python."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir

from engine.plugins.compiler.kinds import ADDRESS, FLAG, WIDE, WIDE_CELL, WORD

MOST_SHOWN = 4
_ROUNDS_A_POLL = 1 << 20
RUNTIME = np.dtype([("shown", WIDE_CELL, MOST_SHOWN), ("listener", "u8"), ("rounds", "i8"), ("heard", "i8")])
"""A function's first argument points at this. `listener` is the `id` of a Python function of a message's number and a
line. It raises for a fault, and may for a loop, which is message 0. `heard` is 0 when the engine makes a call.
"""


@dataclass
class Label:
    block: Any
    assigned: frozenset[object] | None = None
    """The variables that are set on every path to here; `None` while no path leads here."""


class Emitter:
    def __init__(self, function: Any, messages: list[str], failure: Any) -> None:
        """A message has `{}` for each number in `shown`. After a fault, the function returns `failure`."""
        self.module, self.runtime = function.module, function.args[0]
        self._messages, self._failure = messages, failure
        self._entry = ir.IRBuilder(function.append_basic_block())
        self.builder = ir.IRBuilder(function.append_basic_block())
        self._entry.position_before(self._entry.branch(self.builder.block))
        self.assigned: frozenset[object] | None = frozenset()
        """As for a label, here."""
        self.line = WORD(0)
        """The line of the user's file that the code belongs to."""

    @property
    def live(self) -> bool:
        return self.assigned is not None

    def variable(self, kind: Any, code: Any = None) -> Any:
        address = self._entry.alloca(kind)
        if code is not None:
            self.builder.store(code, address)
        return address

    def label(self) -> Label:
        return Label(self.builder.append_basic_block())

    def jump(self, label: Label) -> None:
        if self.live:
            self.builder.branch(label.block)
            self._arrive(label)

    def fork(self, condition: Any, yes: Label, no: Label) -> None:
        """A condition that is known, as a Python `bool`, leaves the other side unreached and so uncompiled."""
        if isinstance(condition, bool):
            self.jump(yes if condition else no)
        elif self.live:
            self.builder.cbranch(condition, yes.block, no.block)
            self._arrive(yes, no)

    def go_on_if(self, condition: Any, otherwise: Label) -> bool:
        onward = self.label()
        self.fork(condition, onward, otherwise)
        return self.enter(onward)

    def enter(self, label: Label) -> bool:
        """Go on at the label, falling through to it. Returns whether anything leads there."""
        self.jump(label)
        self.builder.position_at_end(label.block)
        self.assigned = label.assigned
        return self.live

    def leave(self, result: Any) -> None:
        if self.live:
            self.builder.ret(result)
            self.assigned = None

    def finish(self) -> None:
        for block in self.builder.function.blocks:
            if not block.is_terminated:
                ir.IRBuilder(block).unreachable()

    @contextlib.contextmanager
    def unless(self, usual: Any) -> Iterator[None]:
        inside, after = self.label(), self.label()
        self.builder.cbranch(usual, after.block, inside.block).set_weights([2000, 1])
        self._arrive(inside, after)
        self.enter(inside)
        yield
        self.enter(after)

    def require(self, condition: Any, message: str, *shown: Any) -> None:
        with self.unless(condition):
            self.fail(message, shown)

    def fail(self, message: str, shown: Sequence[Any] = ()) -> None:
        for at, number in enumerate(shown):
            self.builder.store(number, self.field("shown", WIDE, at * WIDE_CELL.itemsize), align=8)
        self._messages.append(message)
        self._tell(len(self._messages) - 1)
        self.leave(self._failure)

    def give_up_unless(self, succeeded: Any) -> None:
        with self.unless(succeeded):
            self.leave(self._failure)

    def count_round(self) -> None:
        """In code that may never end: now and then, let Python see Ctrl-C and the clock."""
        builder, rounds = self.builder, self.field("rounds", WORD)
        count = builder.add(builder.load(rounds), WORD(1))
        builder.store(count, rounds)
        with self.unless(builder.icmp_unsigned("!=", builder.urem(count, WORD(_ROUNDS_A_POLL)), WORD(0))):
            self.give_up_unless(self._tell(0))
            builder.store(WORD(1), self.field("heard", WORD))

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        """One of LLVM's, the C library's or Python's functions."""
        if name not in self.module.globals:
            function = ir.Function(self.module, ir.FunctionType(result, [own.type for own in arguments]), name)
            function.attributes.add("nobuiltin")  # Or LLVM would swap `pow` for functions that round differently.
        return self.builder.call(self.module.globals[name], arguments)

    def pointer(self, address: Any, offset: Any, kind: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(address, [offset]), kind.as_pointer())

    def field(self, name: str, kind: Any, offset: int = 0) -> Any:
        assert RUNTIME.fields
        return self.pointer(self.runtime, WORD(RUNTIME.fields[name][1] + offset), kind)

    def _arrive(self, *labels: Label) -> None:
        assert self.assigned is not None
        for label in labels:
            label.assigned = self.assigned if label.assigned is None else label.assigned & self.assigned
        self.assigned = None

    def _tell(self, message: int) -> Any:
        """Call the listener. Gives whether it returned without an exception."""
        tell = self.module.globals.get("tell") or _define_tell(self.module)
        return self.builder.call(tell, [self.runtime, WORD(message), self.line])


def _define_tell(module: Any) -> Any:
    function = ir.Function(module, ir.FunctionType(FLAG, [ADDRESS, WORD, WORD]), "tell")
    function.linkage = "internal"
    function.attributes.add("noinline")
    out, void = Emitter(function, [], None), ir.VoidType()
    gil = out.call("PyGILState_Ensure", ir.IntType(32))
    numbers = [out.call("PyLong_FromLongLong", ADDRESS, number) for number in function.args[1:]]
    call = ir.Function(module, ir.FunctionType(ADDRESS, [ADDRESS], var_arg=True), "PyObject_CallFunctionObjArgs")
    answer = out.builder.call(call, [out.builder.load(out.field("listener", ADDRESS)), *numbers, ADDRESS(None)])
    for reference in (*numbers, answer):
        out.call("Py_DecRef", void, reference)
    out.call("PyGILState_Release", void, gil)
    out.leave(out.builder.icmp_unsigned("!=", answer, ADDRESS(None)))
    return function
