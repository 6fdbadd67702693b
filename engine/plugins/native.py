"""A plug-in as machine code, which the engine calls by its address."""

import ctypes
import functools
import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from engine.core import intrinsics
from engine.core.jit import CACHE
from engine.core.records import dtype_of
from engine.core.state import Hooks, Node, State
from engine.errors import PluginError
from engine.options.plugin import Overrides
from engine.plugin_file import Plugin
from engine.plugins import native_node
from engine.plugins.compiler import numbers
from engine.plugins.compiler.constants import lowered
from engine.plugins.compiler.emitter import RUNTIME, Emitter, Site
from engine.plugins.compiler.kinds import (
    BOOL,
    FLAG,
    INT,
    WIDE,
    WIDE_CELL,
    WORD,
    Kind,
    Known,
    Record,
    Refusal,
    Value,
    known,
)
from engine.plugins.compiler.machine import Program
from engine.plugins.compiler.scope import Setting
from engine.plugins.loading import IMPORTS, counted, run_file, tables_checksum
from engine.plugins.results import MAY_RETURN_NONE, TOO_LARGE, wrong_result
from engine.plugins.watch import Watch

_COMPILING = threading.Lock()


class NativePlugin:
    """One search's own parameters, counters and memory. The code is shared."""

    def __init__(self, plugin: Plugin, params: Overrides | None, hooks: Hooks, is_due: Callable[[], bool]) -> None:
        """Fills in `hooks`. Raises `PluginError`."""
        with _COMPILING:
            self._plugin, self._code = plugin, _compile(plugin, tables_checksum(plugin))
        self._own: Any = np.zeros(1, self._code.own)
        for name, value in (dict(plugin.params) | dict(params or ())).items():
            self._own["params"][name] = value
        self._listener = functools.partial(_hear, plugin, self._code.program.sites, self._own, Watch(plugin, is_due))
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


def _hear(plugin: Plugin, sites: list[Site], own: Any, watch: Watch, site: int, again: int) -> None:
    line, message = sites[site]
    if message is None:
        return watch.look(line, bool(again))
    shown = [int.from_bytes(cell.tobytes(), "little", signed=True) for cell in own["runtime"]["shown"][0]]
    raise PluginError(plugin.name, line or None, message.format(*shown))


class _Code(NamedTuple):
    program: Program
    addresses: Mapping[str, int]
    own: np.dtype[Any]


@functools.lru_cache(maxsize=64)
def _compile(plugin: Plugin, _tables: str) -> _Code:
    """The checksum is for the cache, as a table may come from another file."""
    names = run_file(plugin)
    hooks = {hook: names[hook] for hook in plugin.hooks}
    results = {function: functools.partial(_checked_result, hook) for hook, function in hooks.items()}
    program = Program(Setting(plugin.path, _PRIMITIVES, results, IMPORTS), functools.partial(PluginError, plugin.name))
    own = _layout(plugin, names.get("MEMORY", 0))
    kinds: list[Kind] = [Record(own, "node"), Record(dtype_of(State), "the search"), Record(dtype_of(Node), "node")]
    kinds += [INT, INT, INT]
    for hook in ("order", "on_cutoff", "evaluate"):
        if hook in hooks:
            program.add(hook, getattr(native_node, hook), [Known(hooks[hook]), *kinds])
    if "prune" in hooks or "reduce" in hooks:
        program.add("weigh", native_node.weigh, [Known(hooks.get("prune")), Known(hooks.get("reduce")), *kinds])
    return _Code(program, program.load(CACHE), own)


def _layout(plugin: Plugin, memory: int) -> np.dtype[Any]:
    parts: dict[str, Any] = {
        "params": [(name, np.int64) for name, _ in plugin.params],
        "counters": [(name, np.int64) for name in plugin.counters],
        "memory": (WIDE_CELL, (memory,)),
    }
    named = [
        (key, np.dtype(own, metadata={"noun": f"node.{key}", "writable": key != "params"}))
        for key, own in parts.items()
    ]
    return np.dtype([("runtime", RUNTIME), *named])


def _checked_result(hook: str, out: Emitter, value: Value) -> Value:
    value = lowered(out, value)
    if value.kind == Known(None) and hook in MAY_RETURN_NONE:
        return known(0)
    if hook == "on_cutoff" or value.kind not in (BOOL, INT):
        raise Refusal(wrong_result(hook, value.kind.noun))
    number = numbers.as_integer(out, value)
    if hook != "prune":
        out.require(numbers.fits(out, number, WORD), TOO_LARGE, number)
    return Value(INT, number)


def _on_a_word(write: Callable[[Any, Any], Any]) -> Callable[[Emitter, Value], Value]:
    """One of the engine's own instructions."""

    def primitive(out: Emitter, value: Value) -> Value:
        builder = out.builder
        return Value(INT, builder.zext(write(builder, builder.trunc(numbers.as_integer(out, value), WORD)), WIDE))

    return primitive


def _free_lists(out: Emitter) -> Value:
    out.free_all()
    return known(None)


_PRIMITIVES: dict[Any, Callable[..., Value]] = {
    intrinsics.flip: _on_a_word(lambda builder, word: builder.bswap(word)),
    intrinsics.lowest: _on_a_word(lambda builder, word: builder.cttz(word, FLAG(1))),
    intrinsics.bit: _on_a_word(lambda builder, word: builder.shl(WORD(1), word)),
    **dict.fromkeys((intrinsics.signed, intrinsics.unsigned), lambda _out, value: value),
    native_node.free_lists: _free_lists,
}
