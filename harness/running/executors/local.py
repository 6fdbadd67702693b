"""A pool of worker processes on this machine."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time

import psutil

from harness.errors import RunError
from harness.running.executors import ATTEMPTS, given_up, worker
from harness.running.jobs import Done, Job
from harness.running.processes import spawn

_MOST_IN_A_BATCH = 16


class LocalPool:
    def __init__(self, workers: int) -> None:
        """The workers start at once, to be ready by the time that the first jobs are."""
        self.workers, self.capacity = workers, 2 * _MOST_IN_A_BATCH * workers
        self._reset()
        self._slots += [_Slot(self._jobs, self._results) for _ in range(workers)]

    def submit(self, job: Job) -> None:
        if len(self._slots) < self.workers:
            self._slots.append(_Slot(self._jobs, self._results))
        self._jobs.put(job)

    def collect(self, timeout_s: float) -> Done | None:
        try:
            answer = self._results.get(timeout=timeout_s)
        except queue.Empty:
            return None
        if isinstance(answer, str):
            raise RunError(answer)
        return answer

    def cancel(self) -> None:
        for slot in self._slots:
            slot.retire()
        for _ in self._slots:
            self._jobs.put(None)
        for slot in self._slots:
            slot.join(timeout=5)
        self._reset()

    def close(self) -> None:
        self.cancel()

    def _reset(self) -> None:
        self._slots: list[_Slot] = []
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._results: queue.SimpleQueue[Done | str] = queue.SimpleQueue()


class _Slot(threading.Thread):
    """Feeds one worker, and replaces it if it dies."""

    def __init__(self, jobs: "queue.SimpleQueue[Job | None]", results: "queue.SimpleQueue[Done | str]") -> None:
        super().__init__(daemon=True)
        self._jobs, self._results = jobs, results
        self._process: subprocess.Popen[bytes] | None = spawn(worker.__name__)
        self._lock, self._retired = threading.Lock(), False
        self.start()

    def run(self) -> None:
        size = 1
        while not self._retired:
            batch = self._take(size)
            start = time.monotonic()
            try:
                answers = self._do(batch)
            except Exception as error:
                answers = [f"cannot hand {batch[0]} to a worker: {error}"]
            for answer in answers:
                self._results.put(answer)
            for job in batch[len(answers) :]:
                self._jobs.put(job)
            size = min(_MOST_IN_A_BATCH, 1 + int(worker.BATCH_S * len(answers) / (time.monotonic() - start + 1e-6)))
        self._reap()

    def retire(self) -> None:
        with self._lock:
            self._retired = True
            if self._process:
                _kill_with_engines(self._process)

    def _take(self, most: int) -> list[Job]:
        """Wait for one job, and add any that are ready. `None` in the queue wakes one retired slot."""
        batch: list[Job] = []
        with contextlib.suppress(queue.Empty):
            while len(batch) < most and (job := self._jobs.get(block=not batch)):
                batch.append(job)
        return batch

    def _do(self, batch: list[Job]) -> list[Done | str]:
        """The answers to the batch's first jobs. After a death it sends one alone, to blame the right one."""
        deaths = 0
        while deaths < ATTEMPTS:
            with self._lock:
                if self._retired:
                    return []
                process = self._process = self._process or spawn(worker.__name__)
            assert process.stdin and process.stdout
            with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
                pickle.dump(batch, process.stdin)
                process.stdin.flush()
                answers: list[Done | str] = pickle.load(process.stdout)
                return answers
            self._reap()
            deaths, batch = deaths + (len(batch) == 1), batch[:1]
        return [given_up(batch[0])]

    def _reap(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                _kill_with_engines(process)


def _kill_with_engines(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            for child in psutil.Process(process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(OSError):
        process.kill()
