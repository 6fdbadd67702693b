"""The rules for the play page. The page sends the whole line each time."""

from typing import Annotated, Any

import chess
from pydantic import BaseModel, Field

from harness.matches.referee import Ending, ending
from harness.players.termination import Termination
from harness.traces.settings import read_board
from harness.viewer.records import push_edits

MAX_PLIES = 2000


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


def describe(line: Line) -> dict[str, Any]:
    """How the game stands, and every legal move with its effect, so that the page can show one at once."""
    board = line.board()
    outcome, legal = line.outcome(board), {}
    for move in [] if outcome else list(board.legal_moves):
        legal[move.uci()] = [board.san(move), push_edits(board, move)]
        board.pop()
    ended = outcome and {"score": outcome[0], "termination": outcome[1]}
    return {"fen": board.fen(), "check": board.is_check(), "legal": legal, "ending": ended}
