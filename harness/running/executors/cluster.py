"""Jobs on a dask.distributed cluster. Dask runs a lost worker's jobs again elsewhere."""

import contextlib
import itertools
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

from engine.signature import search_signature
from harness.errors import InputError, RunError
from harness.players.entrant import Entrant
from harness.players.python.host import Host
from harness.players.roster import Roster, check_files
from harness.running.executors import run_job
from harness.running.jobs import Done, Job
from harness.seeds import derive

CONNECT_S = 10
WORKERLESS_S = 120
"""How long to wait for a first worker, or for another after the last has gone."""
_RECOUNT_S = 2
_LINGER_S = 2
"""How long the process of Python entrants waits for another job, which then need not import them again."""
_TURN = threading.Lock()
"""A worker with several threads plays one job at a time, as threads would distort each other's times."""


class Cluster:
    def __init__(self, address: str, entrants: list[Entrant], say: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                '--cluster needs Dask: install plyground with the extra, pip install ".[cluster]"'
            ) from None
        self._say = say
        self._futures: dict[str, tuple[Any, Job]] = {}
        self._priorities = itertools.count(0, -1)
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads, self._counted_at, self._staffed_at = -1, 0.0, time.monotonic()
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._admit_workers(entrants)
        except BaseException:
            self.close()
            raise

    @property
    def workers(self) -> int:
        now = time.monotonic()
        if now - self._counted_at > _RECOUNT_S:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise RunError(f"lost the Dask scheduler: {error}") from None
            if self._threads and not threads:
                self._say(f"The cluster has no worker; waiting up to {WORKERLESS_S} s for one.")
            self._threads, self._counted_at = threads, now
        if self._threads:
            self._staffed_at = now
        elif now - self._staffed_at > WORKERLESS_S:
            raise RunError(f"the cluster has had no worker for {WORKERLESS_S} s")
        return self._threads

    @property
    def capacity(self) -> int:
        return 2 * max(1, self.workers)

    def submit(self, job: Job) -> None:
        order = _run_job, _Parcel(job), _checked_signature(job.entrants)
        try:
            future = self._client.submit(*order, pure=False, priority=next(self._priorities))
        except Exception as error:
            raise RunError(f"lost the Dask scheduler: {error}") from None
        self._futures[future.key] = future, job
        future.add_done_callback(self._finished.put)

    def collect(self, timeout_s: float) -> Done | None:
        try:
            future = self._finished.get(timeout=timeout_s)
        except queue.Empty:
            return None
        if future.key not in self._futures:
            return None
        try:
            done: Done = future.result(timeout=timeout_s + 1)
        except TimeoutError:
            # Its worker died before the result was fetched, and Dask is running the job again.
            self._finished.put(future)
            return None
        except Exception as error:
            raise RunError(self._failure(self._futures[future.key][1], error)) from None
        del self._futures[future.key]
        future.release()
        return done

    def cancel(self) -> None:
        futures, self._futures = [future for future, _ in self._futures.values()], {}
        if futures and self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.cancel(futures)

    def close(self) -> None:
        self.cancel()
        with contextlib.suppress(OSError):
            self._client.close(timeout=2)

    def _failure(self, job: Job, error: Exception) -> str:
        import distributed

        if not isinstance(error, distributed.KilledWorker):
            return f"the cluster failed {job}: {type(error).__name__}: {error}"
        killed_for_memory = set()
        with contextlib.suppress(OSError):
            killed_for_memory = {event["worker"] for _, event in self._client.get_events("worker-restart-memory")}
        # Dask also blames the jobs that waited on that worker. The one that ran is the oldest.
        job = next((own for future, own in self._futures.values() if future.status == "error"), job)
        death = f"{job} has killed its Dask worker {error.allowed_failures + 1} times"
        if error.last_worker.address in killed_for_memory:
            return f"{death}, by passing its memory limit; raise the worker's --memory-limit, or lower table_mb"
        return f"{death}; the system may be short of memory, so start fewer workers, or lower table_mb"

    def _admit_workers(self, entrants: list[Entrant]) -> None:
        ours = _signature(entrants)
        while not self.workers:
            time.sleep(0.2)
        if max(self._client.nthreads().values(), default=1) > 1:
            self._say("Note: a worker uses only one of its threads; for N cores, give it --nworkers N --nthreads 1.")
        for address, answer in self._client.run(_signature, entrants, on_error="return").items():
            if isinstance(answer, OSError):
                continue  # It died just now. Every job checks again, for workers that join later.
            if isinstance(answer, BaseException):
                raise InputError(f"the worker {address} is refused: it cannot run plyground ({answer})")
            if answer != ours:
                raise InputError(_refusal(address, answer, ours))


class _Parcel:
    """Hides a job from Dask, which would search a dataclass for tasks and rebuild it."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _refusal(address: str, theirs: str, ours: str) -> str:
    return (
        f"the worker {address} is refused: its search signature is {theirs}, and this run's is {ours}; "
        "stop it, or install the same plyground there"
    )


def _signature(entrants: list[Entrant]) -> str:
    """The search signature, and a checksum of these entrants' fingerprints, which cover later options too."""
    return f"{search_signature()}-{derive(*(entrant.fingerprints() for entrant in entrants)) % 2**32:08x}"


def _checked_signature(entrants: list[Entrant]) -> str:
    """The signature runs a plug-in's modules, which may change before it does so, or meanwhile."""
    check_files(entrants)
    try:
        return _signature(entrants)
    finally:
        check_files(entrants)


def _run_job(parcel: _Parcel, signature: str) -> Done:
    with _TURN:
        return _run_alone(parcel, signature)


def _run_alone(parcel: _Parcel, signature: str) -> Done:
    """On a worker. Its players last for this job only, since a Dask worker outlives the run."""
    import distributed

    worker = distributed.get_worker()
    if (own := _checked_signature(parcel.job.entrants)) != signature:
        raise RunError(_refusal(worker.address, own, signature))
    task = worker.state.tasks.get(worker.get_current_task())
    roster, over, host = Roster(), threading.Event(), Host.open()

    def abandon_if_cancelled() -> None:
        while not over.wait(0.2):
            if task is None or task.state == "cancelled":
                roster.abandon()

    threading.Thread(target=abandon_if_cancelled, daemon=True).start()
    try:
        done = run_job(parcel.job, roster)
        # Dask may take a cancelled task up again, and a search that was cut short must not become a row.
        if roster.abandoned:
            raise distributed.Reschedule
        return done
    finally:
        over.set()
        roster.close()
        if host.running:
            threading.Timer(_LINGER_S, host.close).start()
        else:
            host.close()
