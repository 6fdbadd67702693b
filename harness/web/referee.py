"""The rules for the play page. The page keeps the game and sends it whole, so the server keeps nothing."""

from datetime import date
from typing import Annotated, Any, Literal

import chess
import chess.pgn
from pydantic import BaseModel, Field

from harness.matches.referee import Ending, ending
from harness.players.termination import Termination
from harness.store.pgn import RESULTS
from harness.traces.settings import read_board
from harness.viewer.records import push_edits

MAX_PLIES = 2000
_Text = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class Line(BaseModel):
    """A position and how it came about."""

    fen: Annotated[str, Field(max_length=500)] = chess.STARTING_FEN
    moves: Annotated[list[Annotated[str, Field(max_length=5)]], Field(max_length=MAX_PLIES)] = []
    flagged: bool = False
    """The side to move has run out of time."""

    def board(self) -> chess.Board:
        """Raises `ValueError`."""
        board = read_board(self.fen)
        for move in self.moves:
            if not board.push_uci(move):
                raise ValueError("the null move is not legal chess")
        return board

    def outcome(self, board: chess.Board) -> Ending | None:
        if found := ending(board, occurrences=3):
            return found
        if self.flagged:
            if board.has_insufficient_material(not board.turn):
                return 0.5, Termination.TIME_WITHOUT_MATERIAL
            return float(board.turn == chess.BLACK), Termination.TIME
        return (0.5, Termination.MAX_PLIES) if len(self.moves) >= MAX_PLIES else None


class Scoresheet(Line):
    white: _Text = "?"
    black: _Text = "?"
    comments: Annotated[list[_Text], Field(max_length=MAX_PLIES)] = []
    time_control: Annotated[str, Field(pattern=r"^\d{1,5}\+\d{1,3}$")] | Literal["-"] = "-"


def describe(line: Line) -> dict[str, Any]:
    """How the game stands, and every legal move with its effect, so that the page can show one at once."""
    board = line.board()
    outcome, legal = line.outcome(board), {}
    for move in [] if outcome else list(board.legal_moves):
        legal[move.uci()] = [board.san(move), push_edits(board, move)]
        board.pop()
    ended = outcome and {"score": outcome[0], "termination": outcome[1]}
    return {"fen": board.fen(), "check": board.is_check(), "legal": legal, "ending": ended}


def pgn(sheet: Scoresheet) -> str:
    board = sheet.board()
    game, outcome = chess.pgn.Game.from_board(board), sheet.outcome(board)
    game.headers.update(Event="plyground game", Date=f"{date.today():%Y.%m.%d}", TimeControl=sheet.time_control)
    game.headers.update(White=sheet.white, Black=sheet.black, Result=RESULTS[outcome[0]] if outcome else "*")
    if outcome:
        game.headers["Termination"] = outcome[1].pgn_tag
    for node, comment in zip(game.mainline(), sheet.comments, strict=False):
        node.comments = [comment] if comment else []
    return f"{game}\n"
