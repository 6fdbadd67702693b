"""What the compiled search must know of the moves that led to a board."""

import chess

from engine.core.state import FIFTY_MOVES


def reversible_moves(board: chess.Board) -> tuple[list[chess.Move], bool]:
    """Those since the first position that may stand again, and whether a pawn there attacks the en passant square."""
    states, rights = board._stack, board.castling_rights  # Popping the moves would take longer than a short search.
    for back in range(min(board.halfmove_clock, len(states), FIFTY_MOVES), 0, -1):
        state = states[-back]
        if state.ep_square is not None or back == len(states):  # The first may have rights that it cannot use.
            state.restore(first := chess.Board(None, chess960=board.chess960))
            if first.clean_castling_rights() == rights and not first.has_legal_en_passant():
                return board.move_stack[-back:], first.has_pseudo_legal_en_passant()
        elif state.castling_rights == rights:
            return board.move_stack[-back:], False
    return [], False


def has_new_repetition(board: chess.Board) -> bool:
    """Whether one of the last two plies repeated a position."""
    if board.halfmove_clock < 4 or not board.move_stack:
        return False
    if board.is_repetition(2):
        return True
    last = board.pop()
    try:
        return board.is_repetition(2)
    finally:
        board.push(last)
