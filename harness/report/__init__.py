"""The report: tables, plots and a page, made from a run's files and nothing else."""

from harness.report.contents import write_report

__all__ = ["write_report"]
