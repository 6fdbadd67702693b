"""Units of work. A job carries all it needs, so any worker, here or on another machine, can do it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import perf_counter
from typing import NamedTuple

from harness.books.position import Position
from harness.matches.clocks import SideClock
from harness.matches.judging import graded, own_move, worth
from harness.matches.referee import Rules, make_reply, play_game
from harness.matches.tablebase import Tablebase
from harness.players.entrant import Entrant
from harness.players.protocol import Forfeit
from harness.players.roster import Abandoned, Roster
from harness.store.layout import Added
from harness.store.records import GameRecord, Judgement
from harness.store.row_text import GameRows, game_rows, position_row


class Done(NamedTuple):
    rows: GameRows | dict[tuple[str, str], str] | list[Judgement] | tuple[GameRecord, ...]
    seconds: dict[str, float]
    """The job's wall time, shared out among its entrants, for the estimate of time left."""
    failure: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class GameJob:
    event: str
    game_id: int
    pair_id: int
    white: Entrant
    black: Entrant
    opening: Position
    rules: Rules
    seed: int
    added: Added

    @property
    def entrants(self) -> list[Entrant]:
        return [self.white, self.black]

    def __str__(self) -> str:
        return f"game {self.game_id} ({self.white.name} against {self.black.name})"

    def run(self, roster: Roster) -> Done:
        start = perf_counter()
        # In self-play each side is a player of its own, so that neither sees what the other has found.
        black = (
            replace(self.black, name=f"{self.black.name} as Black")
            if self.white.name == self.black.name
            else self.black
        )
        players = roster.player(self.white), roster.player(black)
        controls = self.white.control, self.black.control
        fen, chess960 = self.opening.fen, self.opening.chess960
        game = play_game(*players, fen, self.rules, self.seed, lambda: _checkpoint(roster), controls, chess960)
        rows = game_rows(self.event, self.game_id, self.pair_id, self.white, self.black, self.opening, game, self.added)
        white_lead = sum((ply.reply.time_ns or 0) * (1 if ply.color else -1) for ply in game.plies) / 1e9
        elapsed = perf_counter() - start
        seconds = {self.white.name: (elapsed + white_lead) / 2}
        seconds[self.black.name] = seconds.get(self.black.name, 0) + (elapsed - white_lead) / 2
        verdict = "drawn on a fallen flag" if game.white_score == 0.5 else "forfeited"
        return Done(rows, seconds, f"{self} is {verdict} ({game.termination}) by {game.detail}" if game.detail else "")


@dataclass(frozen=True)
class PositionJob:
    """One position for several entrants in turn, so that the times to be compared come from one worker."""

    position: Position
    entrants: list[Entrant]
    seed: int
    added: Added
    judge: Tablebase | None = None

    def __str__(self) -> str:
        return f"position {self.position.name}"

    def run(self, roster: Roster) -> Done:
        board, rows, seconds, failure = self.position.board(), {}, {}, ""
        for entrant in self.entrants:
            _checkpoint(roster)
            start, player, reply, error = perf_counter(), roster.player(entrant), None, ""
            try:
                player.new_game(self.seed)
                reply = make_reply(player, board.copy(), entrant.control and SideClock(entrant.control))
            except Forfeit as forfeit:
                error = f"{forfeit.termination}: {forfeit.detail}"
                failure = f"{entrant.name} failed on {self} ({error})"
            grade = graded(self.judge, self.position.fen, reply and reply.move) if self.judge else {}
            row = position_row(self.position, entrant, board, reply, error, self.added, grade)
            rows[self.position.name, entrant.name] = row
            seconds[entrant.name] = perf_counter() - start
        return Done(rows, seconds, failure)


@dataclass(frozen=True)
class JudgeJob:
    """The moves of one position that have no score yet. If the judge fails, those before are kept."""

    judge: Entrant
    position: Position
    moves: list[str]
    earlier: Judgement | None
    """Any that the position has. Its best move stands, so that old and new losses are measured from one score."""

    @property
    def entrants(self) -> list[Entrant]:
        return [self.judge]

    def __str__(self) -> str:
        return f"the judging of position {self.position.name}"

    def run(self, roster: Roster) -> Done:
        start, rows, failure = perf_counter(), [], ""
        try:
            for judgement in self._judgements(roster):
                rows.append(judgement)
        except Forfeit as forfeit:
            failure = f"{self} failed ({forfeit.termination}: {forfeit.detail})"
        return Done(rows, {self.judge.name: perf_counter() - start}, failure)

    def _judgements(self, roster: Roster) -> Iterator[Judgement]:
        judge, fen, earlier = roster.player(self.judge), self.position.fen, self.earlier
        if earlier:
            best, best_score = earlier.best_move, earlier.best_score
        else:
            best = own_move(judge, self.position)
            _checkpoint(roster)
            found = worth(judge, self.position, best)
            best_score = found.score
            yield Judgement(fen, best, *found, best, best_score)
        for move in self.moves:
            _checkpoint(roster)
            if move != best:
                yield Judgement(fen, move, *worth(judge, self.position, move), best, best_score)
            elif earlier:  # Its own row was deleted, and the others still hold its score.
                yield Judgement(fen, best, best_score, None, None, best, best_score)


Job = GameJob | PositionJob | JudgeJob


def _checkpoint(roster: Roster) -> None:
    if roster.abandoned:
        raise Abandoned
