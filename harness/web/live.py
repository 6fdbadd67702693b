"""What the live page shows, kept up from the rows that a run appends.

`games.csv` has each side's totals, so the far larger `moves.csv` is read for the newest game alone.
"""

import contextlib
import math
import re
import time
import uuid
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine import Options
from harness.books.position import fen_key
from harness.config.sections import Sprt
from harness.errors import InputError
from harness.players.entrant import MOVES_A_GAME
from harness.running.stopping import SprtGate
from harness.store import layout
from harness.store.entrants import options_of
from harness.store.manifest import Manifest, is_chess960, read_manifest
from harness.store.owner import is_running
from harness.store.records import GameRecord, PositionRecord, Sighting
from harness.store.source import Source
from harness.store.tail import Tail, recent_moves
from harness.viewer.records import Record, entrant_limits, game_record
from harness.web.report_files import INDEX

_OUTCOMES = {1.0: "wins", 0.5: "draws", 0.0: "losses"}
_COPYING_S = 60
"""A copy of a folder gives its files new times, in any order. So rows may seem this much newer than their report."""
_NO_RUN: Manifest = {"config": {"entrants": [], "positions": None}, "planned_games": 0, "planned_positions": 0}


class LiveRun:
    """Only reads. It follows the folder: a run that is extended, deleted, or replaced by another."""

    def __init__(self, folder: Path, *, may_be_absent: bool = False) -> None:
        self.folder, self._stamp = folder, -1.0
        self._sample: int | None
        self._begin(self._read_manifest() if may_be_absent else read_manifest(folder))

    def _read_manifest(self) -> Manifest:
        self._stamp = modified_at(self.folder / layout.MANIFEST)
        try:
            return read_manifest(self.folder)
        except InputError:
            self._stamp = -1.0
            return _NO_RUN

    def _begin(self, manifest: Manifest) -> None:
        self._manifest, self._config = manifest, manifest["config"]
        self.name: str = self._config.get("name", self.folder.name)
        self._limits = entrant_limits(manifest)
        self.searches = {own["entrant"]: found for own in self._config["entrants"] if (found := _traceable(own))}
        self._games = Tail(self.folder / layout.GAMES, GameRecord)
        self._positions = Tail(self.folder / layout.POSITIONS, PositionRecord)
        self._forget_games()
        self._forget_positions()

    def state(self, known_game: int | None) -> dict[str, Any]:
        """Catch up with the files. The newest game is included unless it is `known_game`."""
        running = is_running(self.folder)  # First, so that a run that ends just now is not seen as stopped short.
        behind = self._catch_up()
        planned_games = self._planned_games()
        decided = bool(self._sprt and self._sprt.decided)
        games_over = decided or self._played >= planned_games
        planned_searches = self._planned_positions(games_over) * len(self._limits)
        modified = max(self._games.modified, self._positions.modified, modified_at(self.folder / layout.JUDGEMENTS))
        return {
            "name": self.name,
            "created": self._manifest.get("created"),
            "epoch": self._epoch,
            "running": running,
            "complete": self._manifest is not _NO_RUN and games_over and self._searches >= planned_searches,
            "report": self._report(modified),
            "behind": behind,
            "foreign": self._games.foreign or self._positions.foreign,
            "quiet_s": max(time.time() - modified, 0) if modified else 0,
            "games": {"done": self._played, "planned": planned_games},
            "searches": {"done": self._searches, "planned": planned_searches},
            "sprt": {"status": self._sprt.status, "decided": decided} if self._sprt else None,
            "entrants": [
                {
                    "name": (name := entrant["entrant"]),
                    "family": entrant.get("family", name),
                    "depth": entrant.get("depth"),
                    "limit": self._limits[name],
                    "trace": _how_to_trace(entrant) if name in self.searches else None,
                    "matches": dict(self._match_sums[name]),
                    "positions": dict(self._position_sums[name]),
                }
                for entrant in self._config["entrants"]
            ],
            "game": None if behind else self._newest_game(known_game),
        }

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self._config)

    def _report(self, data_modified: float) -> dict[str, Any] | None:
        index = self.folder / layout.REPORT / INDEX
        try:
            with index.open("rb") as page:
                written, head = modified_at(index), page.read(20_000)
        except OSError:
            return None
        language = re.search(rb'<html lang="([\w-]+)"', head)
        return {
            "path": str(index.absolute()),
            "written": written,
            "current": self._is_counted_in(head) and written + _COPYING_S >= data_modified,
            "language": language and language[1].decode(),
            "downloads": [name for name in ("report.docx", "tables.xlsx") if index.with_name(name).exists()],
        }

    def _is_counted_in(self, head: bytes) -> bool:
        """A report's subtitle counts its entrants, games, moves and test positions, in any language."""
        subtitle = re.search(rb'class="subtitle">([^<]*)', head)
        told = [int(own) for own in re.findall(rb"\d+", re.sub(rb"[.,]", b"", subtitle[1]))] if subtitle else []
        if self._config.get("matches"):
            del told[2:3]
        counts = len(self._limits), self._played, len(self._searched)
        return list(filter(None, told)) == list(filter(None, counts))

    def _planned_games(self) -> int:
        """A run by moves needs about so many, going by its games so far."""
        most: int = self._manifest["planned_games"]
        if not (moves := (self._config.get("matches") or {}).get("moves")):
            return most
        length = self._plies / self._played if self._plies else 2 * MOVES_A_GAME
        return min(most, self._played + max(math.ceil((moves - self._plies) / length), 0))

    def _planned_positions(self, games_over: bool) -> int:
        """The games may hold fewer different positions than the sample asks for."""
        planned: int = self._manifest["planned_positions"]
        if games_over and self._sample is None and (self._config["positions"] or {}).get("from"):
            with contextlib.suppress(OSError, ValueError):
                self._sample = _count_positions(self.folder, planned)
        return planned if self._sample is None else self._sample

    def _catch_up(self) -> bool:
        if (
            modified_at(self.folder / layout.MANIFEST) != self._stamp
            and (now := self._read_manifest()) != self._manifest
        ):
            self._begin(now)
        games, positions = self._games.read(), self._positions.read()
        if games.restarted:
            self._forget_games()
        if positions.restarted:
            self._forget_positions()
        # A row with a strange name or score is the report's to explain.
        for game in games.rows:
            with contextlib.suppress(KeyError):
                self._add_game(game)
        for search in positions.rows:
            with contextlib.suppress(KeyError):
                self._add_search(search)
        return games.more or positions.more

    def _forget_games(self) -> None:
        self._played, self._plies, self._epoch = 0, 0, uuid.uuid4().hex
        """The epoch tells a page that the games that it has seen are another run's."""
        self._sample = None
        self._newest: GameRecord | None = None
        self._match_sums = {name: Counter[str]() for name in self._limits}
        self._sprt = None
        if sprt := (self._config.get("matches") or {}).get("sprt"):
            self._sprt = SprtGate(Sprt.model_validate(sprt), next(iter(self._limits)))

    def _forget_positions(self) -> None:
        self._searches, self._searched = 0, set[str]()
        self._position_sums = {name: Counter[str]() for name in self._limits}

    def _add_game(self, game: GameRecord) -> None:
        white_moves = (game.plies + (game.opening_fen.split()[1:2] == ["w"])) // 2
        for name, points, nodes, time_ns, moves in (
            (game.white, game.white_score, game.white_nodes, game.white_time_ns, white_moves),
            (game.black, 1 - game.white_score, game.black_nodes, game.black_time_ns, game.plies - white_moves),
        ):
            sums = self._match_sums[name]
            sums[_OUTCOMES[points]] += 1
            _add_cost(sums, nodes, time_ns, moves)
        self._played, self._plies, self._newest = self._played + 1, self._plies + game.plies, game
        if self._sprt:
            self._sprt.admit(game, None)

    def _add_search(self, search: PositionRecord) -> None:
        sums = self._position_sums[search.entrant]
        _add_cost(sums, search.nodes, search.time_ns, 1)
        sums["searches"] += 1
        if search.solved is not None:
            sums["judged"] += 1
            sums["solved"] += search.solved
        self._searches += 1
        self._searched.add(search.position_id)

    def _newest_game(self, known_game: int | None) -> Record | None:
        game = self._newest
        if game is None or game.game_id == known_game:
            return None
        try:
            return game_record(
                game, recent_moves(self.folder / layout.MOVES, game.game_id, game.plies), is_chess960(self._manifest)
            )
        except (OSError, ValueError):
            return None


def size_of(config: dict[str, Any]) -> tuple[int, int]:
    """The entrants' own quotas together, and the sample of positions."""
    return sum(own["games"] or 0 for own in config["entrants"]), (config["positions"] or {}).get("sample") or 0


def modified_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def _count_positions(folder: Path, most: int) -> int:
    """How many different positions the games hold, counters aside, up to `most`."""
    keys: set[str] = set()
    for seen in Source(folder / layout.MOVES).records(Sighting):
        if len(keys) == most:
            break
        keys.add(fen_key(seen.fen))
    return len(keys)


def _traceable(entrant: dict[str, Any]) -> Options | None:
    """The page gives a timed search its recorded nodes as a budget. A plug-in's code is never run from a folder."""
    if entrant["kind"] != "builtin" or entrant["plugin"] or entrant["algorithm"] in ("mcts", "random"):
        return None
    return replace(options_of(entrant), time_ms=None, backend="compiled")


def _how_to_trace(entrant: dict[str, Any]) -> dict[str, bool]:
    return {
        "timed": bool(entrant["time_ms"] or entrant.get("tc")),
        "learns": entrant["keep"] == "game" or entrant["recall"],
    }


def _add_cost(sums: Counter[str], nodes: int | None, time_ns: int | None, moves: int) -> None:
    """What a player does not report is left out of its mean, not counted as 0."""
    for key, cost in (("nodes", nodes), ("time_ns", time_ns)):
        if cost is not None:
            sums[key] += cost
            sums[f"{key}_moves"] += moves
