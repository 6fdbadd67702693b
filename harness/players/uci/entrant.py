"""A `uci` entry: its keys, its inputs and its trial."""

import contextlib
import functools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import chess

from engine.options import LIMITS
from harness.players import trial
from harness.players.entrant import CLOCK_KEYS, Entrant, Entry, Trial, read_controls
from harness.players.inputs import Named
from harness.players.limits import UNITS, overruns
from harness.players.outside import DEFAULT_TIMEOUT_S, read_timeout
from harness.players.protocol import Forfeit, Limit
from harness.players.termination import Termination
from harness.players.uci.files import named_files
from harness.players.uci.info import SearchInfo
from harness.players.uci.player import UciPlayer, go_command
from harness.players.uci.program import UciProgram, find_uci_program


@dataclass(frozen=True)
class UciEntrant(Entrant):
    kind = "uci"
    keys = (*LIMITS, *CLOCK_KEYS, "uci", "options", "timeout_s")
    node_source = "the engine's own count"

    player: UciProgram

    @classmethod
    def read(cls, entry: Entry, name: str | None) -> list[Self]:
        timeout_s = read_timeout(entry) or DEFAULT_TIMEOUT_S
        program = entry.read("uci", lambda command: find_uci_program(command, entry.folder, timeout_s))
        if not any(entry.combinations()) and not any(read_controls(entry)):
            raise entry.error("a UCI engine needs a limit: depth, nodes, time_ms or tc")
        if program is None:
            raise entry.error("uci has no value; name the program", "uci")
        return cls.for_each_limit(entry, name or Path(program.argv[0]).stem, program)

    def settings(self) -> dict[str, Any]:
        return {"uci": self.player.written, "timeout_s": self.player.timeout_s}

    def named_files(self) -> Iterator[Named]:
        return named_files(self.player, self.options)

    def locate(self, path: Path) -> Path:
        return Path(self.player.here()[0][0]) if path == Path(self.player.argv[0]) else path

    def check(self, *, run_python: bool, limits: Collection[str] = ()) -> Trial:
        # Only a large budget of nodes tells an engine that ignores it from one that counts in thousands.
        asked = {"depth": 3, "nodes": 20_000, "time_ms": min(self.limit.time_ms or 1, 200), "tc": trial.CLOCK.time_ms}
        with contextlib.closing(self.start()) as player:
            player.new_game(0)
            search = functools.partial(self._trial_search, player)
            warnings = trial.try_limits(self.family, search, {key: asked[key] for key in limits}, exact=True)
        return Trial(player.id_name, warnings)

    def start(self) -> UciPlayer:
        return UciPlayer(self)

    @property
    def megabytes(self) -> int:
        return 100

    def _trial_search(self, player: UciPlayer, board: chess.Board, key: str, value: int) -> float | None:
        """A `trial.Search`. Each limit is tried alone, but the clock with the others, which may switch it off."""
        limit, clock = (self.limit, trial.CLOCK) if key == "tc" else (Limit(**{key: value}), None)
        info, timed = SearchInfo(), UNITS[key] == "ms"

        def counted() -> int | None:
            return None if timed else player.possible_counts(info.counts()).get(key)

        player.new_game(0)
        try:
            go = go_command(limit, clock, board.turn)
            player.search(board, go, info, trial.PATIENCE, enough=lambda: overruns(key, value, counted() or 0))
        except Forfeit as failure:
            if failure.termination != Termination.TIMEOUT:
                raise
            if counted() is None:
                raise TimeoutError from None
            return None  # It is slow, and still within its limit.
        return (player.spent_ns or 0) / 1e6 if timed else counted()
