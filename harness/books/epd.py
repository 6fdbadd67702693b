"""EPD and FEN files. One line may be either, or a FEN with opcodes, which `chess.Board.from_epd` refuses."""

import re
from collections.abc import Iterator
from pathlib import Path

import chess

from harness.books.position import Position, checked_board, parse_move
from harness.errors import InputError
from harness.textfiles import read_text

_LINE = re.compile(r"([^\s;]+(?:\s+[^\s;]+){3})(?:\s+(\d+)(?:\s+(\d+))?(?![^\s;]))?(.*)", re.DOTALL)
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"|(;)|([^\s;"]+)|(")')


def read_epd(path: Path, _plies: int | None) -> Iterator[Position]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(("#", "%", "//")):
            try:
                yield parse_epd_line(line, number)
            except ValueError as error:
                raise InputError(str(error), path, number) from None


def parse_epd_line(text: str, line: int) -> Position:
    """Raises `ValueError`."""
    parts = _LINE.fullmatch(text.strip().replace("“", '"').replace("”", '"'))
    if not parts:
        raise ValueError(f"expected a FEN or EPD position with at least four fields, got {text.strip()[:60]!r}")
    placement, halfmoves, fullmoves, rest = parts.groups()
    board, opcodes = checked_board(placement), _opcodes(rest)
    counters = halfmoves or " ".join(opcodes.get("hmvc", ["0"])), fullmoves or " ".join(opcodes.get("fmvn", ["1"]))
    if not all(counter.isdecimal() and len(counter) < 6 for counter in counters):
        raise ValueError(f"the move counters must be small whole numbers, got {' and '.join(counters)}")
    board.halfmove_clock, board.fullmove_number = int(counters[0]), max(1, int(counters[1]))
    best, avoid = (
        tuple(uci for move in " ".join(opcodes.get(code, ())).replace(",", " ").split() for uci in _meant(board, move))
        for code in ("bm", "am")
    )
    return Position.of(board, " ".join(opcodes.get("id", ())), line, best, avoid)


def _meant(board: chess.Board, text: str) -> list[str]:
    """Published suites have slips: an ambiguous `Ne5` stands for every knight move to e5, and `Bcx3` for `Bxc3`."""
    short = re.fullmatch(r"([NBRQ])([a-h][1-8])[+#!?]*", text.replace("x", ""))
    if short:
        movers = board.pieces_mask(chess.Piece.from_symbol(short[1]).piece_type, board.turn)
        if moves := list(board.generate_legal_moves(movers, 1 << chess.parse_square(short[2]))):
            return [move.uci() for move in moves]
    return [parse_move(board, text).uci()]


def _opcodes(text: str) -> dict[str, list[str]]:
    """Operands by opcode. A semicolon inside quotes is text."""
    opcodes: dict[str, list[str]] = {}
    operands: list[str] | None = None
    for token in _TOKEN.finditer(text):
        quoted, end, word, stray_quote = token.groups()
        if stray_quote:
            raise ValueError("a quote is opened and never closed")
        if end:
            operands = None
        elif operands is not None:
            operands.append(word or re.sub(r'\\(["\\])', r"\1", quoted))
        elif word and re.fullmatch(r"[A-Za-z]\w*", word):
            operands = opcodes.setdefault(word.lower(), [])
        else:
            raise ValueError(f"expected an EPD opcode such as bm or id after the position, got {token[0][:40]!r}")
    return opcodes
