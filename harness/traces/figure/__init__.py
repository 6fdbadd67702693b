"""A traced search as a figure for a thesis: `folding` chooses what fits a page, and `drawing` draws it."""

import harness.figures  # noqa: F401  It imports Matplotlib, whatever MPLBACKEND says.
