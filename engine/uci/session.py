"""The UCI dialogue. Searches run in other threads, so every command is heard at once."""

import dataclasses
import functools
import importlib
import threading
from collections.abc import Callable, Iterable
from time import perf_counter_ns
from typing import TextIO

import chess

from engine import values
from engine.options import Options
from engine.reference.rules import position_fault
from engine.uci.go import plan
from engine.uci.searchers import Searchers, is_compiled, mate_finder
from engine.uci.settings import Settings
from engine.uci.thinking import Thinking


class Session:
    def __init__(self, entrant: Options | None, name: str, output: TextIO) -> None:
        self._name, self._output = name, output
        self._settings = Settings(entrant)
        self._board: chess.Board | None = chess.Board()
        self._pending: list[Thinking] = []
        self._game = 0
        self.searchers = Searchers()
        self._ready_for: Options | None = None
        self._speaking = threading.Lock()
        self._commands: dict[str, Callable[[list[str]], object]] = {
            "uci": lambda _: self._identify(),
            "isready": lambda _: self._get_ready(),
            "ucinewgame": lambda _: self._new_game(),
            "setoption": self._set_option,
            "position": self._set_position,
            "go": self._go,
            "stop": lambda _: self.stop(),
            "ponderhit": lambda _: self._ponderhit(),
            "debug": lambda _: None,
            "register": lambda _: None,
        }

    def run(self, lines: Iterable[str]) -> None:
        for line in lines:
            words = line.split()
            # The protocol asks that unknown words before a command are skipped.
            at = next((at for at, word in enumerate(words) if word in self._commands or word == "quit"), None)
            if at is None:
                if words:
                    self._warn(f"unknown command {values.describe(line.strip())}")
            elif words[at] == "quit":
                return
            else:
                try:
                    self._commands[words[at]](words[at + 1 :])
                except (ValueError, MemoryError) as error:
                    self._warn(f"{words[at]}: {error}")
        # Piped commands end long before their searches do.
        self._release()
        for thinking in self._pending:
            thinking.wait()

    def stop(self) -> None:
        for thinking in self._pending:
            thinking.stop()
        for thinking in self._pending:
            thinking.wait()

    def _identify(self) -> None:
        self._say(f"id name {self._name}")
        self._say("id author the plyground authors")
        for line in self._settings.declarations():
            self._say(line)
        self._say("uciok")

    def _get_ready(self) -> None:
        """Compile and allocate now, off the clock, for a timed search. Any other `go` runs on the same build."""
        try:
            if all(thinking.answered for thinking in self._pending):
                timed = plan(["wtime", "1"], chess.Board(), self._settings.limits(), 0, lambda _: None)
                options = self._settings.options(timed, lambda _: None)
                if options != self._ready_for:
                    self._ready_for = options
                    self.searchers.get_ready(options, self._settings.own["seed"], self._game)
        finally:
            self._say("readyok")

    def _new_game(self) -> None:
        self._game, self._ready_for = self._game + 1, None  # An analysis may have replaced the timed searcher.

    def _set_option(self, words: list[str]) -> None:
        if words[:1] != ["name"] or "value" not in words:
            raise ValueError("expected setoption name NAME value VALUE")
        at = words.index("value")
        self._settings.set(" ".join(words[1:at]), " ".join(words[at + 1 :]))

    def _set_position(self, words: list[str]) -> None:
        self._board = None  # After a bad position, no move is better than a move for the one before.
        at = words.index("moves") if "moves" in words else len(words)
        chess960 = self._settings.own["chess960"]
        if words[:at] == ["startpos"]:
            board = chess.Board(chess960=chess960)
        elif words[:1] == ["fen"] and at > 1:
            board = chess.Board(" ".join(words[1:at]), chess960=chess960)
        else:
            raise ValueError("expected startpos or fen FEN, then perhaps moves")
        if fault := position_fault(board, strict=False):
            raise ValueError(f"impossible position: {fault}")
        for word in words[at + 1 :]:
            if not board.push_uci(word):
                raise ValueError("the null move is not legal chess")
        self._board = board

    def _go(self, words: list[str]) -> None:
        heard = perf_counter_ns()
        self._release()
        self._pending = [thinking for thinking in self._pending if not thinking.answered]
        if self._board is None:
            self._warn("go: the last position was refused, so there is none to search")
        settings = self._settings
        board, overhead_ms = self._board or chess.Board(), settings.own["move_overhead"]
        limits = plan(words, board, settings.limits(), overhead_ms, self._warn, settings.is_mcts)
        limits = dataclasses.replace(limits, lines=settings.own["multi_pv"])
        options = settings.options(limits, self._warn)
        while settings.notes:
            self._warn(settings.notes.popitem()[1])
        if is_compiled(options):
            importlib.import_module("numpy")  # Not in the search's thread, while this one reads: see `take_stdin`.
            if limits.mate:
                options = mate_finder(options, limits.limits)
        player = functools.partial(self.searchers.player, options, settings.own["seed"], self._game)
        previous = self._pending[-1] if self._pending else None
        self._pending.append(Thinking(self._board, limits, player, self.searchers, self._say, previous, heard))

    def _ponderhit(self) -> None:
        for thinking in self._pending:
            thinking.ponderhit()

    def _release(self) -> None:
        """Stop the searches that would never end by themselves."""
        for thinking in self._pending:
            if thinking.needs_stop:
                thinking.stop()

    def _warn(self, message: str) -> None:
        self._say("info string " + " ".join(message.split())[:300])

    def _say(self, line: str) -> bool:
        """Returns whether anyone is there to read it."""
        with self._speaking:
            try:
                print(line, file=self._output, flush=True)
            except OSError:
                return False
        return True
