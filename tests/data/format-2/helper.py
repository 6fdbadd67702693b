"""A module that both players import."""

PIECE = "knight"
