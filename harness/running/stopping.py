"""Stop a match by SPRT at the same pair, however many workers play it."""

from harness.config.sections import Sprt
from harness.stats.sprt import SequentialTest
from harness.store.records import GameRecord
from harness.store.row_text import GameRows


class SprtGate:
    """Lets games through to the files in the schedule's order, and none after the deciding pair."""

    def __init__(self, sprt: Sprt, first_entrant: str) -> None:
        self._test = SequentialTest(**sprt.model_dump())
        self._first_entrant = first_entrant
        self._waiting: dict[int, tuple[GameRecord, GameRows | None]] = {}
        self._next_id = 1
        self._previous: GameRecord | None = None

    @property
    def decided(self) -> bool:
        return self._test.decision is not None

    @property
    def status(self) -> str:
        return f"LLR {self._test.llr:.2f} ({self._test.lower:.2f}, {self._test.upper:.2f})"

    def admit(self, summary: GameRecord, rows: GameRows | None) -> list[GameRows]:
        """The games that may be written now. `rows` is `None` for a game that is already in the files."""
        self._waiting[summary.game_id] = summary, rows
        released = []
        while self._next_id in self._waiting and not self.decided:
            game, rows = self._waiting.pop(self._next_id)
            self._next_id += 1
            if rows:
                released.append(rows)
            if self._previous and self._previous.pair_id == game.pair_id:
                pair = sorted((self._previous, game), key=lambda played: played.white != self._first_entrant)
                points = pair[0].white_score + 1 - pair[1].white_score
                self._test.add_pair(points, pair[0].moves_hash + pair[1].moves_hash)
            self._previous = game
        return released
