"""The project's own search as a player."""

from engine import Options, Searcher


class BuiltinSeat:
    declines_finished_games = True

    def __init__(self, options: Options) -> None:
        self._searcher = Searcher(**options.as_dict())
        self.play = self._searcher.search

    def new_game(self, seed: int) -> None:
        self._searcher.new_game(seed)

    def stop(self) -> None:
        self._searcher.stop()

    def close(self) -> None:
        """It holds nothing but memory."""
