"""Calls into the user's class, inside the host. Whatever it does wrong loses that game, and no more."""

import contextlib
import random
import traceback
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter_ns, thread_time_ns
from typing import Any, NamedTuple

import chess

from engine import SearchResult
from engine.constants import MATE
from engine.options import COUNTERS
from engine.options.resolved import USUAL_REPETITION
from harness.clashes import hidden_module
from harness.players.protocol import Forfeit, Limit, Player, Reply
from harness.players.python.source import PythonClass, import_module, modules_of
from harness.players.termination import Termination

_COUNTS = ("depth", "legal_moves", "time_ns", "cpu_ns", "seldepth", "memory_bytes", *COUNTERS)
_SQUARES, _PIECES = set(chess.SQUARES), (None, *chess.PIECE_TYPES)


class Answer(NamedTuple):
    """What `play` returned, with nothing of the user's own types left in it."""

    move: str
    score: int | None
    counts: dict[str, int]
    pv: list[str]
    time_ns: int
    """Of the whole call. So is `cpu_ns`."""
    cpu_ns: int


class Instance:
    def __init__(self, spec: PythonClass, options: dict[str, Any], seed: int) -> None:
        """Raises `Forfeit`, as does `play`."""
        import numpy as np  # Late, so that reading a config does not wait for it.

        self._spec = spec
        with self._guard():
            factory = getattr(import_module(spec), spec.class_name)
            random.seed(seed)
            np.random.seed(seed % 2**32)
            self.player: Player = factory(**options)
        if not callable(getattr(self.player, "play", None)):
            raise Forfeit(Termination.EXCEPTION, f"{spec.class_name} has no method play(self, board, limit)")

    def play(self, board: chess.Board, limit: Limit) -> Answer:
        own = board.copy()
        with self._guard():
            cpu_start, start = thread_time_ns(), perf_counter_ns()
            answer: object = self.player.play(own, limit)
            time_ns, cpu_ns = perf_counter_ns() - start, thread_time_ns() - cpu_start
            reply = answer if isinstance(answer, Reply | SearchResult) else Reply(answer)  # type: ignore[arg-type]
            if fault := _fault(reply.move):
                raise Forfeit(Termination.ILLEGAL_MOVE, f"play returned {fault}")
            # Textbook minimax scores mate as infinity.
            score = None if reply.score is None else round(min(max(reply.score, -MATE), MATE))
            counts = {name: _whole(name, value) for name in _COUNTS if (value := getattr(reply, name)) is not None}
            return Answer(reply.move.uci(), score and int(score), counts, _words(reply.pv), time_ns, cpu_ns)

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        USUAL_REPETITION.set(self._spec.repetition)
        try:
            with modules_of(self._spec.path, self._spec.version).in_use():
                yield
        except Forfeit:
            raise
        except (Exception, SystemExit) as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self._spec.path]
            place = f" ({Path(self._spec.path).name}, line {frames[-1].lineno})" if frames else ""
            cause = hidden_module(error, Path(self._spec.path)) or error
            raise Forfeit(Termination.EXCEPTION, f"{type(error).__name__}: {cause}{place}") from error


def _fault(move: object) -> str | None:
    if not isinstance(move, chess.Move):
        return f"{move!r}, which is not a chess.Move"
    if not {move.from_square, move.to_square} <= _SQUARES or move.promotion not in _PIECES or move.drop not in _PIECES:
        return "a move with a square or promotion that does not exist"
    return None


def _whole(name: str, value: Any) -> int:
    if not 0 <= value < 2**53:
        raise ValueError(f"{name} cannot be {value}")
    return int(round(value))  # noqa: RUF046 - a subclass of int rounds to itself


def _words(pv: Any) -> list[str]:
    if isinstance(pv, str | chess.Move):
        raise TypeError(f"pv is a list of chess.Move, not {pv!r}")
    moves = [] if pv is None else list(pv)
    if fault := next(filter(None, map(_fault, moves)), None):
        raise TypeError(f"pv holds {fault}")
    return [move.uci() for move in moves]
