"""Tune, write the result, test it against the start, and report."""

import contextlib
from pathlib import Path

from harness.learning.optimize.best import write_best
from harness.learning.optimize.course import Course
from harness.learning.optimize.folder import MATCH, claiming
from harness.learning.optimize.games import play
from harness.learning.optimize.methods import Values
from harness.learning.optimize.plan import BEST, START, Plan
from harness.learning.optimize.steps import Steps
from harness.running.progress import say
from harness.running.setup import open_executor, open_run
from harness.store.durable import write_whole
from harness.store.folder import named_folder

_OPENINGS = "match.epd"


def optimize(config: str | Path, out: Path | None, workers: int | None, cluster: str | None, quiet: bool) -> str:
    """Do what is missing, and return the summary for the terminal. Raises `InputError` or `RunError`."""
    plan = Plan(config, out, quiet=quiet)
    folder = out or named_folder(plan.experiment.name)
    with claiming(folder, plan) as record:
        steps = Steps(folder, course := Course(record["config"]))
        steps.restore()
        played = course.learnt
        if not quiet:
            resuming = f"Resuming {folder}: {2 * played:,} of {2 * plan.pairs:,} games are played."
            say(resuming if played else plan.outline())
        if played < plan.pairs:
            executor = open_executor(plan.experiment.entrants[:1], workers, cluster, len(course.open))
            with contextlib.closing(executor):
                play(plan, steps, executor, quiet)
        write_best(folder, plan, course)
        if course.has_moved:
            _play_match(folder, plan, course.best, workers, cluster, quiet)
        from harness.learning.optimize.report import write_report  # Late, so that no game waits for Matplotlib.

        return write_report(folder)


def _play_match(folder: Path, plan: Plan, best: Values, workers: int | None, cluster: str | None, quiet: bool) -> None:
    book, openings = (folder / _OPENINGS).absolute(), plan.openings.of_the_match
    write_whole(book, [f"{opening.fen}\n".encode() for opening in openings])
    games = min(plan.openings.match_games, 2 * len(openings))
    config = plan.match_of({BEST: plan.entry(best), START: plan.start}, games=games, openings={"file": book.as_posix()})
    with open_run(config, folder / MATCH, workers, cluster, quiet) as runner:
        runner.play()
