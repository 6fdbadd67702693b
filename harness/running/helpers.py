"""Processes that make calls ahead of time on the spare cores, as for a large report."""

import contextlib
import functools
import gc
import os
import pickle
import queue
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from harness.running.processes import own_pipes, spawn

T = TypeVar("T")


class Helpers(contextlib.ExitStack):
    """They only save time. A call that none has begun, or that fails there, is made here when it is needed."""

    def __init__(self, count: int = 0) -> None:
        super().__init__()
        self.count = count
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._threads = ThreadPoolExecutor(max(count, 1))
        processes = [spawn(__name__) for _ in range(count)]
        for process in processes:
            self._idle.put(process)
        self.callback(self._dismiss, processes)

    def start(self, function: Callable[..., T], *arguments: object) -> Callable[[], T]:
        """Returns what to call for the result. The function must change nothing that the caller looks at later."""
        call = functools.partial(function, *arguments)
        if not self.count:
            return call
        order = self._threads.submit(self._ask, pickle.dumps(call))

        def result() -> T:
            answer: tuple[T] | None = None if order.cancel() else order.result()
            return answer[0] if answer else call()

        return result

    def _ask(self, order: bytes) -> Any:
        process = self._idle.get()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(order)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            process.kill()
            return None
        finally:
            self._idle.put(process)

    def _dismiss(self, processes: "list[subprocess.Popen[bytes]]") -> None:
        for process in processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in processes:
            with contextlib.suppress(OSError):
                process.__exit__(None, None, None)


def main() -> None:
    """A helper. It ends when its pipes close, or on any error, which its caller will meet again and report."""
    orders, answers = own_pipes()
    gc.set_threshold(100_000)
    with contextlib.suppress(Exception):
        while True:
            pickle.dump((pickle.load(orders)(),), answers)
            answers.flush()
    os._exit(0)
