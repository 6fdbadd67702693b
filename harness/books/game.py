"""A game's main line, played out to the positions that it gives."""

import re
import sys
from dataclasses import dataclass, field

import chess

from harness.books.fen import mended_board
from harness.books.moves import parse_move
from harness.books.position import NEEDS_THE_KEY, Finding, Kind, Position, Remark, name_in_game

FIRST_MOVE = re.compile(r"(?:(?:[a-h]2-?)?[a-h][34]|(?:N|N?[bg]1-?)[acfh]3)(?!\w)")
_CHESS960 = re.compile(r"chess ?960|fischer ?r?andom", re.IGNORECASE)
"""As lichess and fastchess, and as cutechess, name the variant."""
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
    sound_plies: int = 0
    """Those before the fault, if it spoils nothing but the rest of this game."""

    @property
    def names_chess960(self) -> bool:
        return bool(_CHESS960.fullmatch(self.tags.get("Variant", "")))

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", self.start, offset)

    def fail(self, cause: str, offset: int, *, local: bool = False) -> None:
        if not (self.fault and local):
            self.sound_plies = len(self.moves) * local
        self.fault = self.fault or Remark(Kind.INVALID, self.line_at(offset), cause)


@dataclass(slots=True)
class _Opening:
    board: chess.Board
    replies: dict[str, "_Opening"] = field(default_factory=dict)


class Replayer:
    """The games of a book share their first moves, so those are played once."""

    def __init__(self, plies: int | None, every: int | None, chess960: bool, *, whole: bool) -> None:
        """A game gives its last position within `plies` or, with `every`, one after every so many plies.

        A fault after `plies` counts only if the `whole` game must be sound.
        """
        self.plies, self.every, self.chess960, self._whole = plies, every, chess960, whole
        self._start, self._room, self._games = _Opening(chess.Board(chess960=chess960)), _MOST_SHARED, 0
        self._taken = range(every, (plies or sys.maxsize) + 1, every) if every else range(0)

    def findings(self, game: Game) -> list[Finding]:
        """The positions with the remarks on them, or else why the game is invalid."""
        self._games += 1
        if game.names_chess960 and not self.chess960:
            return [Remark(Kind.INVALID, game.line, f"this game is of Chess960, {NEEDS_THE_KEY}")]
        # Bare moves on several lines may be several games, which only an illegal move would show.
        is_one = game.numbered or game.tags or "\n" not in game.text[game.start : max(game.offsets, default=0)]
        used = self.plies if is_one and not self._whole else None
        if game.fault and not (used and used <= game.sound_plies):
            return [game.fault]
        remarks: list[Remark] = []
        game.fault = None
        try:
            positions = self._play(game, used, remarks)
        except ValueError:
            assert game.fault
            return [game.fault]
        if not game.numbered:
            remarks += _possible_joins(game)
        return [*positions, *remarks]

    def _play(self, game: Game, used: int | None, remarks: list[Remark]) -> list[Position]:
        """Raises `ValueError`, and leaves its cause in the game's `fault`."""
        offset, cut, taken = game.fen_offset, None, []
        try:
            opening = self._start
            if "FEN" in game.tags:
                opening = _Opening(mended_board(game.tags["FEN"], game.line_at(offset), remarks, self.chess960))
            board, first, sharing = opening.board, opening.board, opening is self._start
            for ply, (text, offset) in enumerate(zip(game.moves[:used], game.offsets, strict=False), 1):  # noqa: B007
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
                    taken.append(Position.of(board, name_in_game(self._games, ply), game.line))
                if ply == self.plies:
                    cut = board.copy(stack=False)
        except ValueError as error:
            game.fail(str(error), offset)
            raise
        if self.every:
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
