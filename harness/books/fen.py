"""From a FEN to a checked board."""

import functools
import itertools
import struct

import chess

from engine.reference.rules import board_of, position_fault
from harness.books.position import NEEDS_THE_KEY, Kind, Remark

_STALE = chess.Status.INVALID_CASTLING_RIGHTS | chess.Status.INVALID_EP_SQUARE
_BITBOARDS = struct.Struct("<8Q")
_ROOKS = {"K": chess.BB_H1, "Q": chess.BB_A1, "k": chess.BB_H8, "q": chess.BB_A8}
_CASTLING = {
    "".join(rights) or "-": sum(_ROOKS[right] for right in rights)
    for count in range(5)
    for rights in itertools.combinations(_ROOKS, count)
}


def typed_board(fen: str) -> chess.Board:
    """Where no config names the game: it is Chess960 if the castling rights name files, or are valid only there.

    Raises `ValueError`.
    """
    return _parsed(fen, chess960=True) if _names_files(fen) else board_of(fen)


def surely_chess960(fen: str) -> bool:
    """Rights that only Chess960 has can also be a standard position's, left over after its king or rook moved.

    Not so if they name files, belong to a full back rank, or are all four and mirror each other. Raises `ValueError`.
    """
    if not (board := board_of(fen)).chess960:
        return False
    castlers = board.kings | board.castling_rights
    mirrored = castlers.bit_count() == 6 and chess.flip_vertical(castlers) == castlers
    return mirrored or _names_files(fen) or board.occupied & chess.BB_BACKRANKS == chess.BB_BACKRANKS


def mended_board(fen: str, line: int, remarks: list[Remark], chess960: bool) -> chess.Board:
    """A right to castle or to take en passant that the board rules out is dropped.

    Raises `ValueError` unless the FEN is well formed and the position can arise in a game.
    """
    board = _parsed(fen, chess960)
    if stale := board.status() & _STALE:
        fields = fen.split()
        if stale & chess.Status.INVALID_CASTLING_RIGHTS:
            if not chess960 and surely_chess960(fen):
                raise ValueError(f"these are the castling rights of Chess960, {NEEDS_THE_KEY}")
            board.castling_rights = board.clean_castling_rights()
            change = f"{fields[2]} is read as {board.castling_xfen()}"
            text = f"dropped a castling right whose king or rook is not on its home square ({change})"
            if not chess960 and board_of(fen).chess960:
                text += f"; the right stands in Chess960, {NEEDS_THE_KEY}"
            remarks.append(Remark(Kind.DROPPED_RIGHT, line, text))
        if stale & chess.Status.INVALID_EP_SQUARE:
            board.ep_square = None
            text = f"dropped the en passant square {fields[3]}, which no pawn can have just passed"
            remarks.append(Remark(Kind.DROPPED_RIGHT, line, text))
    if fault := position_fault(board):
        raise ValueError(f"impossible position: {fault}")
    return board


def _names_files(fen: str) -> bool:
    return bool("".join(fen.split()[2:3]).strip("KQkq-"))


def _parsed(fen: str, chess960: bool) -> chess.Board:
    try:
        return chess.Board(fen, chess960=chess960)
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
