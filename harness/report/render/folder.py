"""Write a page's tables and charts in every format, and its `index.html`."""

import shutil
from pathlib import Path

from harness.figures.chart import pictures_of
from harness.report.exhibits.page import Page, Track, untracked
from harness.report.exhibits.table import Table
from harness.report.exhibits.wording import listed
from harness.report.render.csv import csv
from harness.report.render.html import html
from harness.report.render.latex import latex
from harness.report.render.swap import drafting, swap
from harness.report.render.word import write_word
from harness.report.render.workbook import write_workbook
from harness.store import edits
from harness.store.layout import EXHIBITS

_TABLE_FORMATS = {"csv": csv, "md": Table.to_markdown, "tex": latex}
_INDEX, _WORD, _WORKBOOK = "index.html", "report.docx", "tables.xlsx"


def write_page(folder: Path, page: Page, *, office: bool = False, track: Track = untracked, processes: int = 0) -> Path:
    """Replace the last page whole or not at all, and return the path of `index.html`. No work of a user's is lost.

    The last page's files must go, so that no thesis inputs a stale table. `office` adds the Word and Excel files.
    `processes` is how many other processes draw the charts.
    """
    with drafting(folder) as draft:
        _write_files(draft, page, office, track, processes)
        new, last = edits.checksums(draft.iterdir()), edits.read_record(folder / EXHIBITS)
        (draft / EXHIBITS).write_bytes(edits.record_lines(new))
        outgoing = edits.checksums(folder / name for name in last | new)
        edited = [name for name, checksum in outgoing.items() if checksum not in (last.get(name), new.get(name))]
        # Without checksums, any file may hold edits. So many would bury the report, and get a folder of their own.
        kept = _copy_each(folder, edited, draft) if any(last.values()) else _copy_together(folder, edited, draft)
        # The page is the first to go and the last to come, so that it never links to another's files.
        going = sorted(
            [name for name in (*outgoing, EXHIBITS) if (folder / name).exists()], key=lambda name: name != _INDEX
        )
        swap(folder, going, sorted((path.name for path in draft.iterdir()), key=lambda name: name == _INDEX))
    for what, name in kept.items():
        edits.announce(what, folder / name)
    return folder / _INDEX


def _copy_each(folder: Path, names: list[str], draft: Path) -> dict[str, str]:
    """The copies come in with the new page, and so are part of its swap."""
    kept = {name: edits.free_name(folder / name).name for name in names}
    for name, copy in kept.items():
        shutil.copy2(folder / name, draft / copy)
    return kept


def _copy_together(folder: Path, names: list[str], draft: Path) -> dict[str, str]:
    if not names:
        return {}
    (place := draft / edits.free_name(folder / "earlier").name).mkdir()
    for name in names:
        shutil.copy2(folder / name, place)
    return {listed(names): place.name}


def _write_files(folder: Path, page: Page, office: bool, track: Track, processes: int) -> None:
    tables, charts, pngs = list(page.tables().values()), page.charts(), {}
    with pictures_of(charts, processes) as drawn:
        for item in track([*tables, *charts], "files"):
            if isinstance(item, Table):
                for suffix, form in _TABLE_FORMATS.items():
                    (folder / f"{item.id}.{suffix}").write_text(form(item), encoding="utf-8", newline="\n")
            else:
                pngs[item.id], pdf = next(drawn)
                (folder / f"{item.id}.png").write_bytes(pngs[item.id])
                (folder / f"{item.id}.pdf").write_bytes(pdf)
    if office:
        write_workbook(folder / _WORKBOOK, tables)
        write_word(folder / _WORD, page, pngs)
    downloads = {"Word": _WORD, "Excel": _WORKBOOK} if office else {}
    (folder / _INDEX).write_text(html(page, pngs, downloads), encoding="utf-8", newline="\n")
