"""Lines of moves: PGN files, and the lichess opening tables, which hold a PGN on each row.

`chess.pgn` passes over what it does not know (it reads German `Sf3` as the pawn move `f3`) and gives no
line numbers. So the text is split into tokens here, and python-chess judges each move.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chess

from harness.books.position import Position, checked_board, parse_move
from harness.errors import InputError
from harness.textfiles import read_text

_TOKEN = re.compile(
    r"""\[\s*(?P<tag>\w+)\s+"(?P<value>[^\n]*?)"\s*\]
    | (?P<result>1-0|0-1|1/2-1/2|½-½|\*)
    | \{[^}]*\} | ;[^\n]* | ^%[^\n]* | \$\d+ | \d+\s*[.…]+ | [.…]+ | [!?]+ | e\.p\. | [-+=/±∓∞]+(?!\S)(?<!\s--)
    | (?P<open>\() | (?P<close>\)) | (?P<word>[^\s(){};$]+|\S)""",
    re.VERBOSE | re.MULTILINE,
)
_STANDARD = ("", "standard", "chess", "normal", "classical", "from position")


@dataclass
class _Game:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    board: chess.Board = field(default_factory=chess.Board)
    cut: chess.Board | None = None
    fen_line: int = 0

    def add_tag(self, tag: str, value: str, line: int) -> None:
        self.tags[tag] = value
        if tag == "Variant" and value.lower() not in _STANDARD:
            raise ValueError(f"this game is of the variant {value}; only standard chess is supported")
        if tag == "FEN":
            self.fen_line = line

    def set_up(self, path: Path) -> None:
        """After the tags, since a Variant tag explains an odd FEN and may follow it."""
        if self.fen_line:
            try:
                self.board, self.fen_line = checked_board(self.tags["FEN"]), 0
            except ValueError as error:
                raise InputError(str(error), path, self.fen_line) from None

    def position(self, path: Path) -> Position:
        self.set_up(path)
        return Position.of(self.board if self.cut is None else self.cut, self.tags.get("Opening", ""), self.line)


def read_pgn(path: Path, plies: int | None) -> Iterator[Position]:
    return _read_games(read_text(path), path, 1, plies)


def read_tsv(path: Path, plies: int | None) -> Iterator[Position]:
    rows = csv.reader(read_text(path).split("\n"), delimiter="\t")
    columns: list[str] = []
    for row in rows:
        if not "".join(row).strip():
            continue
        if not columns:
            columns = [cell.strip().lower() for cell in row]
            if "pgn" not in columns:
                raise InputError("expected a header of eco, name and pgn, parted by tabs", path, rows.line_num)
            continue
        cells = dict(zip(columns, row, strict=False))
        found = list(_read_games(cells.get("pgn", ""), path, rows.line_num, plies))
        if len(found) != 1:
            raise InputError("expected one line of moves in the pgn column", path, rows.line_num)
        yield Position.of(chess.Board(found[0].fen), f"{cells.get('eco', '')} {cells.get('name', '')}", rows.line_num)


def _read_games(text: str, path: Path, line: int, plies: int | None) -> Iterator[Position]:
    game: _Game | None = None
    variations = seen = 0
    for token in _TOKEN.finditer(text):
        if token.lastgroup is None:
            continue
        line, seen = line + text.count("\n", seen, token.start()), token.start()
        tag, word = token["tag"], token["word"]
        if game and tag and not variations and (game.board.move_stack or tag in game.tags):
            yield game.position(path)
            game = None
        game = game or _Game(line)
        if word:
            game.set_up(path)
        try:
            if token["open"] or token["close"]:
                variations += 1 if token["open"] else -1
            if variations < 0 or (variations and tag):
                raise ValueError("the brackets of a variation do not match")
            if word == "{":
                raise ValueError("a comment is opened and never closed")
            if tag:
                game.add_tag(tag, token["value"], line)
            elif word and not variations:
                game.board.push(parse_move(game.board, word))
                if len(game.board.move_stack) == plies:
                    game.cut = game.board.copy(stack=False)
        except ValueError as error:
            raise InputError(str(error), path, line) from None
        if token["result"] and not variations:
            yield game.position(path)
            game = None
    if variations:
        raise InputError("a variation is opened and never closed", path, line)
    if game:
        yield game.position(path)
