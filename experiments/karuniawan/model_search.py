"""The search of Karuniawan's program, on `ModelBoard`. The computer is Black and maximises."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import chess

from experiments.karuniawan.model_board import BLACK, QUEEN, WHITE, ModelBoard, Move


class Method(NamedTuple):
    prune: bool = False
    """Cut at White's nodes alone, on a value strictly below the parent's best. Fitted to the tables."""
    sort: bool = False
    """The "capturing heuristic": a stable sort of the root's moves by static score."""
    table: bool = False
    """Store each node's value by placement, side to move and remaining depth."""
    recall: bool = False
    """The "history heuristic": play, unsearched, the answer that the last search found to White's move."""


class Answer(NamedTuple):
    reply: str
    """In UCI notation."""
    nodes: int
    """Moves made in the search, the cutting one too; not the root, and not the sorting pass."""
    root_moves: int


@dataclass
class Memory:
    """What can outlast a game. Games that share one must value the queen alike."""

    table: dict[tuple[bytes, int, int], float] = field(default_factory=dict)
    scores: dict[bytes, int] = field(default_factory=dict)
    """Static scores, kept only to make the model faster: they change no count."""


class ModelGame:
    """One game from the starting position. The piece lists carry over, so every Black turn must be searched."""

    def __init__(self, method: Method, depth: int, memory: Memory | None = None, queen: int = QUEEN) -> None:
        self.method, self.depth = method, depth
        self.board = ModelBoard(queen)
        self._memory = memory or Memory()
        self._answers: dict[bytes, Move] = {}
        self._nodes = 0

    def play(self, uci: str) -> None:
        self.board.make((chess.parse_square(uci[:2]), chess.parse_square(uci[2:])))

    def think(self) -> Answer:
        """Choose Black's move, without playing it."""
        moves = self.board.moves(BLACK)
        known = self._answers.get(bytes(self.board.squares))
        self._nodes, self._answers = 0, {}
        if known is None:
            if self.method.sort:
                moves.sort(key=self._score_after, reverse=True)
            _, known = self._best(moves, BLACK, self.depth, -math.inf)
        return Answer("".join(map(chess.square_name, known)), self._nodes, len(moves))

    def _best(self, moves: list[Move], side: int, depth: int, parents_best: float) -> tuple[float, Move]:
        """The first of the best moves, and its value."""
        best, choice = -math.inf if side == BLACK else math.inf, moves[0]
        for move in moves:
            victim = self.board.make(move)
            self._nodes += 1
            value = self._value(WHITE if side == BLACK else BLACK, depth - 1, best)
            self.board.undo(move, victim)
            if value > best if side == BLACK else value < best:
                best, choice = value, move
            if self.method.prune and side == WHITE and value < parents_best:
                break
        return best, choice

    def _value(self, side: int, depth: int, parents_best: float) -> float:
        if depth == 0:
            return self._score()
        key = (bytes(self.board.squares), side, depth)
        if self.method.table and key in self._memory.table:
            return self._memory.table[key]
        value, choice = self._best(self.board.moves(side), side, depth, parents_best)
        if self.method.table:
            self._memory.table[key] = value
        if self.method.recall and depth == self.depth - 2:
            self._answers[key[0]] = choice
        return value

    def _score(self) -> int:
        placement, scores = bytes(self.board.squares), self._memory.scores
        if placement not in scores:
            scores[placement] = self.board.score()
        return scores[placement]

    def _score_after(self, move: Move) -> int:
        victim = self.board.make(move)
        score = self._score()
        self.board.undo(move, victim)
        return score
