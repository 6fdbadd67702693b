"""Run a plug-in's file, for its functions and tables."""

import ast
import io
import linecache
import sys
import traceback
import types
import zlib
from typing import Any

from engine import values
from engine.errors import PluginError
from engine.options.plugin_file import LARGEST_NUMBER, Plugin
from engine.plugins.api import Move, Piece
from engine.plugins.hints import hint_for
from engine.plugins.plain_node import PlainNode
from engine.plugins.tables import numbers_in, without_numpy
from engine.system.own_modules import OwnModules

MOST_MEMORY = 1 << 22
_MODULE = "plyground_plugin"
_NOUNS = {PlainNode: "node", Move: "a move", Piece: "a piece"}
IMPORTS = {
    "board": "the position is the function's first argument, node",
    **{
        name: f"add `from engine.plugins import {name}`" for name in ("distance", "popcount", "squares", "Move", "Node")
    },
    **{name: f"add `import {name}`" for name in ("chess", "math")},
}
"""Hints, by the name that is not defined."""


def run_file(plugin: Plugin, tree: ast.Module | None = None, **given: object) -> dict[str, Any]:
    """Its global names, beside those `given`. Raises `PluginError`."""
    linecache.cache[plugin.path] = len(plugin.source), None, io.StringIO(plugin.source).readlines(), plugin.path
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    names = vars(module)
    names.update(given, __file__=plugin.path, __modules__=OwnModules(plugin.path))
    try:
        with names["__modules__"].in_use():
            exec(compile(tree or plugin.source, plugin.path, "exec", dont_inherit=True), names)
    except (Exception, SystemExit) as error:
        raise located(plugin, error) from error
    names.update({name: without_numpy(value) for name, value in names.items() if not name.startswith("__")})
    if "MEMORY" in names and not plugin.has_memory:
        raise PluginError(plugin.name, None, "give MEMORY a line of its own, not indented, like `MEMORY = 64 * 64`")
    memory = names.get("MEMORY", 1)
    if not isinstance(memory, int) or not 1 <= memory <= MOST_MEMORY:
        raise PluginError(plugin.name, None, f"MEMORY is a number of integers, from 1 to {MOST_MEMORY:,}")
    return names


def located(plugin: Plugin, error: BaseException) -> PluginError:
    """At the last line of the user's file that it passed through."""
    if isinstance(error, AttributeError) and error.name and isinstance(owner := error.obj, PlainNode | Move | Piece):
        hint = hint_for(error.name) if isinstance(owner, PlainNode) else values.suggest(error.name, owner._fields)
        error.args = (f"{_NOUNS[type(owner)]} has no '{error.name}'; {hint}",)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == plugin.path]
    hint = IMPORTS.get(error.name or "", "") if isinstance(error, NameError) else ""
    cause = ": ".join(filter(None, [type(error).__name__, str(error)])) + f"; {hint}" * bool(hint)
    return PluginError(plugin.name, lines[-1] if lines else None, cause)


def tables_checksum(plugin: Plugin, *, text: bool = False) -> str:
    """They may come from other files, which the hash of the source does not cover. Raises `PluginError`."""
    named = {node.attr for node in ast.walk(ast.parse(plugin.source)) if isinstance(node, ast.Attribute)}
    first, second = (
        {name: numbers_in(own, named, text) for name, own in run_file(plugin).items() if not name.startswith("__")}
        for _ in range(2)
    )
    for name in first:
        if first[name] != second.get(name):
            fix = "seed what it draws from, as with random.Random(1)"
            raise PluginError(plugin.name, None, f"{name} differs each time that the file is run; {fix}")
    return f"{zlib.crc32(repr(list(filter(None, first.values()))).encode()):08x}"


def counted(plugin: Plugin, counts: list[int]) -> dict[str, int]:
    """By column."""
    for name, count in zip(plugin.counters, counts, strict=True):
        if abs(count) >= LARGEST_NUMBER:
            raise PluginError(plugin.name, None, f"the counter {name} ended at {count}, past the limit of 15 digits")
    return dict(zip(plugin.columns, counts, strict=True))
