"""Tables and a report's summary as text for the terminal."""

import textwrap
from pathlib import Path

from harness.languages import sentences, tr
from harness.report.exhibits.page import Report
from harness.report.exhibits.table import Table

_WIDTH = 110


def text(table: Table, most_rows: int = 40) -> str:
    cells = table.cells()
    rows = [[column.title for column in table.columns], *cells[:most_rows]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            cell.rjust(width) if column.format else cell.ljust(width)
            for cell, width, column in zip(row, widths, table.columns, strict=True)
        )
        for row in rows
    ]
    lines.insert(1, "  ".join("-" * width for width in widths))
    heads, at = [], 0
    for title, span in table.groups():
        width = sum(widths[at : at + span]) + 2 * (span - 1)
        heads.append(f" {title} ".center(width, "-") if title else " " * width)
        at += span
    footer = textwrap.wrap(sentences(table.reading, table.note_on(most_rows)), _WIDTH, break_on_hyphens=False)
    return "\n".join(line.rstrip() for line in [table.title, *(["  ".join(heads)] if heads else []), *lines, *footer])


def summary(report: Report, index: Path) -> str:
    page = report.page
    blocks = [text(item) if isinstance(item, Table) else textwrap.fill(item, _WIDTH) for item in report.highlights]
    warnings = [tr("Warning: {text}", text=warning) for warning in page.warnings]
    return "\n\n".join([f"{page.title}: {page.subtitle}", *blocks, *warnings, tr("Report: {path}", path=index)])
