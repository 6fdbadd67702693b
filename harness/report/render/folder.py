"""Write a page's tables and charts in every format, and its `index.html`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness.errors import InputError
from harness.report.exhibits.page import Page, Track, untracked
from harness.report.exhibits.painting import Painting
from harness.report.exhibits.style import Chart
from harness.report.exhibits.table import Table
from harness.report.render import stale
from harness.report.render.csv import csv
from harness.report.render.html import html
from harness.report.render.latex import latex
from harness.report.render.markdown import markdown
from harness.report.render.swap import drafting, swap

_TABLE_FORMATS = {"csv": csv, "md": markdown, "tex": latex}
_INDEX, _WORD, _WORKBOOK = "index.html", "report.docx", "tables.xlsx"


def write_page(
    folder: Path,
    page: Page,
    unlisted: stale.Unlisted | None = stale.RUN_REPORT,
    *,
    office: bool = False,
    track: Track = untracked,
    painting: Painting | None = None,
) -> Path:
    """Replace the last page whole or not at all, and return the path of `index.html`. All other files stay.

    `unlisted` is `None` for a kind of page that release 1 never wrote. `office` adds the Word and Excel files.
    """
    with drafting(folder) as draft:
        names = [*_write_files(draft, page, office, track, painting or Painting()), stale.LISTING, _INDEX]
        last = stale.files_of_page(folder / _INDEX, unlisted, names)
        for name in names:
            if name not in last and (folder / name).exists():
                raise InputError("no report wrote this file, and the new one needs its name; rename it", folder / name)
        # The page is the first to go and the last to come, so that it never links to another's files.
        swap(folder, sorted(last, key=lambda name: name != _INDEX), names)
    return folder / _INDEX


def _write_files(folder: Path, page: Page, office: bool, track: Track, painting: Painting) -> list[str]:
    """Returns the names of all but the page itself."""
    tables = list(page.tables().values())
    charts = [item for _, items in page.filled() for item in items if isinstance(item, Chart)]
    pngs, drawn = dict[str, bytes](), painting.finish(charts)

    def write_table(table: Table) -> None:
        for suffix, form in _TABLE_FORMATS.items():
            (folder / f"{table.id}.{suffix}").write_text(form(table), encoding="utf-8", newline="\n")

    def write_a_chart() -> None:
        chart, pictures = next(drawn)
        for name, data in zip(chart.files, pictures, strict=True):
            (folder / name).write_bytes(data)
        pngs[chart.id] = pictures.png

    steps: list[Callable[[], None]] = [*(partial(write_table, own) for own in tables), *[write_a_chart] * len(charts)]
    if office:
        # Late, so that only a page with these files waits for their libraries.
        from harness.report.render.word import write_word
        from harness.report.render.workbook import write_workbook

        steps.insert(len(tables), partial(write_workbook, folder / _WORKBOOK, tables))
        steps.append(partial(write_word, folder / _WORD, page, pngs))
    for step in track(steps, "files"):
        step()
    names = sorted(path.name for path in folder.iterdir())
    downloads = {"Word": _WORD, "Excel": _WORKBOOK} if office else {}
    (folder / _INDEX).write_text(html(page, pngs, downloads), encoding="utf-8", newline="\n")
    stale.list_exhibits(folder, names)
    return names
