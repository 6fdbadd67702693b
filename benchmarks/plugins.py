"""What a plug-in costs: in nodes a second, and in the wait for its compilation."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import chess

import engine
from benchmarks.measure import Row, interleaved, middlegames, ratio_row
from benchmarks.search import speed
from harness.config import shipped_folder

_EXAMPLES = ("near_king", "textbook_killers", "checks_first", "passed_pawns", "retreats")
_COMPILE = """
import pathlib, sys, tempfile, time
import engine, engine.core.jit
engine.Searcher()
with tempfile.TemporaryDirectory() as empty:
    engine.core.jit.cache.CACHE, start = pathlib.Path(empty), time.perf_counter()
    engine.Searcher(plugin=sys.argv[1])
    print(time.perf_counter() - start)
"""
"""For a new process, which has the engine but finds no plug-in in its cache."""


def plugins(rounds: int) -> Iterator[Row]:
    boards, paths = middlegames(20), [shipped_folder() / f"{name}.py" for name in _EXAMPLES]
    searches = [partial(speed, boards, depth=5, plugin=path) for path in paths]
    history, *speeds = interleaved(rounds, partial(speed, boards, depth=5, history=True), *searches)
    for path, ours in zip(paths, speeds, strict=True):
        yield ratio_row(
            f"`{path.name}`, depth 5",
            f"{ours / 1e6:.1f} M nodes/s",
            f"`history`: {history / 1e6:.1f} M",
            ours / history,
        )
    own = {"evaluation": "none", "plugin": shipped_folder() / "own_evaluation.py"}
    for title, search in ("depth 5", {"depth": 5}), ("`preset: modern`", {"preset": "modern", "nodes": 100_000}):
        ours, tuned = interleaved(
            rounds, *(partial(_cpu_speed, boards, **search, **scoring) for scoring in (own, {"evaluation": "tuned"}))
        )
        shown = f"{ours / 1e6:.1f} M nodes/s", f"`tuned`: {tuned / 1e6:.1f} M"
        yield ratio_row(f"`own_evaluation.py`, {title}", *shown, ours / tuned)
    slowest = max(map(_compilation_s, [*paths, shipped_folder() / "own_evaluation.py"]))
    yield Row("compiling the slowest of them", f"{slowest:.1f} s", "", "")


def _cpu_speed(boards: list[chess.Board], **options: Any) -> float:
    searcher, start = engine.Searcher(**options), process_time()
    return sum(searcher.search(board).nodes for board in boards) / (process_time() - start)


def _compilation_s(path: Path) -> float:
    return float(subprocess.check_output([sys.executable, "-c", _COMPILE, path]))
