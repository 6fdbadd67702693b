"""A page as one self-contained HTML file."""

import base64
from collections.abc import Mapping
from pathlib import Path

import jinja2

from harness.figures.chart import Chart
from harness.languages import spoken
from harness.report.exhibits.page import Page
from harness.report.exhibits.table import Table

_MOST_ROWS = 300
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "assets"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.tests.update(table=lambda item: isinstance(item, Table), chart=lambda item: isinstance(item, Chart))


def html(page: Page, pngs: Mapping[str, bytes], downloads: Mapping[str, str] = {}) -> str:
    """`pngs` has each chart's picture, by its id, and `downloads` the files to link to, by their labels."""
    images = {id: base64.b64encode(png).decode() for id, png in pngs.items()}
    template = _TEMPLATES.get_template("page.html")
    return template.render(page=page, language=spoken().code, images=images, downloads=downloads, most_rows=_MOST_ROWS)
