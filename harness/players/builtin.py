"""The project's own search as an entrant."""

import itertools
import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from time import perf_counter_ns
from typing import Any, Self

import chess

from engine import OptionError, Options, PluginError, Searcher, SearchResult
from engine.errors import CombinationError, EndlessLoop
from engine.options import OPTIONS
from engine.signature import fingerprints
from engine.time_manager import ENDLESS, Clock, allot
from harness.errors import RunError
from harness.players.entrant import CLOCK_KEYS, Entrant, Entry, Trial, name_of, read_controls
from harness.players.outside import Patience, read_timeout
from harness.players.plugin_trial import try_plugin
from harness.players.protocol import Forfeit, Limit
from harness.players.retiming import Retimer, search_in_time
from harness.players.termination import Termination
from harness.players.time_control import TimeControl

_BRANCHING = 30
_NODES_A_SECOND = {"compiled": 3e7, "reference": 3e4, "mcts": 5e6}


@dataclass(frozen=True)
class BuiltinEntrant(Entrant):
    kind = "builtin"
    keys = (*OPTIONS, *CLOCK_KEYS, "timeout_s")
    node_source = "plyground"

    player: Options
    timeout_s: float | None = None
    """Only with a plug-in."""

    @classmethod
    def read(cls, entry: Entry, name: str | None) -> list[Self]:
        valid: dict[tuple[Options, TimeControl | None], Limit] = {}
        skipped: list[CombinationError] = []
        for combination, control in itertools.product(entry.combinations(), read_controls(entry)):
            try:
                options = _under_a_clock(combination) if control else Options.parse(combination)
            except CombinationError as error:
                skipped.append(error)
                continue
            except OptionError as error:
                raise entry.invalid(str(error), *error.path) from None
            nodes = options.nodes and combination.get("nodes") if control else options.nodes
            valid[options, control] = Limit(options.depth, nodes, options.time_ms)
        if not valid:
            raise entry.error(str(skipped[0]), *skipped[0].path)
        for cause, count in sorted(Counter(error.cause for error in skipped).items()):
            entry.note(f"skipped {count} of a list's combinations: {cause}")
        varied = [key for key in OPTIONS if len({getattr(options, key) for options, _ in valid}) > 1]
        entrants = []
        for (options, control), limit in valid.items():
            family = _named_family(name, options, varied) if name else options.family
            entrants.append(cls(name_of(family, limit, control), family, limit, options, control=control))
        timeout_s = read_timeout(entry)
        if timeout_s and not any(options.plugin for options, _ in valid):
            raise entry.error("timeout_s is for a plug-in, a UCI engine or a Python class; use time_ms", "timeout_s")
        return [replace(own, timeout_s=timeout_s) if own.player.plugin else own for own in entrants]

    def settings(self) -> dict[str, Any]:
        return self.player.as_dict() | ({"timeout_s": self.timeout_s} if self.timeout_s else {})

    def check(self, *, run_python: bool, limits: Collection[str] = ()) -> Trial:
        if self.player.plugin:
            try_plugin(self.player, self.timeout_s)
        return Trial()

    def fingerprints(self) -> dict[str, str]:
        return fingerprints(self.player)

    def start(self) -> "BuiltinPlayer":
        paced = not any(self.limit)
        return _WithPlugin(self, paced) if self.player.plugin else BuiltinPlayer(self.player, paced)

    @property
    def megabytes(self) -> int:
        if self.player.algorithm == "mcts":
            return self.player.tree_mb
        return {"off": 1, "memo": 256}.get(self.player.table, self.player.table_mb)

    def seconds_a_move(self) -> float:
        """A middlegame search, to within a factor of ten or so. Ordering takes the tree toward its square root."""
        options = self.player
        if options.algorithm == "random":
            return 0.0
        aids = (
            (options.killer != "off")
            + (options.captures != "off")
            + (options.table in ("on", "deep"))
            + options.history
        )
        aids += 2 * ((options.null_move != "off") + options.lmr + options.late_move_pruning)
        exponent = 1.0 if options.algorithm == "minimax" else 0.82 - 0.06 * aids
        nodes = min(_BRANCHING ** (exponent * options.depth) if options.depth else math.inf, options.nodes or math.inf)
        speed = _NODES_A_SECOND["mcts" if options.algorithm == "mcts" else options.backend]
        return float(min(nodes / speed, super().seconds_a_move() or math.inf))


def _named_family(name: str, options: Options, varied: list[str]) -> str:
    """Under a given name, only the options that the entry's lists vary are spelled out."""
    if options.preset != "off":
        departing = [key for key in varied if key in options.given() and key != "preset"]
        preset = options.preset if "preset" in varied else ""
        return "+".join(filter(None, [name, preset, *map(options.difference, departing)]))
    shown = [options.tag(key) for key in varied if key in options.named() or key == "evaluation"]
    return "+".join(filter(None, [name, options.algorithm if "algorithm" in varied else "", *shown]))


def _under_a_clock(given: dict[str, Any]) -> Options:
    """The search must deepen, so as to have a move whenever it is stopped. A budget that is never met does that."""
    if given.get("algorithm") == "random":
        return Options.parse(given)
    if given.get("backend") == "reference":
        raise CombinationError("the reference backend cannot keep to a clock", "tc", fix="use backend: compiled")
    return Options.parse({"nodes": ENDLESS} | given)


class BuiltinPlayer:
    declines_finished_games = True
    spent_ns: int | None = None

    def __init__(self, options: Options, paced: bool) -> None:
        """`paced` is for one that has no limit but its clock."""
        self._searcher, self._paced = Searcher(**vars(options)), paced
        self._search_by_work = Retimer(self._searcher).search

    def play(self, board: chess.Board, clock: Clock | None = None) -> SearchResult:
        if clock:
            time = allot(clock, paced=self._paced, anytime=self._searcher.options.algorithm == "mcts")
            return search_in_time(self._searcher, board, time)
        return search_in_time(self._searcher, board) if self._searcher.options.time_ms else self._search_by_work(board)

    def new_game(self, seed: int) -> None:
        self._searcher.new_game(seed)

    def stop(self) -> None:
        self._searcher.stop()

    def close(self) -> None:
        """It holds nothing but memory."""


class _WithPlugin(BuiltinPlayer):
    """A plug-in that is too slow forfeits the game. Any other fault stops the run, as its later rows would mislead."""

    def __init__(self, entrant: BuiltinEntrant, paced: bool) -> None:
        super().__init__(entrant.player, paced)
        self._name = entrant.name
        self._patience = entrant.timeout_s and Patience(entrant.timeout_s + (entrant.limit.time_ms or 0) / 1000)

    def play(self, board: chess.Board, clock: Clock | None = None) -> SearchResult:
        patience = None if clock else self._patience
        deadline = perf_counter_ns() + int(patience.seconds * 1e9) if patience else 0
        self._searcher.stop_at(deadline)
        try:
            found = super().play(board, clock)
        except EndlessLoop as error:
            raise Forfeit(Termination.TIMEOUT, str(error)) from None
        except PluginError as error:
            raise RunError(
                f"{error} ({self._name}, searching {board.fen()}); a changed file starts a new run"
            ) from None
        if patience and perf_counter_ns() >= deadline:
            raise patience.forfeit()
        return found
