"""From a FEN to a checked board."""

import functools
import itertools
import struct

import chess

from engine.reference.rules import position_fault
from harness.books.position import Kind, Remark

_STALE = chess.Status.INVALID_CASTLING_RIGHTS | chess.Status.INVALID_EP_SQUARE
_BITBOARDS = struct.Struct("<8Q")
_ROOKS = {"K": chess.BB_H1, "Q": chess.BB_A1, "k": chess.BB_H8, "q": chess.BB_A8}
_CASTLING = {
    "".join(rights) or "-": sum(_ROOKS[right] for right in rights)
    for count in range(5)
    for rights in itertools.combinations(_ROOKS, count)
}


def checked_board(fen: str) -> chess.Board:
    """Raises `ValueError` unless the FEN is well formed and the position can arise in standard chess."""
    board = _parsed(fen)
    _require_possible(board)
    return board


def mended_board(fen: str, line: int, remarks: list[Remark]) -> chess.Board:
    """As `checked_board`, but a right to castle or to take en passant that the board rules out is dropped."""
    board = _parsed(fen)
    if stale := board.status() & _STALE:
        fields = fen.split()
        if stale & chess.Status.INVALID_CASTLING_RIGHTS:
            if _is_chess960(fields):
                raise ValueError("these are the castling rights of Chess960; only standard chess is supported")
            board.castling_rights = board.clean_castling_rights()
            change = f"{fields[2]} is read as {board.castling_xfen()}"
            text = f"dropped a castling right whose king or rook is not on its home square ({change})"
            remarks.append(Remark(Kind.DROPPED_RIGHT, line, text))
        if stale & chess.Status.INVALID_EP_SQUARE:
            board.ep_square = None
            text = f"dropped the en passant square {fields[3]}, which no pawn can have just passed"
            remarks.append(Remark(Kind.DROPPED_RIGHT, line, text))
    _require_possible(board)
    return board


def _is_chess960(fields: list[str]) -> bool:
    """Rights named by their files, or a full back rank that the other side mirrors."""
    ranks = fields[0].split("/")
    mirrored = sorted(ranks[0]) == sorted("rnbqkbnr") and ranks[0].upper() == ranks[-1]
    return mirrored or bool(fields[2].strip("KQkq"))


def _require_possible(board: chess.Board) -> None:
    if fault := position_fault(board):
        raise ValueError(f"impossible position: {fault}")


def _parsed(fen: str) -> chess.Board:
    try:
        return chess.Board(fen)
    except ValueError as error:
        raise ValueError(f"not a FEN or EPD position: {str(error)[:160]}") from None


def plain_board(placement: str, turn: str, castling: str, en_passant: str) -> chess.Board | None:
    """The board, if the fields are faultless and just as `Board.fen` would write them.

    Books repeat the same few ranks, so python-chess reads each once. That spares two thirds of a line's time, or
    half a minute at each start with a book of 250,000 lines.
    """
    ranks, rights = placement.split("/"), _CASTLING.get(castling)
    if len(ranks) != 8 or rights is None or turn not in ("w", "b") or en_passant != "-" or "~" in placement:
        return None
    packed = 0
    try:
        for rank in ranks:
            packed = packed << 8 | _packed_rank(rank)
    except ValueError:
        return None
    board = chess.Board(None)
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings, white, black = _BITBOARDS.unpack(
        packed.to_bytes(64, "little")
    )
    board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK], board.occupied = white, black, white | black
    board.turn, board.castling_rights = turn == "w", rights
    return None if board.status() or white.bit_count() > 16 or black.bit_count() > 16 else board


@functools.lru_cache(maxsize=1 << 16)
def _packed_rank(rank: str) -> int:
    """The eight bitboards of a first rank, end to end."""
    board = chess.BaseBoard(f"8/8/8/8/8/8/8/{rank}")
    pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    sides = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
    return int.from_bytes(_BITBOARDS.pack(*pieces, *sides), "little")
