"""A plug-in that tries the moves to higher squares first."""

import helper

WEIGHT = len(helper.PIECE)


def order(node, move):
    return WEIGHT * move.to_square
