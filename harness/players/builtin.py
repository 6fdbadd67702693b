"""The project's own search as an entrant."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import chess

from engine import Options, Searcher, SearchResult
from engine.errors import CombinationError
from engine.options import OPTIONS, limit_suffix
from engine.signature import fingerprints
from engine.time_manager import Clock
from harness.players.entrant import CLOCK_KEYS, Entrant, Entry
from harness.players.protocol import Limit

_BRANCHING = 30
_NODES_A_SECOND = {"compiled": 3e7, "reference": 3e4}


@dataclass(frozen=True)
class BuiltinEntrant(Entrant):
    kind = "builtin"
    keys = (*OPTIONS, *CLOCK_KEYS)
    node_source = "plyground"
    defaults: ClassVar[dict[str, Any]] = Options().as_dict()

    player: Options

    @classmethod
    def read(cls, entry: Entry, name: str | None) -> list[Self]:
        valid: dict[Options, None] = {}
        skipped: list[CombinationError] = []
        for combination in entry.combinations():
            try:
                valid[Options.parse(combination)] = None
            except CombinationError as error:
                skipped.append(error)
        if not valid:
            raise entry.error(str(skipped[0]), *skipped[0].path)
        for cause, count in sorted(Counter(error.cause for error in skipped).items()):
            entry.note(f"skipped {count} of a list's combinations: {cause}")
        varied = [key for key in OPTIONS if len({getattr(options, key) for options in valid}) > 1]
        entrants = []
        for options in valid:
            family = _named_family(name, options, varied) if name else options.family
            limit = Limit(options.depth, options.nodes, options.time_ms)
            entrants.append(cls(family + limit_suffix(*limit), family, limit, options))
        return entrants

    def settings(self) -> dict[str, Any]:
        return self.player.as_dict()

    def fingerprints(self) -> dict[str, str]:
        return fingerprints(self.player)

    def start(self) -> "BuiltinPlayer":
        return BuiltinPlayer(self.player)

    @property
    def megabytes(self) -> int:
        return {"off": 1, "memo": 256}.get(self.player.table, self.player.table_mb)

    def seconds_a_move(self) -> float:
        """A middlegame search, to within a factor of ten or so. Ordering takes the tree toward its square root."""
        options = self.player
        if options.algorithm == "random":
            return 0.0
        aids = (options.killer != "off") + (options.captures != "off") + (options.table == "on") + options.history
        exponent = 1.0 if options.algorithm == "minimax" else 0.82 - 0.06 * aids
        nodes = min(_BRANCHING ** (exponent * options.depth) if options.depth else math.inf, options.nodes or math.inf)
        return float(min(nodes / _NODES_A_SECOND[options.backend], super().seconds_a_move() or math.inf))


def _named_family(name: str, options: Options, varied: list[str]) -> str:
    """Under a given name, only the options that the entry's lists vary are spelled out."""
    shown = [options.tag(key) for key in varied if key in options.changed() or key == "evaluation"]
    return "+".join(filter(None, [name, options.algorithm if "algorithm" in varied else "", *shown]))


class BuiltinPlayer:
    declines_finished_games = True
    spent_ns: int | None = None

    def __init__(self, options: Options) -> None:
        self._searcher = Searcher(**vars(options))

    def play(self, board: chess.Board, clock: Clock | None = None) -> SearchResult:
        return self._searcher.search(board)

    def new_game(self, seed: int) -> None:
        self._searcher.new_game(seed)

    def stop(self) -> None:
        self._searcher.stop()

    def close(self) -> None:
        """It holds nothing but memory."""
