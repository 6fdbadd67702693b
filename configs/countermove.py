"""A Python entrant: the reference search with one new ordering heuristic.

The countermove heuristic remembers which move refuted the opponent's last move, and tries it first the
next time that the opponent plays that move.
"""

import chess

from engine import Options, SearchResult
from engine.reference import ReferenceSearch
from harness import Limit


class Countermove(ReferenceSearch):
    def __init__(self, **options: object) -> None:
        super().__init__(Options.parse(options))
        self.given = options
        self.answers: dict[chess.Move, chess.Move] = {}

    def play(self, board: chess.Board, limit: Limit) -> SearchResult:
        self.options = Options.parse({**self.given, "depth": limit.depth})
        self.answers.clear()
        return self.search(board)

    def order(self, board: chess.Board, moves: list[chess.Move], ply: int) -> list[chess.Move]:
        answer = self.answers.get(board.peek()) if ply > 0 else None
        return sorted(super().order(board, moves, ply), key=lambda move: move != answer)

    def learn(self, board: chess.Board, move: chess.Move, depth: int, ply: int, cut: bool) -> None:
        super().learn(board, move, depth, ply, cut)
        if cut:
            self.answers[board.peek()] = move
