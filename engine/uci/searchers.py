"""The searchers that a session keeps between moves, so that no move waits for one."""

import subprocess
import sys
import threading
from pathlib import Path

from engine.options import Options
from engine.searcher import Searcher

_SPARE_NODES = 20_000
_LONGEST_LOAD_S = 6
"""Any longer, and the engine is being compiled. GUIs wait for ten seconds or more."""


class Searchers:
    def __init__(self) -> None:
        self.spare: Searcher | None = None
        """For a search of a few milliseconds that leaves the player's own tables alone."""
        self._player: Searcher | None = None
        self._game = 0, 0
        self._building = threading.Lock()

    @property
    def loading(self) -> bool:
        """Whether a thread is still waiting for the compiler."""
        return self._building.locked()

    def player(self, options: Options, seed: int, game: int) -> Searcher:
        """The same searcher for as long as the options hold, since it carries what `keep: game` keeps."""
        with self._building:
            if self._player is None or self._player.options != options:
                self._player = None  # Frees the old table first.
                if is_compiled(options):
                    self.spare = Searcher(seed=seed, **_spare_for(options))
                self._player = Searcher(seed=seed + game, **vars(options))
            elif self._game != (game, seed):
                self._player.new_game(seed + game)
            self._game = game, seed
            return self._player

    def get_ready(self, options: Options, seed: int, game: int) -> None:
        """Like `player`. A GUI may lose patience with the compiler and kill the engine, and would do so at every start.

        So a second process then waits for the same build, and compiles it if this one is gone.
        """
        command = [sys.executable, "-c", f"import engine; engine.Searcher(**{_spare_for(options)})"]
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        how = {"cwd": Path(__file__).parents[2], "start_new_session": True, **quiet}
        heir = threading.Timer(_LONGEST_LOAD_S, subprocess.Popen, [command], how)
        heir.start()
        try:
            self.player(options, seed, game)
        finally:
            heir.cancel()


def is_compiled(options: Options) -> bool:
    return options.algorithm != "random" and options.backend == "compiled"


def mate_finder(options: Options, limits: dict[str, int]) -> Options:
    """In place of the player, whose prunings and reductions would hide a mate at just its depth."""
    return Options.parse(_spare_for(options) | {"table": "on", "killer": "recent", "history": True} | limits)


def _spare_for(options: Options) -> dict[str, object]:
    """It runs on the player's own build, so nothing more is compiled or loaded for it."""
    if options.algorithm == "mcts":
        return {"algorithm": "mcts", "nodes": _SPARE_NODES, "tree_mb": 1}
    return {"nodes": _SPARE_NODES, "captures": "mvv_lva" if options.is_plain else "see", "quiescence": True}
