"""A game's main line, played out to the positions that it gives."""

import re
import sys
from dataclasses import dataclass, field

import chess

from harness.books.fen import mended_board
from harness.books.moves import parse_move
from harness.books.position import Finding, Kind, Position, Remark, ending, name_in_game

FIRST_MOVE = re.compile(r"(?:(?:[a-h]2-?)?[a-h][34]|(?:N|N?[bg]1-?)[acfh]3)(?!\w)")
_SHARED_PLIES, _MOST_SHARED = 10, 100_000


@dataclass
class Game:
    text: str
    start: int
    """An offset into `text`, as are the others. Lines are counted only for a remark."""
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)
    """Of the main line, by the number of moves before them."""
    result: str = ""
    """As it stands after the moves."""
    fen_offset: int = 0
    numbered: bool = False
    fault: Remark | None = None

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", self.start, offset)

    def fail(self, cause: str, offset: int) -> None:
        self.fault = self.fault or Remark(Kind.INVALID, self.line_at(offset), cause)


@dataclass(slots=True)
class _Opening:
    board: chess.Board
    replies: dict[str, "_Opening"] = field(default_factory=dict)


class Replayer:
    """The games of a book share their first moves, so those are played once."""

    def __init__(self, plies: int | None, every: int | None = None) -> None:
        """A game gives its last position within `plies` or, with `every`, one after every so many plies."""
        self._plies, self._start, self._room = plies, _Opening(chess.Board()), _MOST_SHARED
        self._taken = range(every, (plies or sys.maxsize) + 1, every) if every else range(0)
        self._every, self._games = every, 0

    def findings(self, game: Game) -> list[Finding]:
        """The positions with the remarks on them, or else why the game is invalid."""
        self._games += 1
        if game.fault:
            return [game.fault]
        remarks: list[Remark] = []
        try:
            positions = self._play(game, remarks)
        except ValueError:
            assert game.fault
            return [game.fault]
        if not game.numbered:
            remarks += _possible_joins(game)
        return [*positions, *remarks]

    def _play(self, game: Game, remarks: list[Remark]) -> list[Position]:
        """Raises `ValueError`, and leaves its cause in the game's `fault`."""
        offset, cut, taken = game.fen_offset, None, []
        try:
            opening = self._start
            if "FEN" in game.tags:
                opening = _Opening(mended_board(game.tags["FEN"], game.line_at(offset), remarks))
            board, first, sharing = opening.board, opening.board, opening is self._start
            for ply, (text, offset) in enumerate(zip(game.moves, game.offsets, strict=True), 1):  # noqa: B007
                if sharing and text in opening.replies:
                    opening = opening.replies[text]
                    board = opening.board
                else:
                    if board is opening.board:
                        board = board.copy(stack=False)
                    board.push(parse_move(board, text))
                    # Only the first new move is kept, so the lines that grow long are those that many games share.
                    if sharing and ply <= _SHARED_PLIES and self._room:
                        opening.replies[text] = _Opening(board.copy(stack=False))
                        self._room -= 1
                    sharing = False
                if ply in self._taken:
                    name = name_in_game(self._games, ply)
                    taken.append(Position(board.fen(), name, game.line, over=ending(board)))
                if ply == self._plies:
                    cut = board.copy(stack=False)
        except ValueError as error:
            game.fail(str(error), offset)
            raise
        if self._every:
            return taken
        if cut is None and board.halfmove_clock > len(board.move_stack) and board.halfmove_clock >= 16:
            board = first.copy()  # A repetition may reach back into the shared moves.
            for text in game.moves:
                board.push(parse_move(board, text))
        return [Position.of(board if cut is None else cut, game.tags.get("Opening", ""), game.line)]


def _possible_joins(game: Game) -> list[Remark]:
    """Without move numbers, nothing tells a line that goes on from one that starts anew."""
    for ply in range(2, len(game.moves), 2):
        breaks = game.text.count("\n", game.offsets[ply - 1], game.offsets[ply])
        if breaks > bool(game.tags) and FIRST_MOVE.match(game.moves[ply]):
            text = f"{game.moves[ply]} is read as going on with the game above; if it starts another, put * before it"
            return [Remark(Kind.JOINED, game.line_at(game.offsets[ply]), text)]
    return []
