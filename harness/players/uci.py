"""A UCI engine as an entrant, with the watchdog and the restarts that `chess.engine` leaves to its caller."""

import asyncio
import concurrent.futures
import contextlib
import ctypes
import logging
import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter_ns
from typing import Any, Self

import chess
import chess.engine
import psutil

from engine import values
from engine.constants import MATE, MAX_STATIC
from engine.options import LIMITS
from engine.time_manager import Clock
from harness.files.digests import hash_file
from harness.players.entrant import CLOCK_KEYS, Entrant, Entry, Trial, read_controls
from harness.players.protocol import Forfeit, Limit, Reply
from harness.players.termination import Termination

MIN_STARTUP_S = 30.0
_ENDINGS = (".exe", ".bat", ".cmd", "") if sys.platform == "win32" else ("",)
_FAILURES = (chess.engine.EngineError, OSError, TimeoutError, asyncio.CancelledError, concurrent.futures.CancelledError)

# A failing engine is reported once, as a forfeit, and not again by the library's log.
logging.getLogger("chess.engine").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class UciProgram:
    written: list[str]
    """The command as the config has it."""
    argv: list[str]
    folder: str
    timeout_s: float


@dataclass(frozen=True)
class UciEntrant(Entrant):
    kind = "uci"
    keys = (*LIMITS, *CLOCK_KEYS, "uci", "options", "timeout_s")
    node_source = "the engine's own count"

    player: UciProgram

    @classmethod
    def read(cls, entry: Entry, name: str | None) -> list[Self]:
        timeout_s = entry.read("timeout_s", lambda value: values.number(value, 0, 1e6)) or 60.0
        program = entry.read("uci", lambda command: find_uci_program(command, entry.folder, timeout_s))
        if not any(entry.combinations()) and not any(read_controls(entry)):
            raise entry.error("a UCI engine needs a limit: depth, nodes, time_ms or tc")
        if program is None:
            raise entry.error("uci has no value; name the program", "uci")
        return cls.for_each_limit(entry, name or Path(program.argv[0]).stem, program)

    def settings(self) -> dict[str, Any]:
        return {"uci": self.player.written, "timeout_s": self.player.timeout_s}

    def inputs(self) -> dict[str, str]:
        """The program, and the script if it is an interpreter. Other arguments may name logs, which change."""
        program, found = self.player, {}
        for written, word in list(zip(program.written, program.argv, strict=True))[:2]:
            path = Path(program.folder, word)
            if (word == program.argv[0] or path.suffix in (".py", ".js", ".sh")) and path.is_file():
                found[written] = hash_file(path)
        return found

    def check(self, *, run_python: bool) -> Trial:
        with contextlib.closing(self.start()) as player:
            player.new_game(0)
        return Trial()

    def start(self) -> "UciPlayer":
        return UciPlayer(self.player, self.limit, self.options)

    @property
    def megabytes(self) -> int:
        return 100


def find_executable(name: str, folder: Path = Path()) -> str | None:
    """Beside the config, on the PATH, or in /usr/games, where Debian puts chess engines."""
    beside = (folder / os.path.expanduser(name)).absolute()  # noqa: PTH111 - Path's version raises on "~typo"
    # Before Python 3.12, `which` adds Windows's endings only to a bare name.
    nearby = (shutil.which(f"{beside}{ending}") for ending in _ENDINGS)
    found = next(filter(None, nearby), None) or shutil.which(name) or shutil.which(name, path="/usr/games")
    return str(Path(found).absolute()) if found else None


def split_command(line: str, *, windows: bool) -> list[str]:
    """On Windows, backslashes and apostrophes belong to paths, and only double quotes hold a word together."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape, words.quotes = "", '"'
    return list(words)


def find_uci_program(command: object, folder: Path, timeout_s: float) -> UciProgram:
    """`command` is a list of words, or a line to split unless it is itself a program's path."""
    if isinstance(command, list) and all(isinstance(word, str | int | float | Path) for word in command):
        words = [str(word) for word in command]
    elif not isinstance(command, str | Path):
        raise ValueError(f"expected a command or a list of words, got {values.describe(command)}")
    elif find_executable(str(command), folder):
        words = [str(command)]
    else:
        words = split_command(str(command), windows=sys.platform == "win32")
    program = find_executable(words[0], folder) if words else None
    if program is None:
        raise ValueError(f"cannot find a program that runs at '{' '.join(words[:1])}'; install it or give its path")
    return UciProgram(words, [program, *words[1:]], str(folder.absolute()), timeout_s)


class _TimedProtocol(chess.engine.UciProtocol):
    """Times `go` to `bestmove`, which leaves out `ucinewgame` and the set-up of the position."""

    started_ns = elapsed_ns = 0

    def send_line(self, line: str) -> None:
        if line.startswith("go"):
            self.started_ns = perf_counter_ns()
        super().send_line(line)

    def line_received(self, line: str) -> None:
        if line.startswith("bestmove"):
            self.elapsed_ns = perf_counter_ns() - self.started_ns
        super().line_received(line)


class UciPlayer:
    declines_finished_games = False
    spent_ns: int | None = None

    def __init__(self, program: UciProgram, limit: Limit, options: dict[str, Any]) -> None:
        self._program, self._options = program, options
        seconds = limit.time_ms / 1000 if limit.time_ms else None
        self._limit = chess.engine.Limit(depth=limit.depth, nodes=limit.nodes, time=seconds)
        self._patience_s = program.timeout_s + (seconds or 0)
        self._engine: chess.engine.SimpleEngine | None = None
        self._game = object()

    def new_game(self, seed: int) -> None:
        """Start the engine if it is not running. A new token makes python-chess send `ucinewgame`."""
        self._game = object()
        if self._engine and self._engine.returncode.done():
            self.close()
        if self._engine is None:
            self._start()

    def play(self, board: chess.Board, clock: Clock | None = None) -> Reply:
        engine = self._engine
        assert engine and isinstance(engine.protocol, _TimedProtocol)
        with self._watchdog(self._patience_s, Termination.ILLEGAL_MOVE):
            info = chess.engine.Info.BASIC | chess.engine.Info.SCORE
            result = engine.play(board, self._limit, game=self._game, info=info)
            if not result.move:
                raise chess.engine.EngineError("it answered with no move")
        score = result.info.get("score")
        return Reply(
            result.move,
            score=None if score is None else _centipawns(score.relative),
            depth=result.info.get("depth"),
            nodes=result.info.get("nodes"),
            time_ns=engine.protocol.elapsed_ns,
        )

    def stop(self) -> None:
        """Kill the engine, and whatever a wrapper script started."""
        engine = self._engine
        if engine and not engine.returncode.done():
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(engine.transport.get_pid())
                for member in [*process.children(recursive=True), process]:
                    with contextlib.suppress(psutil.Error):
                        member.kill()

    def close(self) -> None:
        if self._engine:
            self.stop()
            # Let python-chess reap the process; closing first would race with it.
            concurrent.futures.wait([self._engine.returncode], timeout=2)
            self._engine.close()
            self._engine = None

    def _start(self) -> None:
        program, patience_s = self._program, max(self._program.timeout_s, MIN_STARTUP_S)
        # On another machine of a cluster, the program and the config's folder may lie elsewhere.
        executable = find_executable(program.argv[0]) or find_executable(program.written[0]) or program.argv[0]
        with self._watchdog(patience_s, Termination.CRASH, "uci"):
            self._engine = chess.engine.SimpleEngine.popen(
                _TimedProtocol,
                [executable, *program.argv[1:]],
                timeout=patience_s,
                cwd=program.folder if Path(program.folder).is_dir() else None,
                stderr=subprocess.DEVNULL,
                **_DIE_WITH_PARENT,
            )
            self._engine.timeout = None
        with self._watchdog(patience_s, Termination.CRASH, "options"):
            self._engine.configure(self._checked_options(self._engine))
            self._engine.ping()

    def _checked_options(self, engine: chess.engine.SimpleEngine) -> dict[str, Any]:
        options = {}
        for name, value in self._options.items():
            if name not in engine.options:
                hint = values.suggest(name, engine.options) if engine.options else "it has none"
                raise chess.engine.EngineError(f"the engine has no option '{name}'; {hint}")
            option = engine.options[name]
            try:
                options[name] = values.switch(value) if option.type == "check" else value
            except ValueError as error:
                raise chess.engine.EngineError(f"option {name}: {error}") from None
            if option.type == "combo" and isinstance(value, bool):
                options[name] = next((v for v in option.var or () if v.lower() == ("on" if value else "off")), value)
        return options

    @contextlib.contextmanager
    def _watchdog(self, seconds: float, protocol_fault: Termination, key: str | None = None) -> Iterator[None]:
        """Turn any failure into a `Forfeit` and close the engine, so that the next game restarts it."""
        expired = threading.Event()

        def bite() -> None:
            expired.set()
            self.stop()

        timer = threading.Timer(seconds, bite)
        timer.daemon = True
        timer.start()
        try:
            yield
        except _FAILURES as error:
            self.close()
            if expired.is_set() or isinstance(error, TimeoutError):
                raise Forfeit(Termination.TIMEOUT, f"no answer within {seconds:g} s", key) from None
            alive = isinstance(error, chess.engine.EngineError) and not isinstance(
                error, chess.engine.EngineTerminatedError
            )
            raise Forfeit(protocol_fault if alive else Termination.CRASH, str(error), key) from None
        finally:
            timer.cancel()


def _centipawns(score: chess.engine.Score) -> int:
    moves = score.mate()
    if moves is None:
        return max(-MAX_STATIC, min(MAX_STATIC, score.score() or 0))
    return MATE - (2 * moves - 1) if moves > 0 else -2 * moves - MATE


_DIE_WITH_PARENT: dict[str, Any] = {}
if sys.platform == "linux":
    # Covers the one case that workers and the run cannot clean up: both killed at once.
    _PR_SET_PDEATHSIG, _prctl = 1, ctypes.CDLL(None).prctl
    _DIE_WITH_PARENT["preexec_fn"] = lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
