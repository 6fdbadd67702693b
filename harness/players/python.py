"""A user's Python class as an entrant. Whatever it does wrong loses that game, and no more."""

import ast
import contextlib
import hashlib
import random
import re
import sys
import traceback
import types
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter_ns, thread_time_ns
from typing import Any, Self

import chess

from engine import OptionError, Options, SearchResult, values
from engine.clocks import SHORTEST_CPU_NS
from engine.constants import MATE
from engine.options import LATER_COUNTERS, LIMITS
from engine.reference import ReferenceSearch
from engine.signature import fingerprints
from engine.time_manager import Clock
from harness.clashes import hidden_module
from harness.files.text import read_text
from harness.players.entrant import CLOCK_KEYS, Entrant, Entry, Trial
from harness.players.prints import showing_prints
from harness.players.protocol import Forfeit, Limit, Player, Reply
from harness.players.termination import Termination
from harness.seeds import derive

_MEASURED = (*Reply._fields[1:], *LATER_COUNTERS)
_TRIAL = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
_TIGHT_AND_LOOSE = {"nodes": (1, 20_000), "time_ms": (1, 500)}


@dataclass(frozen=True)
class PythonClass:
    written: str
    path: str
    class_name: str
    source: str
    """The file's text when the run began. Workers run this, so a later edit cannot mix into the run."""


@dataclass(frozen=True)
class PythonEntrant(Entrant):
    kind = "python"
    keys = (*LIMITS, *CLOCK_KEYS, "python", "options")
    node_source = "the player's own count"

    player: PythonClass

    @classmethod
    def read(cls, entry: Entry, name: str | None) -> list[Self]:
        found = entry.read("python", lambda spec: find_python_class(spec, entry.folder))
        if found is None:
            raise entry.error("python has no value; name the program", "python")
        return cls.for_each_limit(entry, name or found.class_name, found)

    def settings(self) -> dict[str, Any]:
        return {"python": self.player.written}

    def inputs(self) -> dict[str, str]:
        return {self.player.written.rpartition(":")[0]: hashlib.sha256(self.player.source.encode()).hexdigest()}

    def fingerprints(self) -> dict[str, str]:
        """Which of our options a class uses cannot be known. One that imports the engine gets those of its core."""
        uses_engine = re.search(r"^\s*(from|import)\s+engine\b", self.player.source, re.MULTILINE)
        return fingerprints(Options.parse({"backend": "reference"})) if uses_engine else {}

    def check(self, *, run_python: bool) -> Trial:
        if run_python:
            with showing_prints():
                self._try_out()
        return Trial()

    def start(self) -> "PythonPlayer":
        return PythonPlayer(self.player, self.limit, self.options)

    def _try_out(self) -> None:
        """The reference search has no budgets and few techniques, so a subclass of it is asked for a move too."""
        player = self.start()
        player.new_game(0)
        if isinstance(player.instance, ReferenceSearch):
            self._trial_nodes(Limit(*(value and 1 for value in self.limit)))
            for key, budgets in _TIGHT_AND_LOOSE.items():
                if getattr(self.limit, key):
                    tight, loose = (self._trial_nodes(Limit(depth=3, **{key: budget})) for budget in budgets)
                    if tight is not None and tight == loose:
                        cause = f"{self.player.class_name} ignores {key}, as the reference search has no budgets"
                        raise Forfeit(Termination.EXCEPTION, f"{cause}; give it a depth instead", key)

    def _trial_nodes(self, limit: Limit) -> int | None:
        """Raises `Forfeit` for an option that the search lacks. Other faults are left to lose their games."""
        player = PythonPlayer(self.player, limit, self.options)
        player.new_game(0)
        try:
            nodes = player.play(chess.Board(_TRIAL)).nodes
        except Forfeit as failure:
            if isinstance(failure.__cause__, OptionError):
                raise Forfeit(failure.termination, str(failure.__cause__), "options") from None
            return None
        return getattr(player.instance, "counts", {}).get("nodes") if nodes is None else nodes


def find_python_class(spec: object, folder: Path) -> PythonClass:
    written = values.path(spec)
    file, _, class_name = written.rpartition(":")
    if not file or not class_name.isidentifier():
        raise ValueError(f"expected 'file.py:Class', got {values.describe(spec)}")
    path = folder / file
    source = read_text(path)
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno}: {error.msg}") from None
    classes = [node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    others = [getattr(node, field, None) for node in ast.walk(tree) for field in ("id", "name", "asname")]
    if class_name not in others:
        raise ValueError(
            f"{path} has no class {class_name}" + (f"; {values.suggest(class_name, classes)}" * bool(classes))
        )
    return PythonClass(written, str(path.absolute()), class_name, source)


class PythonPlayer:
    declines_finished_games = False
    spent_ns: int | None = None

    def __init__(self, spec: PythonClass, limit: Limit, options: dict[str, Any]) -> None:
        self._spec, self._limit, self._options = spec, limit, options
        self.instance: Player

    def new_game(self, seed: int) -> None:
        import numpy as np  # Late, so that reading a config does not wait for it.

        with self._guard():
            factory = getattr(_import(self._spec), self._spec.class_name)
            random.seed(seed)
            np.random.seed(seed % 2**32)
            self.instance = factory(**self._options)
        if not callable(getattr(self.instance, "play", None)):
            raise Forfeit(Termination.EXCEPTION, f"{self._spec.class_name} has no method play(self, board, limit)")

    def play(self, board: chess.Board, clock: Clock | None = None) -> Reply:
        own = board.copy()
        with self._guard():
            cpu_start, start = thread_time_ns(), perf_counter_ns()
            answer: object = self.instance.play(own, self._limit.under(clock))
            time_ns, cpu_ns = perf_counter_ns() - start, thread_time_ns() - cpu_start
        fields = answer if isinstance(answer, Reply | SearchResult) else Reply(answer)  # type: ignore[arg-type]
        move = fields.move
        if not isinstance(move, chess.Move):
            raise Forfeit(Termination.ILLEGAL_MOVE, f"play returned {move!r}, which is not a chess.Move")
        if not {move.from_square, move.to_square} <= _SQUARES or move.promotion not in (None, *chess.PIECE_TYPES):
            raise Forfeit(
                Termination.ILLEGAL_MOVE, "play returned a move with a square or promotion that does not exist"
            )
        if board.is_legal(move):
            move = board.parse_uci(move.uci())  # python-chess also lets castling be spelled e1h1
        with self._guard():
            counts = {name: _whole(name, getattr(fields, name)) for name in _MEASURED}
        reported = {name: value for name, value in counts.items() if value is not None}
        too_short = reported.setdefault("time_ns", time_ns) < SHORTEST_CPU_NS
        return Reply(move, **{"cpu_ns": None if too_short else cpu_ns, **reported})

    def stop(self) -> None:
        """Python code cannot be stopped from outside."""

    def close(self) -> None:
        """It holds nothing but memory."""

    @contextlib.contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self._spec.path]
            place = f" ({Path(self._spec.path).name}, line {frames[-1].lineno})" if frames else ""
            cause = hidden_module(error, Path(self._spec.path)) or error
            raise Forfeit(Termination.EXCEPTION, f"{type(error).__name__}: {cause}{place}") from error


_SQUARES = set(chess.SQUARES)


def _whole(name: str, value: Any) -> int | None:
    if name == "score" and value is not None:
        value = min(max(value, -MATE), MATE)  # Textbook minimax scores mate as infinity.
    elif value is not None and not 0 <= value < 2**53:
        raise ValueError(f"{name} cannot be {value}")
    return None if value is None else round(value)


def _import(spec: PythonClass) -> types.ModuleType:
    name = f"plyground_entrant_{derive(spec.path, spec.source):x}"
    if name not in sys.modules:
        if (folder := str(Path(spec.path).parent)) not in sys.path:
            sys.path.append(folder)
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = spec.path
        try:
            exec(compile(spec.source, spec.path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
