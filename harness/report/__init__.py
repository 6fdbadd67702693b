"""The report: tables, plots and a page, made from a run's files and nothing else.

`analysis` finds the numbers, `exhibits` words and draws them, and `render` writes each format. Each imports only
from those before it.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness.report.compare import compare_runs
    from harness.report.write import write_report

__all__ = ["compare_runs", "write_report"]
_HOMES = {"compare_runs": "compare", "write_report": "write"}


def __getattr__(name: str) -> Any:
    """They load on first use, so that a process that only draws does not wait for pandas and SciPy."""
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
