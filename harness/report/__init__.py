"""The report: tables, plots and a page, made from a run's files and nothing else.

`analysis` finds the numbers, and `topics` shows them with the parts in `exhibits`. `contents` lays the topics out as a
page, and `render` writes each format.
"""

import harness.figures  # noqa: F401  It imports Matplotlib, whatever MPLBACKEND says.
from harness.report.write import compare_runs, write_report

__all__ = ["compare_runs", "write_report"]
