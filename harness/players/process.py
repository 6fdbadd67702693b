"""A player's process: bytes to it and from it, with a deadline on every wait."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
from time import perf_counter_ns
from typing import IO

from harness.players.lifetime import kill_tree, start_tied

_BLOCK = 1 << 16
_BLOCKS_AHEAD = 256
"""A process that writes more than is read then waits, and cannot fill our memory."""
_KEPT_LINES, _LONGEST_LINE = 8, 4096
_POLL_S = 0.5


def deadline_in(seconds: float) -> int:
    return perf_counter_ns() + int(seconds * 1e9)


class Process:
    def __init__(self, argv: list[str], folder: str | None = None, *, keep_stderr: bool = False) -> None:
        """Its stderr is ours, unless it is kept. Raises `OSError`."""
        stderr = subprocess.PIPE if keep_stderr else None
        self._child = start_tied(argv, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr)
        self._blocks: queue.Queue[tuple[int, bytes]] = queue.Queue(_BLOCKS_AHEAD)
        self._closed = False
        self.stderr = b""
        """Its last lines. It is complete after `close`."""
        threading.Thread(target=self._read_stdout, args=(self._child.stdout,), daemon=True).start()
        self._stderr_reader = threading.Thread(target=self._read_stderr, args=(self._child.stderr,), daemon=True)
        self._stderr_reader.start()

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def send(self, data: bytes) -> None:
        """A death shows at the next `receive`, after all that the process wrote."""
        assert self._child.stdin
        with contextlib.suppress(OSError):
            self._child.stdin.write(data)
            self._child.stdin.flush()

    def receive(self, deadline_ns: int) -> tuple[int, bytes]:
        """The next bytes, and when they came, by `perf_counter_ns`. Bytes that wait are given even if they are late.

        Raises `TimeoutError` or `EOFError`.
        """
        while True:
            # A process that it started may hold the pipe open, so the pipe's end is not the only sign of death.
            alive, left_s = self.alive, (deadline_ns - perf_counter_ns()) / 1e9
            try:
                came_ns, block = self._blocks.get(timeout=min(max(left_s, 0), _POLL_S))
            except queue.Empty:
                if not alive:
                    raise EOFError from None
                if left_s <= 0:
                    raise TimeoutError from None
                continue
            if not block:
                raise EOFError
            return came_ns, block

    def cause_of_death(self) -> str:
        """After `EOFError`."""
        try:
            code = self._child.wait(timeout=1)
        except subprocess.TimeoutExpired:
            return "closed its output"
        if code < 0:
            return f"was ended by signal {-code} ({signal.strsignal(-code)})"
        return f"exited with code {code if code < 256 else hex(code)}"  # Windows's faults are known in hexadecimal.

    def kill(self) -> None:
        """From any thread."""
        kill_tree(self._child)

    def close(self) -> None:
        self.kill()
        self._closed = True
        with contextlib.suppress(queue.Empty):
            self._blocks.get_nowait()  # The reader may be waiting for room.
        assert self._child.stdin
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(timeout=2)
        self._stderr_reader.join(timeout=_POLL_S)

    def _read_stdout(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._closed:
                block = os.read(pipe.fileno(), _BLOCK)
                self._blocks.put((perf_counter_ns(), block))
                if not block:
                    return

    def _read_stderr(self, pipe: IO[bytes] | None) -> None:
        if pipe:
            with pipe:
                while block := os.read(pipe.fileno(), _BLOCK):
                    lines = (self.stderr + block).split(b"\n")[-_KEPT_LINES:]
                    self.stderr = b"\n".join(line[:_LONGEST_LINE] for line in lines)
