"""A search's line and score, as a GUI may show them and a tournament tool checks them."""

import chess

from engine.constants import MATE
from engine.result import SearchResult, mate_in
from engine.searcher import Searcher


def shown(result: SearchResult, board: chess.Board, spare: Searcher | None) -> tuple[str, list[chess.Move]]:
    """The words for the score, and the line. The line ends where the game would.

    A mate that was found past the horizon is played out by `spare`. If the line still does not show a mate of just
    that length, the score is given as the bound that it is.
    """
    board, line = board.copy(stack=board.halfmove_clock), list[chess.Move]()
    goes_on = _play(board, line, list(result.pv or [result.move]))
    if result.score is None:
        return "", line
    if (mate := mate_in(result.score)) is None:
        return f"score cp {result.score} ", line
    plies = MATE - abs(result.score)
    while goes_on and spare and len(line) < plies:
        rest = spare.search(board)
        if rest.score != (plies - len(line) - MATE) * (-1 if (plies - len(line)) % 2 else 1):
            break
        goes_on = _play(board, line, list(rest.pv))
    bound = "" if len(line) == plies and board.is_checkmate() else "lowerbound " if mate > 0 else "upperbound "
    return f"score mate {mate} {bound}", line


def _play(board: chess.Board, line: list[chess.Move], moves: list[chess.Move]) -> bool:
    """Add the moves to the board and the line, up to the end of the game. Returns whether the game goes on."""
    for move in moves:
        board.push(move)
        line.append(move)
        if board.halfmove_clock >= 100 or board.is_repetition(3):
            return False
    return any(board.generate_legal_moves())
