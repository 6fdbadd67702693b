"""Draw a large report's charts on the other cores, while this process goes on with the tables."""

import contextlib
import gc
import os
import pickle
import queue
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import matplotlib as mpl

from harness.report.exhibits.style import Chart, Pictures, new_figure
from harness.running.processes import own_pipes, spawn


class Painters(contextlib.ExitStack):
    """They only save time. A chart that none has begun, or that one fails on, is drawn here to the same bytes."""

    def __init__(self, count: int = 0) -> None:
        super().__init__()
        self._count = count
        self._orders: dict[str, Future[Pictures | None]] = {}
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._threads = ThreadPoolExecutor(max(count, 1))
        processes = [spawn(__name__) for _ in range(count)]
        for process in processes:
            self._idle.put(process)
        self.callback(self._dismiss, processes)

    def begin(self, items: Iterable[object]) -> None:
        """On those that are charts, which must not change from now on."""
        for chart in items if self._count else ():
            if isinstance(chart, Chart):
                settings = {key: mpl.rcParams[key] for key in mpl.rcParams if key != "backend"}
                self._orders[chart.id] = self._threads.submit(self._ask, pickle.dumps((chart, settings)))

    def finish(self, charts: Sequence[Chart]) -> Iterator[tuple[Chart, Pictures]]:
        """In any order. The painters work from the first chart, and this process from the last."""
        queued = {id: at for at, id in enumerate(self._orders)}
        for chart in sorted(charts, key=lambda chart: -queued.get(chart.id, len(queued))):
            order = self._orders.get(chart.id)
            yield chart, (order and not order.cancel() and order.result()) or chart.pictures()

    def _ask(self, order: bytes) -> Pictures | None:
        process = self._idle.get()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(order)
            process.stdin.flush()
            pictures: Pictures = pickle.load(process.stdout)
            return pictures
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
            with contextlib.suppress(OSError), process:
                pass


def main() -> None:
    """A painter. It ends when the report does, as its pipes then close."""
    orders, answers = own_pipes()
    Chart("", "", "", new_figure()[0]).pictures()  # Loads the fonts and the formats, while there is nothing else to do.
    gc.freeze()
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            chart, settings = pickle.load(orders)
            with mpl.rc_context(settings):
                pickle.dump(chart.pictures(), answers)
            answers.flush()
    os._exit(0)
