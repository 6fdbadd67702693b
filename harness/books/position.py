"""What a reader finds in a file: checked positions, and remarks on its lines."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, Self

import chess

from engine.result import mate_in

NEEDS_THE_KEY = "which needs 'chess960: on' under matches, or under positions if there are no matches"


@dataclass(frozen=True, slots=True)
class Position:
    fen: str
    name: str = ""
    line: int = 0
    best: tuple[str, ...] = ()
    """EPD's `bm`, in UCI notation."""
    avoid: tuple[str, ...] = ()
    """EPD's `am`."""
    over: chess.Termination | None = None
    """Why the game has ended here, if it has."""
    pair_id: int | None = None
    """For a position sampled from matches, the pair of games that it came from."""
    mate: int | None = None
    """EPD's `dm N` or `bm #N`: moves until mate, negative when the side to move is mated."""
    chess960: bool = False
    """Then the FEN is X-FEN, and castling is written as the king taking its own rook."""

    @classmethod
    def of(cls, board: chess.Board, name: str, line: int) -> Self:
        return cls(board.fen(), one_line(name), line, over=ending(board), chess960=board.chess960)

    def board(self) -> chess.Board:
        return chess.Board(self.fen, chess960=self.chess960)

    @property
    def key(self) -> str:
        return fen_key(self.fen)

    def solved_by(self, move: str, score: int | None = None) -> bool | None:
        """`None` if the line sets no task. Where it has both a move and a mate's distance, the move decides."""
        if self.best or self.avoid:
            return (not self.best or move in self.best) and move not in self.avoid
        if self.mate is None:
            return None
        found = None if score is None else mate_in(score)
        return found is not None and (0 < found <= self.mate or self.mate <= found < 0)


class Kind(Enum):
    """Each value completes "12 more …"."""

    INVALID = "invalid"
    UNGRADED = "whose solution cannot be read"
    AMBIGUOUS = "with an ambiguous move"
    DROPPED_RIGHT = "with a right dropped"
    IGNORED_TEXT = "with text ignored"
    JOINED = "read as one game"


class Remark(NamedTuple):
    kind: Kind
    line: int
    text: str


Finding = Position | Remark


def fen_key(fen: str) -> str:
    """The FEN without its counters."""
    return fen.rsplit(" ", 2)[0]


def name_in_game(game: int, plies: int) -> str:
    """For the position after so many plies of a file's game. The report reads the game back with `game_of`."""
    return f"game{game}-ply{plies}"


def game_of(name: str) -> int | None:
    found = re.fullmatch(r"game(\d+)-ply\d+", name)
    return int(found[1]) if found else None


def one_line(name: str) -> str:
    printable = name if name.isprintable() else "".join(c if c.isprintable() else " " for c in name)
    return " ".join(printable.split())


def ending(board: chess.Board) -> chess.Termination | None:
    if not any(board.generate_legal_moves()):
        return chess.Termination.CHECKMATE if board.is_check() else chess.Termination.STALEMATE
    if board.pawns and board.halfmove_clock < 16:  # Too soon for a fivefold repetition.
        return None
    if outcome := board.outcome():
        return outcome.termination
    return chess.Termination.FIFTY_MOVES if board.halfmove_clock >= 100 else None
