"""A pool of worker processes on this machine.

Workers are plain subprocesses, not `multiprocessing`'s: they never import the caller's `__main__`, so
`harness.run` works in a notebook or an unguarded script, and one worker's death touches no other.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading

import psutil

from harness.errors import RunError
from harness.executors import ATTEMPTS
from harness.jobs import Done, Job

_START = "import sys; sys.path[:] = sys.argv[1:]; from harness.executors.worker import main; main()  # plyground worker"
# A search uses one core. Idle BLAS threads would only cost start-up time and memory.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class LocalPool:
    def __init__(self, workers: int) -> None:
        """The workers start at once, to be ready by the time that the first jobs are."""
        self.workers = workers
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
        self._process: subprocess.Popen[bytes] | None = _spawn()
        self._lock, self._retired = threading.Lock(), False
        self.start()

    def run(self) -> None:
        while (job := self._jobs.get()) and not self._retired:
            try:
                self._results.put(self._do(job))
            except Exception as error:
                self._results.put(f"cannot hand {job} to a worker: {error}")
        self._bury()

    def retire(self) -> None:
        with self._lock:
            self._retired = True
            if self._process:
                _kill_with_engines(self._process)

    def _do(self, job: Job) -> Done | str:
        for _ in range(ATTEMPTS):
            with self._lock:
                if self._retired:
                    break
                process = self._process = self._process or _spawn()
            assert process.stdin and process.stdout
            with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
                pickle.dump(job, process.stdin)
                process.stdin.flush()
                answer: Done | str = pickle.load(process.stdout)
                return answer
            self._bury()
        return f"{job} has killed its worker {ATTEMPTS} times; is memory short, or does an entrant crash Python?"

    def _bury(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                _kill_with_engines(process)


def _spawn() -> "subprocess.Popen[bytes]":
    """In a process group of its own: Ctrl-C goes to the run alone, and the group can be killed as one."""
    return subprocess.Popen(
        [sys.executable, "-c", _START, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=_ONE_THREAD | dict(os.environ),
        start_new_session=sys.platform != "win32",
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _kill_with_engines(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(OSError):
        process.kill()
