"""From several runs to one report."""

import os
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from harness.errors import InputError
from harness.languages import speaking
from harness.report.analysis.joint import JointStudy
from harness.report.analysis.pool import Pool
from harness.report.exhibits.joint_contents import report_of
from harness.report.render import terminal
from harness.report.render.folder import write_page
from harness.report.write import progress
from harness.store.manifest import is_run
from harness.store.reader import Run, load


def compare_runs(
    runs: Iterable[Run | str | Path],
    out: str | Path,
    *,
    baseline: str | None = None,
    language: str | None = None,
    quiet: bool = True,
) -> str:
    """Write one report over the runs, or their folders, into `out`, and return the summary for the terminal.

    Earlier runs are the base of later ones. `baseline` names an entrant, a family or a run to be the base instead.
    The language is by default the first run's. Bad input raises `InputError`.
    """
    given = [runs] if isinstance(runs, str | os.PathLike) else list(runs)
    if len(given) < 2:
        raise InputError("compare needs at least two runs; for one, use report")
    loaded = [run if isinstance(run, Run) else load(run) for run in given]
    for first, second in combinations(loaded, 2):
        if first.folder.samefile(second.folder):
            raise InputError("this run is given twice", second.folder)
    _check_out(Path(out))
    with speaking(language or loaded[0].language), progress(quiet) as track:
        report = report_of(JointStudy(Pool(loaded), baseline))
        return terminal.summary(report, write_page(Path(out), report.page, office=True, track=track))


def _check_out(out: Path) -> None:
    resolved = out.resolve()
    for folder in (resolved, *resolved.parents):
        if folder.is_file():
            raise InputError("it is a file, not a folder; choose another with --out", folder)
        if is_run(folder):
            raise InputError(f"a comparison is never written into a run's folder ({folder}); choose another --out", out)
