"""Stop the matches at the same game, however many workers play them."""

from abc import ABC, abstractmethod

from harness.config.sections import Sprt
from harness.store.records import GameRecord
from harness.store.row_text import GameRows


class Gate(ABC):
    """Lets games through to the files in the schedule's order, and none after the deciding one."""

    decided = False
    status = ""

    def __init__(self) -> None:
        self._waiting: dict[int, tuple[GameRecord, GameRows | None]] = {}
        self._next_id = 1

    def admit(self, summary: GameRecord, rows: GameRows | None) -> list[GameRows]:
        """The games that may be written now. `rows` is `None` for a game that is already in the files."""
        self._waiting[summary.game_id] = summary, rows
        released = []
        while self._next_id in self._waiting and not self.decided:
            game, rows = self._waiting.pop(self._next_id)
            self._next_id += 1
            if rows:
                released.append(rows)
            self._count(game)
        return released

    @abstractmethod
    def _count(self, game: GameRecord) -> None: ...


class MovesGate(Gate):
    def __init__(self, wanted: int) -> None:
        super().__init__()
        self._left = wanted

    def _count(self, game: GameRecord) -> None:
        self._left -= game.plies
        self.decided = self._left <= 0


class SprtGate(Gate):
    def __init__(self, sprt: Sprt, first_entrant: str) -> None:
        from harness.stats.sprt import SequentialTest  # Late: SciPy's solvers take half a second to import.

        super().__init__()
        self._test, self._first_entrant = SequentialTest(**sprt.model_dump()), first_entrant
        self._previous: GameRecord | None = None

    def _count(self, game: GameRecord) -> None:
        test = self._test
        if self._previous and self._previous.pair_id == game.pair_id:
            pair = sorted((self._previous, game), key=lambda played: played.white != self._first_entrant)
            test.add_pair(pair[0].white_score + 1 - pair[1].white_score, pair[0].moves_hash + pair[1].moves_hash)
        self._previous, self.decided = game, test.decision is not None
        self.status = f"LLR {test.llr:.2f} ({test.lower:.2f}, {test.upper:.2f})"
