"""Tables and a report's summary as text for the terminal."""

import textwrap
from pathlib import Path

from harness.languages import sentences, tr
from harness.report.exhibits.page import Page
from harness.report.exhibits.table import Table

_WIDTH = 110


def text(table: Table, most_rows: int = 40) -> str:
    lines = table.as_text("simple", [column.label for column in table.columns], table.cells()[:most_rows]).split("\n")
    widths = list(map(len, lines[1].split()))  # The rule has a dash as wide as each column.
    heads, at = [], 0
    for title, span in table.groups():
        width = sum(widths[at : at + span]) + 2 * (span - 1)
        heads.append(f" {title} ".center(width, "-") if title else " " * width)
        at += span
    footer = textwrap.wrap(sentences(table.reading, table.note_on(most_rows)), _WIDTH, break_on_hyphens=False)
    return "\n".join(line.rstrip() for line in [table.title, *(["  ".join(heads)] if heads else []), *lines, *footer])


def summary(page: Page, index: Path) -> str:
    blocks = [text(item) if isinstance(item, Table) else textwrap.fill(str(item), _WIDTH) for item in page.highlights]
    warnings = [tr("Warning: {text}", text=warning) for warning in page.warnings]
    return "\n\n".join([f"{page.title}: {page.subtitle}", *blocks, *warnings, tr("Report: {path}", path=index)])
