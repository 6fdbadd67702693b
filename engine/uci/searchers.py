"""The searchers that a session keeps between moves, so that no move waits for one."""

import threading

from engine.options import Options
from engine.searcher import Searcher

_SPARE_NODES = 20_000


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
                    self.spare = _spare_for(options)
                self._player = Searcher(seed=seed + game, **vars(options))
            elif self._game != (game, seed):
                self._player.new_game(seed + game)
            self._game = game, seed
            return self._player


def is_compiled(options: Options) -> bool:
    return options.algorithm != "random" and options.backend == "compiled"


def _spare_for(options: Options) -> Searcher:
    """It runs on the player's own build, so nothing more is compiled or loaded for it."""
    if options.algorithm == "mcts":
        return Searcher(algorithm="mcts", nodes=_SPARE_NODES, tree_mb=1)
    return Searcher(nodes=_SPARE_NODES, captures="mvv_lva" if options.is_plain else "see", quiescence=True)
