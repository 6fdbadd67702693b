"""A plug-in as machine code, which the engine calls by its address."""

import ctypes
import functools
import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from engine.core.jit import intrinsics
from engine.core.jit.cache import CACHE
from engine.core.jit.records import dtype_of
from engine.core.state import Hooks, Node, State
from engine.errors import PluginError
from engine.options.plugin import Overrides
from engine.options.plugin_file import Plugin
from engine.plugins import native_node
from engine.plugins.compiler import numbers
from engine.plugins.compiler.emitter import RUNTIME, Emitter
from engine.plugins.compiler.kinds import FLAG, INT, WIDE, WIDE_CELL, WORD, Kind, Known, Record, Refusal, Value, known
from engine.plugins.compiler.machine import Program
from engine.plugins.compiler.scope import Hook, Unit
from engine.plugins.loading import IMPORTS, counted, run_file, tables_checksum
from engine.plugins.mistakes import refuse_mistakes
from engine.plugins.results import MAY_RETURN_NONE, TOO_LARGE, wrong_result
from engine.plugins.watch import Watch

_COMPILING = threading.Lock()


class NativePlugin:
    """One search's own parameters, counters and memory. The code is shared."""

    def __init__(self, plugin: Plugin, params: Overrides | None, hooks: Hooks, is_due: Callable[[], bool]) -> None:
        """Fills in `hooks`. Raises `PluginError`."""
        with _COMPILING:
            self._plugin, self._code = plugin, _compile(plugin, tables_checksum(plugin, text=True))
        self._own: Any = np.zeros(1, self._code.own)
        self.cells: int = self._own["memory"].size
        for name, value in (dict(plugin.params) | dict(params or ())).items():
            self._own["params"][name] = value
        messages, watch = self._code.program.messages, Watch(plugin, is_due)
        self._listener = functools.partial(_hear, plugin, messages, self._own["runtime"], watch)
        self._own["runtime"]["listener"] = id(self._listener)
        hooks.own, hooks.is_stateful, hooks.reads_static = (
            self._own.ctypes.data,
            plugin.is_stateful,
            plugin.reads_static,
        )
        for name, address in self._code.addresses.items():
            setattr(hooks, name, address)

    def start(self, forget: bool) -> None:
        for name in ("counters", "memory") if forget else ("counters",):
            dtype, offset = self._own.dtype.fields[name]
            ctypes.memset(self._own.ctypes.data + offset, 0, dtype.itemsize)

    def counts(self) -> dict[str, int]:
        return counted(self._plugin, [int(self._own["counters"][name][0]) for name in self._plugin.counters])


def _hear(plugin: Plugin, messages: list[str], runtime: Any, watch: Watch, message: int, line: int) -> None:
    if not message:
        return watch.look(line, bool(runtime["heard"][0]))
    shown = [int.from_bytes(cell.tobytes(), "little", signed=True) for cell in runtime["shown"][0]]
    raise PluginError(plugin.name, line or None, messages[message].format(*shown))


class _Code(NamedTuple):
    program: Program
    addresses: Mapping[str, int]
    own: np.dtype[Any]


@functools.lru_cache(maxsize=64)
def _compile(plugin: Plugin, _tables: str) -> _Code:
    """The checksum is for the cache, as a table may come from another file."""
    names = run_file(plugin)
    hooks = {hook: Known(Hook(names[hook], functools.partial(_checked_result, hook))) for hook in plugin.hooks}
    unit = Unit(plugin.path, plugin.source, _PRIMITIVES, IMPORTS)
    program = Program(unit)
    own = _layout(plugin, names.get("MEMORY", 0))
    kinds: list[Kind] = [Record(own, "node"), Record(dtype_of(State), "the search"), Record(dtype_of(Node), "node")]
    kinds += [INT, INT, INT]
    for hook in ("order", "on_cutoff", "evaluate"):
        if hook in hooks:
            program.add(hook, getattr(native_node, hook), [hooks[hook], *kinds])
    if "prune" in hooks or "reduce" in hooks:
        both = [hooks.get(hook, Known(native_node.nothing)) for hook in ("prune", "reduce")]
        program.add("weigh", native_node.weigh, [*both, *kinds])
    refuse_mistakes(plugin, unit.refusals.items())
    return _Code(program, program.load(CACHE), own)


def _layout(plugin: Plugin, memory: int) -> np.dtype[Any]:
    """`passed` is room for the position after a null move."""
    parts: dict[str, Any] = {
        "params": [(name, np.int64) for name, _ in plugin.params],
        "counters": [(name, np.int64) for name in plugin.counters],
        "memory": (WIDE_CELL, (memory,)),
    }
    named = [
        (key, np.dtype(own, metadata={"noun": f"node.{key}", "writable": key != "params"}))
        for key, own in parts.items()
    ]
    return np.dtype([("runtime", RUNTIME), *named, ("passed", np.dtype(dtype_of(Node), metadata={"noun": "node"}))])


def _checked_result(hook: str, out: Emitter, value: Value) -> Value:
    if value.kind == Known(None) and hook in MAY_RETURN_NONE:
        return known(0)
    if hook == "on_cutoff" or value.kind != INT:
        raise Refusal(wrong_result(hook, value.kind.noun))
    if hook != "prune":
        out.require(numbers.fits(out, value.code, WORD), TOO_LARGE, value.code)
    return value


def _on_a_word(write: Callable[[Any, Any], Any]) -> Callable[[Emitter, Value], Value]:
    """One of the engine's own instructions."""

    def primitive(out: Emitter, value: Value) -> Value:
        builder = out.builder
        return Value(INT, builder.zext(write(builder, builder.trunc(numbers.as_integer(value), WORD)), WIDE))

    return primitive


_PRIMITIVES: dict[Any, Callable[..., Value]] = {
    intrinsics.flip: _on_a_word(lambda builder, word: builder.bswap(word)),
    intrinsics.lowest: _on_a_word(lambda builder, word: builder.cttz(word, FLAG(1))),
    intrinsics.popcount: _on_a_word(lambda builder, word: builder.ctpop(word)),
    intrinsics.without_lowest: _on_a_word(lambda builder, word: builder.and_(word, builder.sub(word, WORD(1)))),
    intrinsics.bit: _on_a_word(lambda builder, word: builder.shl(WORD(1), word)),
    **dict.fromkeys((intrinsics.signed, intrinsics.unsigned), lambda _out, value: value),
}
