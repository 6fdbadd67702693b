"""The process in which Python entrants play, as a worker sees it.

All the entrants of one worker share it, so the two sides of a game draw from the same `random` and `numpy.random`, and
a run's counts depend on that. Killing it for one side costs the other nothing, since that game is over.
"""

import contextlib
import functools
import math
import pickle
import sys
import threading
from typing import Any

from harness.players.footprints import Footprints
from harness.players.outside import DEFAULT_TIMEOUT_S, Patience
from harness.players.process import Process, deadline_in
from harness.players.protocol import Forfeit
from harness.players.python import service

ENDLESS = Patience(math.inf)
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {service.__name__} import main; main()  # plyground entrants"
_QUIET_S = 60
_of_thread = threading.local()


class HostLost(Exception):
    """The process died. As with a worker, the cause may be a lack of memory and no entrant's fault."""


class Host:
    """It starts at the first call, and ends when the last user has closed it."""

    def __init__(self) -> None:
        self._process: Process | None = None
        self._users, self._lock = 0, threading.Lock()
        self.footprints: dict[str, Footprints] | None = None
        """If it is set, it gathers what each entrant touches, by its name, until the host is closed."""

    @classmethod
    def open(cls) -> "Host":
        """This thread's."""
        host: Host = vars(_of_thread).setdefault("host", cls())
        with host._lock:
            host._users += 1
        return host

    def close(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self.footprints = None
                self._end()

    @property
    def running(self) -> bool:
        return self._process is not None

    def call(self, patience: Patience, method: str, name: str, *arguments: object) -> Any:
        """A method of `Service`, for the entrant of that name. Raises `Forfeit` or `HostLost`."""
        if self._process is None:
            self._process = Process([sys.executable, "-u", "-c", _START, *map(str, sys.path)])
            self._exchange(ENDLESS, name, ("warm_up", (), False))
        call = method, (name, *arguments), self.footprints is not None
        result, failure, footprints = self._exchange(patience, name, call)
        if self.footprints is not None:
            self.footprints.setdefault(name, Footprints()).add(footprints)
        if failure:
            raise Forfeit(*failure)
        return result

    def kill(self) -> None:
        """From any thread."""
        if process := self._process:
            process.kill()

    def _exchange(self, patience: Patience, name: str, call: object) -> Any:
        process = self._process
        assert process
        process.send(pickle.dumps(call))
        try:
            block = _await_start(process, patience, name)
            while len(block) < service.LENGTH.size or len(block) < service.LENGTH.size + _length(block):
                block += process.receive(deadline_in(DEFAULT_TIMEOUT_S))[1]
        except TimeoutError:
            self._end()
            raise patience.forfeit() from None
        except EOFError:
            cause = process.cause_of_death()
            self._end()
            raise HostLost(f"its Python process {cause}") from None
        return pickle.loads(block[service.LENGTH.size :])

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            process.close()


def _length(block: bytes) -> int:
    return int(service.LENGTH.unpack_from(block)[0])


def _await_start(process: Process, patience: Patience, name: str) -> bytes:
    """An answer's first bytes. A wait without an end is announced, so that a hung run explains itself."""
    if patience.seconds < math.inf:
        return process.receive(deadline_in(patience.seconds))[1]
    with contextlib.suppress(TimeoutError):
        return process.receive(deadline_in(_QUIET_S))[1]
    _announce_wait(name)
    return process.receive(sys.maxsize)[1]


@functools.cache
def _announce_wait(name: str) -> None:
    wait = f"{name} has not answered for {_QUIET_S} s, and the run waits"
    print(f"Note: {wait}. If it may be stuck, give its entry a timeout_s, after which it forfeits.", file=sys.stderr)
