"""Lines to and from an engine's process. It remembers what the engine said in words, in case those are its last."""

from collections import deque
from collections.abc import Iterator

from harness.players.process import Process
from harness.players.uci.program import UciProgram

_PROTOCOL = frozenset({"id", "option", "uciok", "readyok", "info", "bestmove"})
_LONGEST_LINE = 1 << 16
_LAST_LINES, _LAST_CHARACTERS = 6, 700


class Connection:
    def __init__(self, program: UciProgram) -> None:
        """Raises `OSError`."""
        self.process = Process(*program.here(), keep_stderr=True)
        self.came_ns = 0
        """When the last line came."""
        self._lines: deque[bytes] = deque()
        self._unfinished = b""
        self._said: deque[str] = deque(maxlen=_LAST_LINES)

    def send(self, *commands: str) -> None:
        self.process.send("".join(f"{command}\n" for command in commands).encode(errors="replace"))

    def lines(self, deadline_ns: int) -> Iterator[str]:
        """Stripped, and never blank. It ends only by `TimeoutError` or `EOFError`."""
        while True:
            while self._lines:
                if line := self._lines.popleft().decode(errors="replace").strip():
                    self._remember(line)
                    yield line
            self.came_ns, block = self.process.receive(deadline_ns)
            if self.came_ns > deadline_ns:
                raise TimeoutError
            *whole, self._unfinished = (self._unfinished[:_LONGEST_LINE] + block).split(b"\n")
            self._lines.extend(whole)

    def forget(self) -> None:
        self._said.clear()
        self.process.stderr = b""

    def last_words(self) -> str:
        """Those on stdout, then those on stderr. The process must be closed."""
        rest = (self._unfinished, *self.process.stderr.splitlines()[-_LAST_LINES:])
        lines = [*self._said, *(line.decode(errors="replace").strip() for line in rest)]
        kept = list(dict.fromkeys(filter(None, lines)))
        while kept[1:] and len(" | ".join(kept)) > _LAST_CHARACTERS:
            del kept[0]  # Whole lines, since a path that has lost its start can no longer be hidden.
        return " | ".join(kept)

    def _remember(self, line: str) -> None:
        words = line.split(maxsplit=2)
        if words[:2] == ["info", "string"]:
            self._said.extend(words[2:])
        elif words[0] not in _PROTOCOL:
            self._said.append(line)
