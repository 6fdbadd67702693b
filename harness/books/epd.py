"""EPD and FEN files. One line may be either, or a FEN with opcodes, which `chess.Board.from_epd` refuses."""

import re
from collections.abc import Iterator

import chess

from harness.books.fen import mended_board, plain_board
from harness.books.moves import parse_move, plain_move
from harness.books.opcodes import read_opcodes
from harness.books.position import Finding, Kind, Position, Remark, ending, one_line

_LINE = re.compile(
    r"""([^\s;]+) \s+ ([^\s;]+) \s+ ([^\s;]+)
    (?: (?=\s+(?:[abd]m\s|id\s|\d+\s+\d)) | \s+ ([^\s;]+) )  # The en passant field's dash may be missing,
    (?: \s+-(?=\s+\d+\s+\d) | (?:\s+-)+(?![^\s;])(?!\s+\d) )?  # or there may be dashes too many.
    (?: \s+(\d+|-) (?:\s+(\d+))? (?![^\s;]) )?
    (.*)""",
    re.DOTALL | re.VERBOSE,
)
_TYPESET = str.maketrans("“”–—−", '""---')
_DISTANCE = re.compile(r"#([-+]?[1-9]\d{0,3})")
_DECORATION = re.compile(r"^\d+\.+|^\.+|^(?:e\.?p\.?|[+#!?]+)$")
"""A move number, or marks that stand apart from their move."""


def read_epd(text: str, chess960: bool) -> Iterator[Finding]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(("#", "%", "//")):
            yield from read_epd_line(line, number, chess960)


def read_epd_line(text: str, line: int, chess960: bool = False) -> list[Finding]:
    """The position with the remarks on it, or else why it is invalid."""
    remarks: list[Remark] = []
    try:
        return [parse_epd_line(text, line, remarks, chess960), *remarks]
    except ValueError as error:
        return [Remark(Kind.INVALID, line, str(error))]


def parse_epd_line(text: str, line: int, remarks: list[Remark] | None = None, chess960: bool = False) -> Position:
    """Raises `ValueError`."""
    remarks, text = [] if remarks is None else remarks, text.strip()
    parts = _LINE.fullmatch(text if text.isascii() else text.translate(_TYPESET))
    if not parts:
        raise ValueError(f"expected a FEN or EPD position with at least four fields, got {text[:60]!r}")
    placement, turn, castling, en_passant, halfmoves, fullmoves, _ = parts.groups()
    fields = placement, turn, castling, en_passant or "-"
    key = " ".join(fields)
    if chess960 or (board := plain_board(*fields)) is None:
        board = mended_board(key, line, remarks, chess960)
        key = board.epd()
    rest = text[parts.start(7) :].replace("“", '"').replace("”", '"')  # A name keeps its dashes.
    opcodes = read_opcodes(rest, line, remarks) if rest else {}
    halfmoves = "0" if halfmoves == "-" else halfmoves or " ".join(opcodes.get("hmvc", ["0"]))
    fullmoves = fullmoves or " ".join(opcodes.get("fmvn", ["1"]))
    if not (halfmoves.isdecimal() and fullmoves.isdecimal()) or len(halfmoves) > 5 or len(fullmoves) > 5:
        raise ValueError(f"the move counters must be small whole numbers, got {halfmoves} and {fullmoves}")
    board.halfmove_clock, board.fullmove_number = int(halfmoves), int(fullmoves) or 1
    fen = f"{key} {board.halfmove_clock} {board.fullmove_number}"
    if not opcodes:
        return Position(fen, "", line, over=ending(board), chess960=chess960)
    best, avoid, mate = _solution(board, opcodes, line, remarks)
    name = one_line(" ".join(opcodes.get("id", ())))
    return Position(fen, name, line, best, avoid, ending(board), mate=mate, chess960=chess960)


def _solution(
    board: chess.Board, opcodes: dict[str, list[str]], line: int, remarks: list[Remark]
) -> tuple[tuple[str, ...], tuple[str, ...], int | None]:
    """The best moves, the moves to avoid, and the distance to mate."""
    moves: dict[str, list[str]] = {"bm": [], "am": []}
    mate, doubts = None, []
    for opcode, found in moves.items():
        for word in re.sub(r"(?<!\S)#\s+(?=-?\d)", "#", " ".join(opcodes.get(opcode, ()))).replace(",", " ").split():
            if opcode == "bm" and (distance := _DISTANCE.fullmatch(word)):
                mate = int(distance[1])
            elif text := _DECORATION.sub("", word):
                meant = _piece_moves(board, text) or [parse_move(board, text)]
                found += [move.uci() for move in meant]
                if not chess.SAN_REGEX.match(plain_move(text)) and not board.is_castling(meant[0]):
                    doubts.append(f"{opcode} {text} is not a move (is {board.san(meant[0])} meant?)")
                elif len(meant) > 1:
                    either = " or ".join(map(board.san, meant))
                    remarks.append(Remark(Kind.AMBIGUOUS, line, f"{opcode} {text} is ambiguous, and means {either}"))
    if "dm" in opcodes:
        written = " ".join(opcodes["dm"])
        if distance := _DISTANCE.fullmatch("#" + written.removeprefix("#")):
            mate = int(distance[1])
        elif not (moves["bm"] or moves["am"] or mate):
            doubts.append(f"dm needs a number of moves, got {written[:20]!r}")
    if doubts:
        remarks.append(Remark(Kind.UNGRADED, line, f"{doubts[0]}, so solved is empty"))
        return (), (), None
    return tuple(moves["bm"]), tuple(moves["am"]), mate


def _piece_moves(board: chess.Board, text: str) -> list[chess.Move]:
    """Every move of that kind of piece to that square, wherever the `x` stands."""
    short = re.fullmatch(r"([NBRQ])([a-h][1-8])", plain_move(text).replace("x", ""))
    if not short:
        return []
    movers = board.pieces_mask(chess.Piece.from_symbol(short[1]).piece_type, board.turn)
    return list(board.generate_legal_moves(movers, 1 << chess.parse_square(short[2])))
