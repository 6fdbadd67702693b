"""A game of the play page, as the page holds it (static/scoresheet.js): its moves, and who made each."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple

import chess
import chess.pgn
from pydantic import BaseModel, Field, NaiveDatetime

from harness.store.pgn import RESULTS
from harness.traces.settings import read_board
from harness.web.referee import MAX_PLIES, Line

_Text = Annotated[str, Field(max_length=500, pattern=r"^[^\x00-\x1f]*$")]
_LONGEST_TAG = 255


class Player(BaseModel):
    """A side's menus. A person's side remembers its computer too."""

    human: bool
    algorithm: _Text
    depth: int
    label: _Text
    limit: _Text

    def __str__(self) -> str:
        return "Human" if self.human else f"{self.label}, {self.limit}"


class Seats(BaseModel):
    white: Player
    black: Player


class Shown(NamedTuple):
    """A ply as `Game` in static/game.js takes it. A person's has only the first two."""

    san: _Text
    edits: _Text
    depth: int | None = None
    score: int | _Text | None = None
    nodes: int | None = None
    ns: int | None = None


class Ply(BaseModel):
    move: _Text
    shown: Shown
    used: int
    """The mover's milliseconds so far, less the increments."""
    capped: bool = False
    seats: Seats | None = None
    """At the first ply, and wherever they have changed."""

    def comment(self, mover: chess.Color) -> str:
        """As in a run's games.pgn, where the score is the mover's: `+0.35/4 12345 nodes 0.412 ms`."""
        _, _, depth, score, nodes, ns = self.shown
        if nodes is None or ns is None:
            return ""
        words = f"{nodes} nodes {ns / 1e6:.3f} ms" + " stopped at its time limit" * self.capped
        if isinstance(score, str):
            return f"{'+' if score.startswith('+') == mover else '-'}{score[1:]}/{depth} {words}"
        return words if score is None else f"{(score if mover else -score) / 100:+.2f}/{depth} {words}"


class Ending(BaseModel):
    score: float
    termination: _Text


class Scoresheet(BaseModel):
    started: NaiveDatetime
    fen: _Text
    check: bool
    control: Annotated[str, Field(pattern=r"^(-|\d{1,5}\+\d{1,3})$")]
    plies: Annotated[list[Ply], Field(max_length=MAX_PLIES)]
    flag: Seats | None = None
    """Those who sat there when a flag fell."""
    ending: Ending | None = None
    seats: Seats
    """Those who play on."""
    used: dict[Literal["white", "black"], float]

    def line(self) -> Line:
        return Line(fen=self.fen, moves=[ply.move for ply in self.plies], flagged=self.flag is not None)

    def judged(self) -> "Scoresheet":
        """With the ending that the rules give. Raises `ValueError` for an illegal move."""
        line = self.line()
        found = line.outcome(line.board())
        return self.model_copy(update={"ending": found and Ending(score=found[0], termination=found[1])})

    def events(self) -> list[tuple[str, str, str]]:
        """Each move and a fallen flag, with White's name and Black's at that moment."""
        happened = [(ply.move, ply.seats) for ply in self.plies] + [("flag", self.flag)] * bool(self.flag)
        seats, found = self.seats, []
        for what, changed in happened:
            seats = changed or seats
            found.append((what, str(seats.white), str(seats.black)))
        return found

    def names(self) -> Iterator[str]:
        """White's and Black's: all who moved for that side, and whoever sat there when the game ended."""
        events, first = self.events() or [("", str(self.seats.white), str(self.seats.black))], read_board(self.fen).turn
        for column, color in enumerate(chess.COLORS, 1):
            own = events[color != first : len(self.plies) : 2]
            own += events[-1:] * bool(self.ending or not own)
            yield " / ".join(dict.fromkeys(event[column] for event in own))

    def summary(self) -> dict[str, Any]:
        """What tells it from other games."""
        number, by_black = divmod(read_board(self.fen).ply() + len(self.plies) + 1, 2)
        return {
            "players": list(self.names()),
            "last": f"{number}{'…' if by_black else '.'} {self.plies[-1].shown.san}" if self.plies else None,
            "ending": self.ending and self.ending.model_dump(),
        }

    def pgn(self) -> str:
        line = self.line()
        board = line.board()
        game, outcome = chess.pgn.Game.from_board(board), line.outcome(board)
        white, black = (name[:_LONGEST_TAG] for name in self.judged().names())
        game.headers.update(Event="plyground game", Date=f"{self.started:%Y.%m.%d}", TimeControl=self.control)
        game.headers.update(White=white, Black=black, Result=RESULTS[outcome[0]] if outcome else "*")
        if outcome:
            game.headers["Termination"] = outcome[1].pgn_tag
        seated = [event[1:] for event in self.events()]
        for at, (node, ply) in enumerate(zip(game.mainline(), self.plies, strict=True)):
            node.comments = [comment] if (comment := ply.comment(not node.turn())) else []
            if seated[at + 1 :] and seated[at + 1] != seated[at]:
                node.comments.append("From here on, White: {}; Black: {}".format(*seated[at + 1]))
        return f"{game}\n"
