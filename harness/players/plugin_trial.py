"""Short searches with a plug-in, outside any game: whether it works, and whether both backends agree on it."""

import contextlib
import functools
import io
import pickle
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from time import perf_counter_ns
from typing import Any

from engine import Options, PluginError, Searcher, SearchResult
from engine.errors import EndlessLoop
from engine.options import LIMITS, OPTIONS
from engine.options.plugin_file import Plugin
from harness.players import trial
from harness.players.outside import DEFAULT_TIMEOUT_S

POSITIONS = (
    trial.POSITION,
    "r3k2r/1p3p2/8/2pP4/8/8/5PP1/R3K2R w KQkq c6 0 20",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "8/8/4k3/2p3p1/4P1P1/4K3/8/8 b - - 0 1",
)
"""A middlegame, castling and en passant, promotions, and pawns alone."""
_NODES, _REFERENCE_DEPTH = 20_000, 2
_MOST_COMPARED_NODES, _MOST_COMPARED_DEPTH = 2_000, 5
_PATIENCE_NS = 3 * 10**9
_SHORTEST_WAIT_S = 2.0
"""For the top level of a file, whose imports may take longer than a move."""
_TOP_LEVEL = """
import faulthandler, os, pickle, sys
sys.path[:] = sys.argv[2:]
from engine.plugins.loading import run_file
plugin = pickle.load(sys.stdin.buffer)
faulthandler.dump_traceback_later(float(sys.argv[1]), exit=True)
try:
    run_file(plugin)
finally:
    os._exit(0)
"""


def try_plugin(options: Options, timeout_s: float | None = None) -> None:
    """Raises `PluginError`."""
    assert options.plugin
    budget = {"nodes": _NODES, "deepening": None, "table_mb": 1}
    short: dict[str, Any] = {"depth": _REFERENCE_DEPTH} if options.backend == "reference" else budget
    with contextlib.redirect_stdout(io.StringIO()):
        _require_an_end(options.plugin, max(timeout_s or DEFAULT_TIMEOUT_S, _SHORTEST_WAIT_S))
        searcher = Searcher(**vars(options) | short)
        for fen in POSITIONS:
            _search(searcher, fen)


@functools.cache
def _require_an_end(plugin: Plugin, timeout_s: float) -> None:
    """Run the top level of the file in another process, so that neither a loop nor a wait in it can hold this one."""
    command = [sys.executable, "-c", _TOP_LEVEL, str(timeout_s), *map(str, sys.path)]
    said = subprocess.run(command, input=pickle.dumps(plugin), capture_output=True).stderr.decode(errors="replace")
    if stuck := re.search(r"(?ms)^Timeout \(\d.*", said):
        line = re.search(rf'{re.escape(Path(plugin.path).name)}", line (\d+)', stuck[0])
        cause = f"the top level of the file is still running after {timeout_s:g} s; make it end, or raise timeout_s"
        raise PluginError(plugin.name, int(line[1]) if line else None, cause)


def compare_backends(options: Options, fens: Iterable[str]) -> list[int]:
    """The nodes of each position compared, under those of the options that the reference has. Raises `PluginError`."""
    assert options.plugin
    left_out = {*options.beyond_reference(), *LIMITS, "backend", "preset"}
    shared = {key: getattr(options, key) for key in OPTIONS if key not in left_out}
    searcher = functools.cache(lambda depth, backend: Searcher(**shared, depth=depth, backend=backend))
    depths, nodes = range(1, min(options.depth or _MOST_COMPARED_DEPTH, _MOST_COMPARED_DEPTH) + 1), []
    with contextlib.redirect_stdout(io.StringIO()):
        for fen in fens:
            small = list(_small_searches((searcher(depth, "compiled") for depth in depths), fen))
            for compiled in small[-1:] + small[:-1][:1]:  # The deepest, or the first if Python is too slow for that.
                with contextlib.suppress(EndlessLoop):
                    plain = _search(searcher(compiled.depth, "reference"), fen, "as plain Python only, ")
                    if plain.depth:
                        for difference in _differences(compiled, plain, options.plugin.columns):
                            raise PluginError(options.plugin.name, None, f"{difference} (searching {fen})")
                        nodes.append(compiled.nodes)
                        break
    return nodes


def _small_searches(searchers: Iterable[Searcher], fen: str) -> Iterator[SearchResult]:
    """Ever deeper. A fault ends them: it is no wrong value, and it stops any game that meets it."""
    for searcher in searchers:
        try:
            found = _search(searcher, fen)
        except PluginError:
            return
        if not found.depth or (found.depth > 1 and found.nodes > _MOST_COMPARED_NODES):
            return
        yield found


def _differences(compiled: SearchResult, plain: SearchResult, columns: tuple[str, ...]) -> Iterator[str]:
    for name in ("nodes", "score", "move", *columns):
        if getattr(compiled, name) != getattr(plain, name):
            yield f"{name} is {getattr(compiled, name)} when it is compiled, and {getattr(plain, name)} as plain Python"


def _search(searcher: Searcher, fen: str, how: str = "") -> SearchResult:
    searcher.new_game()
    searcher.stop_at(perf_counter_ns() + _PATIENCE_NS)
    try:
        return searcher.search(fen)
    except PluginError as error:
        raise type(error)(error.file, error.line, f"{error.cause} ({how}searching {fen})") from None
