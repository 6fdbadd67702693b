"""A page as a Word document, in the order of a results chapter."""

import io
import random
import re
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from markupsafe import Markup

from harness.figures.chart import Chart
from harness.languages import sentences, spoken, tr
from harness.report.exhibits.page import Page, Place, Section, fact_of
from harness.report.exhibits.table import Table
from harness.report.render.office_text import legible
from harness.report.render.word_layout import parts_of
from harness.report.render.word_styles import FIGURE_STYLE, NOTE_STYLE, TALLEST_FIGURE, WIDTH, new_document
from harness.report.render.word_table import table_xml

_MOST_ROWS = 400
_HERE = "\0"


def write_word(path: Path, page: Page, pngs: Mapping[str, bytes]) -> None:
    """`pngs` has each chart's picture, by its id."""
    chapter = _Chapter(page)
    caveats = Section(tr("Caveats"), page.warnings, Place.CAVEATS)
    for section in sorted([*page.sections, caveats], key=lambda section: section.place):
        items = [fact_of(own) if isinstance(own, str) else own for own in section.items if not isinstance(own, Markup)]
        if items := [own for own in items if own and section.place != Place.NOWHERE]:
            appendix = section.place == Place.APPENDIX
            title = tr("Appendix: {title}", title=section.title) if appendix else section.title
            chapter.add(title, "Heading 1").paragraph_format.page_break_before = appendix or None
        for item in items:
            if isinstance(item, Table):
                chapter.add_table(item)
            elif isinstance(item, Chart):
                chapter.add_figure(item, pngs[item.id])
            else:
                chapter.add(item)
    chapter.document.save(str(path))


class _Chapter:
    def __init__(self, page: Page) -> None:
        self.document = new_document()
        self._numbers = Counter[str]()
        self._first_bookmark = 1000 * random.SystemRandom().randrange(10**5, 10**6)
        """So that two chapters in one thesis share no bookmark."""
        about = self.document.core_properties
        about.title, about.language = legible(page.title)[:255], spoken().code
        about.author = about.last_modified_by = about.comments = ""
        about.created = about.modified = datetime.now(UTC)
        self.add(page.title, "Title")
        self.add(page.subtitle, "Subtitle")
        footer = self.document.sections[0].footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _add_field(footer, "PAGE", "1")

    def add(self, text: str, style: str | None = None) -> Paragraph:
        """A line may break after a hyphen, but not after a minus sign."""
        return self.document.add_paragraph(re.sub(r"(?<=[ (])-(?=\d)", "−", legible(text)), style)

    def add_table(self, table: Table) -> None:
        cells, label = table.parts[:_MOST_ROWS], tr("Table")
        self._introduce(label, sentences(table.reading, tr("See {exhibit}.", exhibit=_HERE)))
        self._add_caption(table.title, label).paragraph_format.keep_with_next = True
        for at, part in enumerate(parts_of(table, cells, WIDTH.pt)):
            if at:
                more = self.add("", "Caption")
                self._refer(more, label)
                more.add_run(" " + tr("(continued)"))
                more.paragraph_format.keep_with_next = True
            body: Any = self.document.element.body
            body.sectPr.addprevious(parse_xml(table_xml(table.columns, cells, part)))
        self.add(table.note_on(len(cells)), NOTE_STYLE)

    def add_figure(self, chart: Chart, png: bytes) -> None:
        label, (across, down) = tr("Figure"), chart.figure.get_size_inches()
        shows = tr("{exhibit} shows {title}.", exhibit=_HERE, title=chart.title[:1].lower() + chart.title[1:])
        self._introduce(label, sentences(shows, chart.reading))
        width = int(min(WIDTH, TALLEST_FIGURE * across / down))
        picture: Any = self.add("", FIGURE_STYLE).add_run().add_picture(io.BytesIO(png), width=width)
        picture._inline.attrib.update({"distL": "0", "distR": "0"})  # Or LibreOffice pushes it into the margin.
        picture._inline.docPr.set("descr", legible(chart.title))
        self._add_caption(chart.title, label).alignment = WD_ALIGN_PARAGRAPH.CENTER

    def _introduce(self, label: str, text: str) -> None:
        """Numbers the next exhibit, and refers to it where the text has `_HERE`."""
        self._numbers[label] += 1
        before, _, after = text.rpartition(_HERE)
        paragraph = self.add(before)
        paragraph.paragraph_format.keep_with_next = paragraph.paragraph_format.keep_together = True
        self._refer(paragraph, label)
        paragraph.add_run(legible(after))

    def _refer(self, paragraph: Paragraph, label: str) -> None:
        _add_field(paragraph, f"REF {self._bookmark()} \\h", f"{label} {self._numbers[label]}")

    def _bookmark(self) -> str:
        return f"_Ref{self._first_bookmark + self._numbers.total()}"

    def _add_caption(self, title: str, label: str) -> Paragraph:
        """As Word's own Insert Caption makes it, so that it is renumbered and listed with the rest of a thesis."""
        paragraph, id = self.add("", "Caption"), {qn("w:id"): str(self._numbers.total())}
        paragraph._p.append(OxmlElement("w:bookmarkStart", id | {qn("w:name"): self._bookmark()}))
        paragraph.add_run(f"{label} ")
        _add_field(paragraph, f"SEQ {label} \\* ARABIC", str(self._numbers[label]))
        paragraph._p.append(OxmlElement("w:bookmarkEnd", id))
        paragraph.add_run(f". {legible(title)}")
        return paragraph


def _add_field(paragraph: Paragraph, code: str, result: str) -> None:
    def mark(kind: str) -> None:
        paragraph.add_run()._r.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): kind}))

    instruction = OxmlElement("w:instrText", {qn("xml:space"): "preserve"})
    instruction.text = f" {code} "
    mark("begin")
    paragraph.add_run()._r.append(instruction)
    mark("separate")
    paragraph.add_run(result)
    mark("end")
