"""Write a page's tables and plots in every format, and one self-contained `index.html`."""

import base64
import re
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
from markupsafe import Markup

from harness.report import formats
from harness.report.style import Chart
from harness.report.table import Table

Item = Table | Chart | Markup | str
"""A plain string is a paragraph, and `Markup` is ready HTML."""
_MOST_ROWS = 300
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "assets"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.tests.update(table=lambda item: isinstance(item, Table), chart=lambda item: isinstance(item, Chart))


@dataclass
class Section:
    title: str
    items: list[Item | None]
    """`None` is what this run has no data for. A section with nothing else is left out."""


@dataclass
class Page:
    title: str
    subtitle: str
    sections: list[Section]
    warnings: list[str] = field(default_factory=list)


def write_page(folder: Path, page: Page) -> Path:
    """Returns the path of `index.html`."""
    folder.mkdir(parents=True, exist_ok=True)
    sections = [(section.title, items) for section in page.sections if (items := list(filter(None, section.items)))]
    _remove_exhibits(folder)
    images = {}
    for item in (item for _, items in sections for item in items):
        if isinstance(item, Table):
            for suffix, form in ((".csv", formats.csv), (".md", formats.markdown), (".tex", formats.latex)):
                (folder / f"{item.id}{suffix}").write_text(form(item), encoding="utf-8", newline="\n")
        elif isinstance(item, Chart):
            images[item.id] = base64.b64encode(item.save(folder)).decode()
    html = _TEMPLATES.get_template("page.html").render(
        page=page, sections=sections, images=images, most_rows=_MOST_ROWS
    )
    index = folder / "index.html"
    index.write_text(html, encoding="utf-8", newline="\n")
    return index


def _remove_exhibits(folder: Path) -> None:
    """Delete the files that the last page linked to, and no others, so that no thesis inputs a stale table."""
    index = folder / "index.html"
    page = index.read_text(encoding="utf-8", errors="replace") if index.is_file() else ""
    for name in re.findall(r'<a href="([\w-]+\.\w+)">(?:CSV|Markdown|LaTeX|PNG|PDF)</a>', page):
        (folder / name).unlink(missing_ok=True)
