"""Today's code against the first release, which git supplies. No later change may make a row slower."""

import contextlib
import json
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measure import Row, at_least, interleaved, middlegames
from benchmarks.runs import run_command, run_match
from benchmarks.search import EVERYTHING

COMMIT = "5119dd2"
_TODAY = Path(__file__).parent.parent
_NOISE = 0.03
"""A row within this share of the release is not marked as missed: ratios move that much from run to run."""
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


def _beside_the_release(*groups: Callable[[Path], Iterator[Row]]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        archive, released = Path(scratch, "release.tar"), Path(scratch, "release")
        if subprocess.run(["git", "archive", "--output", archive, COMMIT], cwd=_TODAY, check=False).returncode:
            yield Row(f"against {COMMIT}", "", "this copy has no git history", "", "", None)
            return
        with tarfile.open(archive) as files:
            files.extractall(released, filter="data")
        for group in groups:
            yield from group(released)


def _report(rounds: int, released: Path) -> Iterator[Row]:
    """Each reports on a run of its own making, so ours has more columns to read."""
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
    yield at_least(measure, f"{ours:.1f} s", f"{COMMIT}: {theirs:.1f} s", theirs / ours, 3)


def _row(measure: str, ours: float, theirs: float, unit: str) -> Row:
    shown = f"{ours:.3g} {unit}", f"{COMMIT}: {theirs:.3g} {unit}"
    return Row(measure, *shown, f"{theirs / ours:.2f}× as fast", "≥ 1×", theirs / ours >= 1 - _NOISE)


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
    def seconds(depth: int, games: int, workers: int, tree: Path) -> float:
        return run_match(depth, games, workers, tree=tree).seconds

    for measure, match in (
        ("a run of 2 games: the start-up", (2, 2, 1)),
        ("a depth-2 run of 2,000 games, one worker", (2, 2000, 1)),
        ("a depth-4 run of 100 games, two workers", (4, 100, 2)),
    ):
        ours, theirs = interleaved(2 * rounds, *(partial(seconds, *match, tree) for tree in (_TODAY, released)))
        yield _row(measure, ours, theirs, "s")
