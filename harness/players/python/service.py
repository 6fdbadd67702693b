"""The host's own side: it takes pickled calls on stdin, and answers each on stdout."""

import contextlib
import importlib
import os
import pickle
import signal
import struct
from collections.abc import Collection
from typing import Any

import chess

from engine.system.stdin import take_stdin
from engine.time_manager import Clock
from harness.players.footprints import following
from harness.players.lifetime import exit_with_parent
from harness.players.prints import show_prints
from harness.players.protocol import Forfeit, Limit
from harness.players.python.instance import Answer, Instance
from harness.players.python.reference import refuse_what_it_ignores
from harness.players.python.source import PythonClass

LENGTH = struct.Struct("<I")
"""It comes before each answer."""


class Service:
    """The calls. Each entrant, known by its name, has an instance and a board."""

    def __init__(self) -> None:
        self._instances: dict[str, Instance] = {}
        self._boards: dict[str, chess.Board] = {}

    def warm_up(self) -> None:
        """What is ours to load must not count against an entrant's timeout."""
        importlib.import_module("numpy.random")

    def new_game(self, name: str, spec: PythonClass, options: dict[str, Any], seed: int) -> None:
        self._instances[name] = Instance(spec, options, seed)

    def play(self, name: str, news: chess.Board | list[chess.Move], limit: Limit, clock: Clock | None) -> Answer:
        """`news` is the board, or the moves since the last call."""
        if isinstance(news, chess.Board):
            self._boards[name] = news
        else:
            for move in news:
                self._boards[name].push(move)
        return self._instances[name].play(self._boards[name], limit.under(clock))

    def vet(self, name: str, spec: PythonClass, options: dict[str, Any], limit: Limit, keys: Collection[str]) -> None:
        refuse_what_it_ignores(self._instances.pop(name), spec, options, limit, keys)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the run, which then ends this process.
    exit_with_parent()
    # Keep the two pipes for ourselves. What an entrant prints goes to stderr, and it reads nothing.
    calls, answers = os.fdopen(take_stdin(), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    show_prints()
    service = Service()
    with contextlib.suppress(EOFError, OSError):
        while True:
            method, arguments, followed = pickle.load(calls)
            with following() if followed else contextlib.nullcontext() as footprints:
                try:
                    result, fault = getattr(service, method)(*arguments), None
                except Forfeit as failure:
                    result, fault = None, (failure.termination, failure.detail, failure.key)
            answer = pickle.dumps((result, fault, footprints))
            answers.write(LENGTH.pack(len(answer)) + answer)
            answers.flush()
    os._exit(0)  # An entrant's threads would keep it alive.
