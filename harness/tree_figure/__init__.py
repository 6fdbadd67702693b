"""A traced search as a figure for a thesis: `folding` chooses what fits a page, and `drawing` draws it."""

from harness.tree_figure.drawing import draw_trees

__all__ = ["draw_trees"]
