"""A plug-in as plain Python, so that `print` and a debugger work."""

import ast
from collections.abc import Callable
from numbers import Integral
from typing import Any

import chess

from engine.errors import EndlessLoop, PluginError
from engine.options.plugin import Overrides
from engine.options.plugin_file import Plugin
from engine.plugins.loading import counted, located, run_file, tables_checksum
from engine.plugins.mistakes import refuse_mistakes
from engine.plugins.plain_node import Memory, Numbers, PlainNode, move_of
from engine.plugins.results import MAY_RETURN_NONE, TOO_LARGE, wrong_result
from engine.plugins.watch import Watch

Window = tuple[int, int, int]
"""Depth, alpha and beta."""
_ROUNDS_A_LOOK = 1 << 10
_NOUNS = {type(None): "None", float: "a fraction", str: "text", bool: "True or False", int: "an integer"}


class PlainPlugin:
    def __init__(self, plugin: Plugin, params: Overrides | None, is_due: Callable[[], bool]) -> None:
        self._plugin, self._watch, self._rounds = plugin, Watch(plugin, is_due), 0
        refuse_mistakes(plugin)
        tables_checksum(plugin)  # It refuses random ones.
        self._names = run_file(plugin, _with_watched_loops(plugin.source), __round_of_loop__=self._count_round)
        self._with_modules = self._names["__modules__"].around_calls(plugin.source)
        self._params = Numbers("node.params", dict(plugin.params) | dict(params or ()))
        self.cells: int = self._names.get("MEMORY", 0)
        self.forget()
        self.start()

    def forget(self) -> None:
        self._memory = Memory([0] * self.cells)

    def start(self) -> None:
        self._counters = Numbers("node.counters", dict.fromkeys(self._plugin.counters, 0))

    def counts(self) -> dict[str, int]:
        return counted(self._plugin, [getattr(self._counters, name) for name in self._plugin.counters])

    def call(
        self, hook: str, board: chess.Board, move: chess.Move, ply: int, window: Window, searched: int, static: int
    ) -> int:
        """`evaluate` is given the null move. Raises `PluginError`."""
        node = PlainNode(board, move, ply, *window, searched, static, self._params, self._counters, self._memory)
        function, self._rounds = self._names[hook], 0
        try:
            with self._with_modules():
                result = function(node, move_of(move)) if move else function(node)
        except EndlessLoop:
            raise
        except (Exception, SystemExit) as error:
            raise located(self._plugin, error) from error
        if result is None and hook in MAY_RETURN_NONE:
            return 0
        if hook == "on_cutoff" or not isinstance(result, Integral):
            raise self._refusal(function, wrong_result(hook, _NOUNS.get(type(result), f"a {type(result).__name__}")))
        if hook != "prune" and not -(1 << 63) <= int(result) < 1 << 63:
            raise self._refusal(function, TOO_LARGE.format(result))
        return int(result)

    def _refusal(self, function: Any, cause: str) -> PluginError:
        return PluginError(self._plugin.name, function.__code__.co_firstlineno, cause)

    def _count_round(self, line: int) -> bool:
        self._rounds += 1
        if self._rounds % _ROUNDS_A_LOOK == 0:
            self._watch.look(line, self._rounds > _ROUNDS_A_LOOK)
        return True


def _round_at(line: int) -> ast.Call:
    return ast.Call(ast.Name("__round_of_loop__", ast.Load()), [ast.Constant(line)], [])


def _with_watched_loops(source: str) -> ast.Module:
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While | ast.For):
            node.body.insert(0, ast.copy_location(ast.Expr(_round_at(node.lineno)), node))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, ast.copy_location(_round_at(node.iter.lineno), node.iter))
    return ast.fix_missing_locations(tree)
