"""A local worker process: batches of jobs in on stdin, results out on stdout, both pickled."""

import contextlib
import gc
import importlib
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from typing import BinaryIO

from harness.errors import RunError
from harness.players.roster import Roster
from harness.running.executors import run_job
from harness.running.jobs import Done, Job
from harness.running.processes import own_pipes

BATCH_S = 0.05
"""Short jobs travel in batches of about this much work, as waking the run for each would slow them by a third."""


def main() -> None:
    orders, answers = own_pipes()
    batches: queue.SimpleQueue[list[Job]] = queue.SimpleQueue()
    roster = Roster()
    threading.Thread(target=_listen, args=(orders, batches, roster), daemon=True).start()
    _warm_up()
    while True:
        finished, deadline = [], time.monotonic() + 2 * BATCH_S
        for job in batches.get():
            finished.append(_answer(job, roster))
            if time.monotonic() > deadline:
                break  # The pool hands the rest out again, so that short jobs do not wait behind long ones.
        try:
            pickle.dump(finished, answers)
            answers.flush()
        except OSError:
            _die(roster)


def _answer(job: Job, roster: Roster) -> Done | str:
    try:
        return run_job(job, roster)
    except RunError as error:
        return str(error)
    except MemoryError as error:
        return f"{job} ran out of memory: {error}"
    except Exception:
        return f"{job} failed:\n{traceback.format_exc()}"


def _warm_up() -> None:
    """Load Numba while the run does the same. The engine itself waits for a job, by when the cache is filled."""
    gc.disable()
    # Numba does this before it loads any cached code, and it takes as long as the import.
    importlib.import_module("numba.core.registry").cpu_target.target_context.refresh()
    gc.freeze()  # Otherwise every full collection walks all of Numba's objects.
    gc.set_threshold(100_000)  # A game keeps all its plies, which Python's own threshold would walk again and again.
    gc.enable()


def _listen(orders: BinaryIO, batches: "queue.SimpleQueue[list[Job]]", roster: Roster) -> None:
    """The pipe closes when the run ends or dies. Searches release the GIL, so this thread sees it at once."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            batches.put(pickle.load(orders))
    _die(roster)


def _die(roster: Roster) -> None:
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)  # The pool made this process a group's leader; engines are in it.
    roster.abandon()
    os._exit(0)
