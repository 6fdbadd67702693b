"""A `python` entry: its keys, its inputs and its trial."""

import contextlib
import functools
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import chess

from engine import Options
from engine.options import LIMITS
from engine.signature import fingerprints
from harness.files.imports import imports_in
from harness.players import trial
from harness.players.entrant import CLOCK_KEYS, Entrant, Entry, Trial
from harness.players.inputs import Input, Named, named_in
from harness.players.limits import UNITS
from harness.players.outside import DEFAULT_TIMEOUT_S, Patience, read_timeout
from harness.players.protocol import Forfeit, Limit
from harness.players.python.host import HostLost
from harness.players.python.player import PythonPlayer
from harness.players.python.source import PythonClass, find_python_class
from harness.players.termination import Termination
from harness.seeds import derive

_MOST_IN_A_TRIAL = {"depth": 2, "nodes": 2000, "time_ms": 100}


@dataclass(frozen=True)
class PythonEntrant(Entrant):
    kind = "python"
    keys = (*LIMITS, *CLOCK_KEYS, "python", "options", "timeout_s")
    node_source = "the player's own count"

    player: PythonClass
    timeout_s: float | None = None
    """There is no default without a clock: a search in Python may rightly take hours, and any would forfeit it."""
    uses_engine: bool = False

    @classmethod
    def read(cls, entry: Entry, name: str | None) -> list[Self]:
        found = entry.read("python", lambda spec: find_python_class(spec, entry.folder))
        if found is None:
            raise entry.error("python has no value; name the program", "python")
        timeout_s, entrants = read_timeout(entry), cls.for_each_limit(entry, name or found.class_name, found)
        return [replace(own, timeout_s=timeout_s or (DEFAULT_TIMEOUT_S if own.control else None)) for own in entrants]

    def settings(self) -> dict[str, Any]:
        return {"python": self.player.written} | ({"timeout_s": self.timeout_s} if self.timeout_s else {})

    def named_files(self) -> Iterator[Named]:
        """A class runs in the working folder, and may look beside its own file."""
        return named_in(self.options, [self.folder, Path(), Path(self.player.path).parent])

    def with_files(self, files: tuple[Input, ...]) -> Self:
        sources = [own.source or own.content() for own in files if own.is_code]
        uses_engine = any(name.partition(".")[0] == "engine" for own in sources for _, name in imports_in(own))
        player = replace(self.player, version=derive(*(own.digest for own in files)))
        return replace(self, files=files, player=player, uses_engine=uses_engine)

    def fingerprints(self) -> dict[str, str]:
        """Which of our options a class uses cannot be known. One that imports the engine gets those of its core."""
        return fingerprints(Options.parse({"backend": "reference"})) if self.uses_engine else {}

    def check(self, *, run_python: bool, limits: Collection[str] = ()) -> Trial:
        if not run_python:
            return Trial()
        asked = {key: min(getattr(self.limit, key) or most, most) for key, most in _MOST_IN_A_TRIAL.items()}
        asked["tc"] = trial.CLOCK.time_ms
        with contextlib.closing(self.start()) as player:
            try:
                player.new_game(0)
                self._vet(player, limits)
            except HostLost as lost:
                raise Forfeit(Termination.CRASH, str(lost)) from None
            if not limits and player.host.footprints is not None:  # Only a move shows the files that `play` reads.
                with contextlib.suppress(Forfeit, HostLost):
                    player.new_game(0)
                    short = Limit(*(given and asked[key] for key, given in self.limit._asdict().items()))
                    player.ask(chess.Board(trial.POSITION), short, self.control and trial.CLOCK, trial.PATIENCE)
            search = functools.partial(self._trial_search, player)
            cold = trial.try_warm_up(self.family, search) if "tc" in limits else ()
            kept = trial.try_limits(self.family, search, {key: asked[key] for key in limits}, exact=False)
            return Trial(warnings=(*cold, *kept))

    def start(self) -> PythonPlayer:
        return PythonPlayer(self, self.timeout_s)

    def _vet(self, player: PythonPlayer, limits: Collection[str]) -> None:
        """A class that is too slow for this shows nothing by it."""
        patience = Patience(max(self.timeout_s or DEFAULT_TIMEOUT_S, trial.PATIENCE.seconds))
        try:
            player.host.call(patience, "vet", self.name, self.player, self.options, self.limit, limits)
        except Forfeit as failure:
            if failure.termination != Termination.TIMEOUT:
                raise

    def _trial_search(self, player: PythonPlayer, board: chess.Board, key: str, value: int) -> float | None:
        """A `trial.Search`. The entry's other limits stay, since a class may count on them."""
        limit = self.limit if key == "tc" else self.limit._replace(**{key: value})
        try:
            player.new_game(0)
            answer = player.ask(board, limit, trial.CLOCK if self.control else None, trial.PATIENCE)
        except HostLost as lost:
            raise Forfeit(Termination.CRASH, str(lost)) from None
        except Forfeit as failure:
            if failure.termination == Termination.TIMEOUT:
                raise TimeoutError from None
            raise
        return answer.time_ns / 1e6 if UNITS[key] == "ms" else answer.counts.get(key)
