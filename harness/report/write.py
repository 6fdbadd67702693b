"""From one run, or several, to a report's folder."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

from tqdm import tqdm

from harness.errors import InputError
from harness.languages import speaking
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.pooled_runs import Pool
from harness.report.analysis.study import RunStudy, study_of
from harness.report.contents import page_of
from harness.report.exhibits.page import Track
from harness.report.render import terminal
from harness.report.render.folder import write_page
from harness.store import layout
from harness.store.machine import default_workers
from harness.store.manifest import is_run
from harness.store.reader import Run, load

_MOST_PROCESSES = 4
_MANY_ENTRANTS = 16
"""With fewer, the charts are drawn before another process has started up."""


def write_report(run: Run, folder: Path | None = None, *, language: str | None = None, quiet: bool = True) -> str:
    """Write the report into `folder`, by default the run's `report/`, and return the summary for the terminal.

    The language is by default the one that the run's config asked for. Unless `quiet`, it shows a progress bar.
    """
    run.quiet = quiet
    return _write(study_of(run), folder or run.folder / layout.REPORT, language or run.language, quiet)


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
    return _write(JointStudy(Pool(loaded), baseline), Path(out), language or loaded[0].language, quiet)


def _check_out(out: Path) -> None:
    resolved = out.resolve()
    for folder in (resolved, *resolved.parents):
        if folder.is_file():
            raise InputError("it is a file, not a folder; choose another with --out", folder)
        if is_run(folder):
            raise InputError(f"a comparison is never written into a run's folder ({folder}); choose another --out", out)


def _write(study: RunStudy | JointStudy, folder: Path, language: str, quiet: bool) -> str:
    cores = min(default_workers(), _MOST_PROCESSES)
    processes = cores if cores > 1 and len(study.names) >= _MANY_ENTRANTS else 0
    with speaking(language), _progress(quiet) as track:
        len(study.matches)  # The longest step of a large run, which has a bar of its own.
        page = page_of(study, track)
        return terminal.summary(page, write_page(folder, page, office=True, track=track, processes=processes))


@contextlib.contextmanager
def _progress(quiet: bool) -> Iterator[Track]:
    """The steps differ too much in cost for an estimate of the time left."""
    form = "report, {desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}]"
    with contextlib.ExitStack() as bars:
        yield lambda steps, task: bars.enter_context(tqdm(steps, task, disable=quiet, bar_format=form, miniters=1))
