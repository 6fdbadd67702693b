"""A traced search as a figure for a thesis: `folding` chooses what fits a page, and `drawing` draws it."""

import harness.report.exhibits  # noqa: F401  It imports Matplotlib, whatever MPLBACKEND says.
from harness.tree_figure.drawing import draw_trees

__all__ = ["draw_trees"]
