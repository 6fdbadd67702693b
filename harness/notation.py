"""The FEN of a game in progress, kept up square by square: `Board.fen` would cost more than a shallow search."""

import functools
import re

import chess


class FenWriter:
    """Gives what `board.fen()` gives. Call `fen` after every move."""

    def __init__(self, board: chess.Board) -> None:
        self._board = board
        self._cells = ["1"] * 64
        self._ranks = ["8"] * 8
        self._white = self._black = 0
        self._rights, self._castling = 0, "-"

    def fen(self) -> tuple[str, str]:
        """The position's four fields, which tell a repetition, and the whole FEN."""
        board, cells = self._board, self._cells
        white, black = board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]
        changed = (white ^ self._white) | (black ^ self._black)
        self._white, self._black = white, black
        while changed:
            square = changed.bit_length() - 1
            changed ^= 1 << square
            cells[square] = ("1PNBRQK" if white >> square & 1 else "1pnbrqk")[board.piece_type_at(square) or 0]
            start = square & 56
            self._ranks[7 - (square >> 3)] = _squeeze("".join(cells[start : start + 8]))
        if board.castling_rights != self._rights:
            self._rights, self._castling = board.castling_rights, board.castling_xfen()
        target = board.ep_square
        passant = chess.SQUARE_NAMES[target] if target is not None and board.has_legal_en_passant() else "-"
        position = f"{'/'.join(self._ranks)} {'w' if board.turn else 'b'} {self._castling} {passant}"
        return position, f"{position} {board.halfmove_clock} {board.fullmove_number}"


@functools.lru_cache(maxsize=8192)
def _squeeze(rank: str) -> str:
    return re.sub("1+", lambda run: str(len(run[0])), rank)


def game_phase(board: chess.Board) -> str:
    """The endgame has six pieces or fewer besides kings and pawns; before that, the opening is ten moves."""
    if (board.occupied & ~(board.pawns | board.kings)).bit_count() <= 6:
        return "endgame"
    return "opening" if board.fullmove_number <= 10 else "middlegame"
