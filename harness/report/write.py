"""From a run to its report's folder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from harness.languages import speaking
from harness.report.analysis.study import study_of
from harness.report.exhibits.contents import report_of
from harness.report.exhibits.page import Track
from harness.report.exhibits.painting import Painting
from harness.report.render import terminal
from harness.report.render.folder import write_page
from harness.running.helpers import Helpers
from harness.store import layout
from harness.store.machine import default_workers
from harness.store.reader import Run

_MOST_HELPERS = 3
_MANY_ENTRANTS = 16
"""With fewer, the charts are drawn before a helper has started up."""


def write_report(run: Run, folder: Path | None = None, *, language: str | None = None, quiet: bool = True) -> str:
    """Write the report into `folder`, by default the run's `report/`, and return the summary for the terminal.

    The language is by default the one that the run's config asked for. Unless `quiet`, it shows a progress bar.
    """
    spare_cores = min(default_workers() - 1, _MOST_HELPERS) if len(run.entrant_names) >= _MANY_ENTRANTS else 0
    with speaking(language or run.language), progress(quiet) as track, Helpers(spare_cores) as helpers:
        painting = Painting(helpers)
        report = report_of(study_of(run), track, painting)
        index = write_page(
            folder or run.folder / layout.REPORT, report.page, office=True, track=track, painting=painting
        )
        return terminal.summary(report, index)


@contextlib.contextmanager
def progress(quiet: bool) -> Iterator[Track]:
    """The steps differ too much in cost for an estimate of the time left."""
    form = "report, {desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}]"
    with contextlib.ExitStack() as bars:
        yield lambda steps, task: bars.enter_context(tqdm(steps, task, disable=quiet, bar_format=form, miniters=1))
