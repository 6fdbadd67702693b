"""Where jobs run. The local pool and the cluster have one interface, and the runner knows no more."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from harness.errors import RunError
from harness.players.python.host import HostLost
from harness.players.roster import Abandoned, Roster, check_files
from harness.running.jobs import Done, Job
from harness.running.progress import say

ATTEMPTS = 3
"""A job that has killed this many workers stops the run."""


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    @property
    def capacity(self) -> int:
        """How many jobs in flight keep every worker busy."""

    def submit(self, job: Job) -> None: ...

    def collect(self, timeout_s: float) -> Done | None:
        """A finished job, in any order. Each submitted job comes back exactly once, or `RunError` is raised."""

    def cancel(self) -> None:
        """Drop every job in flight. The executor can be used again."""

    def close(self) -> None: ...


def run_job(job: Job, roster: Roster) -> Done:
    """On a worker. The death of its Python entrants' process counts as its own. Raises `RunError`."""
    for _ in range(ATTEMPTS):
        with contextlib.suppress(HostLost):
            try:
                return job.run(roster)._replace(notes=roster.notes())
            finally:
                check_files(job.entrants)
        if roster.abandoned:
            raise Abandoned
    raise RunError(given_up(job))


def given_up(job: Job) -> str:
    return f"{job} has killed its worker {ATTEMPTS} times; is memory short, or does an entrant crash Python?"


def results(executor: Executor, jobs: Iterable[Job | None], tick: Callable[[], None]) -> Iterator[Done]:
    """Keep the executor at its capacity, so that no worker idles and memory does not grow with the run.

    `None` in `jobs` says that the next job depends on one that is in flight.
    """
    waiting, in_flight, noted = iter(jobs), 0, set[str]()
    while True:
        while in_flight < executor.capacity and (job := next(waiting, None)):
            executor.submit(job)
            in_flight += 1
        if not in_flight:
            return
        if done := executor.collect(0.2):
            in_flight -= 1
            for note in done.notes:
                if note not in noted:
                    noted.add(note)
                    say(f"Note: {note}.")
            yield done
        else:
            tick()
