"""What python-chess is asked before a search: is the position sound? The reference also asks which moves draw."""

from typing import NamedTuple

import chess

from engine.errors import PositionError

_FAULTS = {
    chess.Status.EMPTY_BOARD: "the board is empty",
    chess.Status.MISSING_KING: "a king is missing",
    chess.Status.TOO_MANY_KINGS: "there are too many kings",
    chess.Status.PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.Status.OPPOSITE_CHECK: "the side that is not to move is in check",
    chess.Status.INVALID_EP_SQUARE: "no pawn can have just passed the en passant square",
    chess.Status.INVALID_CASTLING_RIGHTS: "a castling right has no king or rook on its home square",
    chess.Status.TOO_MUCH_MATERIAL: "one side has more material than a game can give it",
    chess.Status.IMPOSSIBLE_CHECK: "no move can have given this check",
}
_HARMLESS = chess.Status.INVALID_CASTLING_RIGHTS | chess.Status.TOO_MUCH_MATERIAL | chess.Status.IMPOSSIBLE_CHECK


def board_of(fen: str) -> chess.Board:
    """A Chess960 board if the castling rights need one, and are all valid there. Raises `ValueError`."""
    board = chess.Board(fen, chess960=True)
    board.chess960 = board.has_chess960_castling_rights() and board.clean_castling_rights() == board.castling_rights
    return board


def position_fault(board: chess.Board, *, strict: bool = True) -> str | None:
    """Why `board` cannot arise in a game, or `None`.

    Without `strict`, oddities that leave the rules well defined pass, as perft suites need.
    """
    if board.uci_variant != "chess":
        return "only standard chess and Chess960 are supported"
    status = board.status() if strict else board.status() & ~_HARMLESS
    for flag, fault in _FAULTS.items():
        if status & flag:
            return fault
    if any(chess.popcount(side) > 16 for side in board.occupied_co):
        return "one side has more than 16 pieces"
    return None


def require_sound(board: chess.Board) -> None:
    """Raise `PositionError` unless the engine can work on `board`."""
    if fault := position_fault(board, strict=False):
        raise PositionError(f"impossible position: {fault} ({board.fen()})")


def no_move_error(board: chess.Board) -> PositionError:
    """The error for a search of a finished game."""
    return PositionError(f"no move to search: {'checkmate' if board.is_check() else 'stalemate'} ({board.fen()})")


class HistoryMoves(NamedTuple):
    drawing: tuple[chess.Move, ...] = ()
    """They draw by repetition, or complete fifty moves without mating."""
    returning: tuple[chess.Move, ...] = ()
    """They lead to a position that has stood before, but not often enough for a draw."""


def history_moves(board: chess.Board, repetition: str) -> HistoryMoves:
    """The moves whose worth depends on the game so far, under that value of the option `repetition`."""
    drawing, returning = list[chess.Move](), list[chess.Move]()
    for move in list(board.legal_moves) if board.halfmove_clock >= 3 else ():
        board.push(move)
        if board.halfmove_clock >= 100 and not board.is_checkmate():
            drawing.append(move)
        elif board.is_repetition(2):
            (drawing if repetition == "second" or board.is_repetition(3) else returning).append(move)
        board.pop()
    return HistoryMoves(tuple(drawing), tuple(returning))
