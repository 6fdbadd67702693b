"""Today's code against the last release, which git supplies. No later change may make a row slower."""

import contextlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measure import Row, interleaved, middlegames, ratio_row
from benchmarks.runs import load_usage, match_config, multiply_games, run_command, run_match
from benchmarks.search import EVERYTHING
from harness.store.checksums import Checksums, extent_of
from harness.store.layout import UNIT

COMMIT = "ffe04b8"
_TODAY = Path(__file__).parent.parent
_SEARCHES: dict[str, dict[str, Any]] = {
    "alpha-beta, depth 5": {"depth": 5},
    "weighted killers, depth 5": {"depth": 5, "killer": "weighted"},
    "weighted killers, depth 2": {"depth": 2, "killer": "weighted"},
    "minimax, depth 4": {"depth": 4, "algorithm": "minimax"},
    "everything exact, depth 6": {"depth": 6, **EVERYTHING},
    "the same with quiescence, depth 5": {"depth": 5, "quiescence": True, **EVERYTHING},
}
_LARGE = {
    "entrants": [
        {"depth": [1, 2, 3, 4], "killer": ["off", "weighted", "recent", "shared"], "captures": ["off", "mvv_lva"]}
        | {"history": ["off", "on"]},
        {"depth": [1, 2, 3, 4], "killer": ["off", "weighted", "recent", "shared"], "algorithm": "pvs"},
    ],
    "matches": {"games": 20},
    "positions": {"from": "matches", "sample": 2000},
}
_SERVER = """
import json, sys, chess, engine
searchers = {}
for line in sys.stdin:
    options, fen = line.split("|")
    if options not in searchers:
        searchers[options] = engine.Searcher(**json.loads(options))
    found = searchers[options].search(chess.Board(fen.strip()))
    print(found.nodes, found.time_ns, flush=True)
"""


def release(rounds: int) -> Iterator[Row]:
    return _beside_the_release(partial(_searches, rounds), partial(_runs, rounds))


def report(rounds: int) -> Iterator[Row]:
    return _beside_the_release(partial(_report, min(rounds, 3)))


def load(rounds: int) -> Iterator[Row]:
    return _beside_the_release(partial(_load, min(rounds, 3)))


def _beside_the_release(*groups: Callable[[Path], Iterator[Row]]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        archive, released = Path(scratch, "release.tar"), Path(scratch, "release")
        if subprocess.run(["git", "archive", "--output", archive, COMMIT], cwd=_TODAY, check=False).returncode:
            yield Row(f"against {COMMIT}", "", "this copy has no git history", "")
            return
        with tarfile.open(archive) as files:
            files.extractall(released, filter="data")
        for group in groups:
            yield from group(released)


def _report(rounds: int, released: Path) -> Iterator[Row]:
    """Each reports on a run of its own making."""
    with tempfile.TemporaryDirectory() as scratch:
        config, folders = (
            Path(scratch, "large.yaml"),
            {_TODAY: Path(scratch, "ours"), released: Path(scratch, "theirs")},
        )
        config.write_text(json.dumps(_LARGE))
        for tree, folder in folders.items():
            run_command("run", config, "--out", folder, "--no-report", tree=tree)
        reports = [
            partial(lambda tree: run_command("report", folders[tree], tree=tree).seconds, own) for own in folders
        ]
        ours, theirs = interleaved(rounds, *reports)
    measure = "`report` on 80 entrants, 800 games and 2,000 positions"
    yield ratio_row(measure, f"{ours:.1f} s", f"{COMMIT}: {theirs:.1f} s", theirs / ours)


def _load(rounds: int, released: Path) -> Iterator[Row]:
    """The release writes the rows, and all three read the same. The peak includes what Python has imported."""
    with tempfile.TemporaryDirectory() as scratch:
        config, old, new = (Path(scratch, name) for name in ("match.yaml", "old", "new"))
        config.write_text(json.dumps(match_config(2, 400)))
        run_command("run", config, "--out", old, "--no-report", tree=released)
        multiply_games(old, 1_000_000)
        shutil.copytree(old, new)
        Checksums(new).add({name: (extent_of(new / name), {}) for name in UNIT if (new / name).exists()})
        samples: dict[tuple[Path, Path], list[list[float]]] = {
            (released, old): [],
            (_TODAY, new): [],
            (_TODAY, old): [],
        }
        for (tree, folder), found in [*samples.items()] * rounds:
            found.append(load_usage(folder, tree=tree))
    theirs, *ours = (np.median(found, axis=0) for found in samples.values())
    for kind, (seconds, cpu, peak) in zip(("with a record", "of format 1"), ours, strict=True):
        yield _row(f"`load` of a million moves {kind}", seconds, theirs[0], "s")
        yield _row("its CPU time", cpu, theirs[1], "s")
        yield Row("its peak memory", f"{peak:,.0f} MB", f"{COMMIT}: {theirs[2]:,.0f} MB", f"{peak / theirs[2]:.0%}")


def _row(measure: str, ours: float, theirs: float, unit: str) -> Row:
    shown = f"{ours:.3g} {unit}", f"{COMMIT}: {theirs:.3g} {unit}"
    return Row(measure, *shown, f"{theirs / ours:.2f}× as fast")


def _searches(rounds: int, released: Path) -> Iterator[Row]:
    """A few percent is at stake, so the two take turns on every position."""
    with contextlib.ExitStack() as stack:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        servers = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", _SERVER], cwd=tree, **pipes))
            for tree in (_TODAY, released)
        ]
        for measure, options in _SEARCHES.items():
            ours = theirs = nodes = 0.0
            for board in middlegames(20):
                asks = [partial(_search, server, options, board.fen()) for server in servers]
                counts = {ask()[0] for ask in asks}
                if len(counts) > 1:
                    raise AssertionError(f"{measure}: the release has another tree")
                times = interleaved(2 * rounds, *(partial(lambda ask: ask()[1], ask) for ask in asks))
                ours, theirs, nodes = ours + times[0], theirs + times[1], nodes + counts.pop()
            yield _row(measure, ours / nodes, theirs / nodes, "ns a node")


def _search(server: "subprocess.Popen[str]", options: dict[str, Any], fen: str) -> tuple[int, int]:
    assert server.stdin and server.stdout
    print(f"{json.dumps(options)}|{fen}", file=server.stdin, flush=True)
    nodes, time_ns = map(int, server.stdout.readline().split())
    return nodes, time_ns


def _runs(rounds: int, released: Path) -> Iterator[Row]:
    """The two play other games, as their rules of repetition differ, so a run's time is divided by its plies."""

    def seconds(depth: int, games: int, workers: int, tree: Path) -> float:
        usage = run_match(depth, games, workers, tree=tree)
        return usage.seconds if games == 2 else 1e6 * usage.seconds / usage.plies

    for measure, match, unit in (
        ("a run of 2 games: the start-up", (2, 2, 1), "s"),
        ("a depth-2 run of 4,000 games, one worker", (2, 4000, 1), "µs a ply"),
        ("a depth-4 run of 100 games, two workers", (4, 100, 2), "µs a ply"),
    ):
        ours, theirs = interleaved(rounds, *(partial(seconds, *match, tree) for tree in (_TODAY, released)))
        yield _row(measure, ours, theirs, unit)
