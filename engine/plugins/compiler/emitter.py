"""The LLVM function being written: its blocks, its scratch memory, and its calls back to Python."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from engine.constants import FAILED
from engine.plugins.compiler.kinds import ADDRESS, FLAG, WIDE, WIDE_CELL, WORD

MOST_SHOWN = 4
_ROUNDS_A_POLL = 1 << 20
_ARENA_BYTES = 1 << 22
RUNTIME = np.dtype(
    [("shown", WIDE_CELL, MOST_SHOWN), ("listener", np.uint64), ("rounds", np.int64), ("arena", np.uint8, _ARENA_BYTES)]
)
"""A function's first argument points at this. `listener` is the `id` of a Python function of a site's number and of
whether this call has been heard from before. It raises for a fault, and may for a loop. Lists lie in the `arena`.
"""


class Site(NamedTuple):
    line: int
    message: str | None
    """A fault's, with `{}` for each number in `shown`. `None` for a loop."""


@dataclass
class Label:
    block: Any
    reached: bool = False


class Emitter:
    def __init__(self, function: Any, sites: list[Site]) -> None:
        self.module, self._sites = function.module, sites
        self._runtime = function.args[0]
        self._entry = ir.IRBuilder(function.append_basic_block())
        self.builder = ir.IRBuilder(function.append_basic_block())
        self._entry.position_before(self._entry.branch(self.builder.block))
        self.live = True
        """Whether the code being written can be reached."""
        self.line = 0
        """The line of the user's file that it belongs to."""
        self.tables: dict[int, tuple[object, Any]] = {}
        """By `id`: each table that is written into the module, and its value there."""
        self._heard, self._arena_used = self.variable(WORD, 0), self.variable(WORD, 0)

    def variable(self, kind: Any, initial: int | None = None) -> Any:
        address = self._entry.alloca(kind)
        if initial is not None:
            self._entry.store(kind(initial), address)
        return address

    def label(self) -> Label:
        return Label(self.builder.append_basic_block())

    def jump(self, label: Label) -> None:
        if self.live:
            self.builder.branch(label.block)
            label.reached, self.live = True, False

    def fork(self, condition: Any, yes: Label, no: Label) -> None:
        """A condition that is known, as a Python `bool`, leaves the other side unreached and so uncompiled."""
        if isinstance(condition, bool):
            self.jump(yes if condition else no)
        elif self.live:
            self.builder.cbranch(condition, yes.block, no.block)
            yes.reached, no.reached, self.live = True, True, False

    def enter(self, label: Label) -> bool:
        """Go on at the label, falling through to it. Returns whether anything leads there."""
        self.jump(label)
        self.builder.position_at_end(label.block)
        self.live = label.reached
        return self.live

    def finish(self, result: Any) -> None:
        if self.live:
            self.builder.ret(result)
        for block in self.builder.function.blocks:
            if not block.is_terminated:
                ir.IRBuilder(block).unreachable()

    @contextlib.contextmanager
    def seldom(self, condition: Any) -> Iterator[None]:
        inside, after = self.label(), self.label()
        self.fork(self.call("llvm.expect.i1", FLAG, condition, FLAG(0)), inside, after)
        self.enter(inside)
        yield
        self.enter(after)

    def require(self, condition: Any, message: str, *shown: Any) -> None:
        with self.seldom(self.builder.not_(condition)):
            self.fail(message, shown)

    def fail(self, message: str, shown: Sequence[Any] = ()) -> None:
        for at, number in enumerate(shown):
            self.builder.store(number, self._field("shown", WIDE, at * WIDE_CELL.itemsize), align=8)
        self._tell(message)
        self._give_up()

    def count_round(self) -> None:
        """In a loop that may never end: now and then, let Python see Ctrl-C and the clock."""
        builder, rounds = self.builder, self._field("rounds", WORD)
        count = builder.add(builder.load(rounds), WORD(1))
        builder.store(count, rounds)
        with self.seldom(builder.icmp_unsigned("==", builder.urem(count, WORD(_ROUNDS_A_POLL)), WORD(0))):
            with self.seldom(builder.not_(self._tell(None))):
                self._give_up()
            builder.store(WORD(1), self._heard)

    def allocate(self, count: Any, kind: Any) -> Any:
        """Room for so many items, which lasts until `free_all`."""
        builder, used = self.builder, self.builder.load(self._arena_used)
        size = builder.ptrtoint(builder.gep(kind.as_pointer()(None), [count]), WORD)
        end = builder.and_(builder.add(builder.add(used, size), WORD(15)), WORD(-16))
        fits = builder.icmp_unsigned("<=", builder.or_(end, count), WORD(_ARENA_BYTES - 1))
        self.require(fits, f"MemoryError: the lists of one call are past the limit of {_ARENA_BYTES >> 20} MB")
        builder.store(end, self._arena_used)
        return builder.gep(self._field("arena", ADDRESS.pointee), [used])

    def free_all(self) -> None:
        self.builder.store(WORD(0), self._arena_used)

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        """One of LLVM's, the C library's or Python's functions."""
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(self.module.globals.get(name) or ir.Function(self.module, kind, name), arguments)

    def pointer(self, address: Any, offset: Any, kind: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(address, [offset]), kind.as_pointer())

    def _field(self, name: str, kind: Any, offset: int = 0) -> Any:
        assert RUNTIME.fields
        return self.pointer(self._runtime, WORD(RUNTIME.fields[name][1] + offset), kind)

    def _give_up(self) -> None:
        if self.live:
            self.builder.ret(WORD(FAILED))
            self.live = False

    def _tell(self, message: str | None) -> Any:
        """Call the listener. Gives whether it returned without an exception."""
        self._sites.append(Site(self.line, message))
        listener, heard = self.builder.load(self._field("listener", ADDRESS)), self.builder.load(self._heard)
        tell = self.module.globals.get("tell") or _define_tell(self.module)
        return self.builder.call(tell, [listener, WORD(len(self._sites) - 1), heard])


def _define_tell(module: Any) -> Any:
    function = ir.Function(module, ir.FunctionType(FLAG, [ADDRESS, WORD, WORD]), "tell")
    function.linkage = "internal"
    function.attributes.add("noinline")
    out, (listener, site, heard), void = Emitter(function, []), function.args, ir.VoidType()
    gil = out.call("PyGILState_Ensure", ir.IntType(32))
    numbers = [out.call("PyLong_FromLongLong", ADDRESS, number) for number in (site, heard)]
    call = ir.Function(module, ir.FunctionType(ADDRESS, [ADDRESS], var_arg=True), "PyObject_CallFunctionObjArgs")
    answer = out.builder.call(call, [listener, *numbers, ADDRESS(None)])
    for reference in (*numbers, answer):
        out.call("Py_DecRef", void, reference)
    out.call("PyGILState_Release", void, gil)
    out.finish(out.builder.icmp_unsigned("!=", answer, ADDRESS(None)))
    return function
