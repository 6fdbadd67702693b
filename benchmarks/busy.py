"""Whether savings in time hold while other programs take the cores."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import harness
from benchmarks.measure import Row
from harness.report.analysis.searches import Searches
from harness.report.analysis.study import study_of

_LOOPS, _DEPTHS = 3, (2, 3, 4, 5)

Savings = dict[tuple[str, int, bool], float]
"""By unit, depth, and whether waits count."""


def busy(rounds: int) -> Iterator[Row]:
    """The thesis's study, quiet and busy in turn. The peer is the same busy runs by the wall clock."""
    runs = [(_savings(0), _savings(_LOOPS)) for _ in range(rounds)]
    for unit, depth, with_waits in runs[0][0]:
        if not with_waits:
            quiet = [own[unit, depth, False] for own, _ in runs]
            ours, wall = ([own[unit, depth, waits] for _, own in runs] for waits in (False, True))
            measure = f"% of time saved at depth {depth}, on {unit}: {_spread(quiet)} when quiet"
            gap = abs(statistics.mean(ours) - statistics.mean(quiet))
            peer = f"wall clock: {_spread(wall)}"
            yield Row(measure, _spread(ours), peer, f"{gap:.1f} apart")


def _spread(savings: list[float]) -> str:
    return f"{statistics.mean(savings):.1f} ({min(savings):.0f} to {max(savings):.0f})"


def _savings(loops: int) -> Savings:
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        for _ in range(loops):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"])).kill)
        study = study_of(harness.run("killer", scratch, workers=2, quiet=True, report=False))
        return {
            (searches.unit, depth, waits): _saving(searches, depth, waits)
            for searches in (study.matches, study.positions)
            for depth in _DEPTHS
            for waits in (False, True)
        }


def _saving(searches: Searches, depth: int, waits: bool) -> float:
    base, variant = (
        (searches.column(name, "time_ms") + waits * searches.column(name, "waited_ns") / 1e6).mean()
        for name in (f"alphabeta-d{depth}", f"alphabeta+killer-d{depth}")
    )
    return float(100 * (1 - variant / base))
