"""A class that picks a move by the length of a word."""

import helper


class Guest:
    def play(self, board, limit):
        moves = sorted(board.legal_moves, key=str)
        return moves[len(helper.PIECE) % len(moves)]
