"""An empty A4 document. All of its look is in styles, so a thesis template takes over when text is pasted into it."""

from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from harness.languages import spoken
from harness.report.render.word_layout import PADDING, SIZES

WIDTH, TALLEST_FIGURE = Mm(160), Mm(205)
TABLE_STYLE, NOTE_STYLE, FIGURE_STYLE = "ResultsTable", "Table Note", "Figure"
_FONT = "Times New Roman"
_SIZES = {"Normal": 12, "Title": 20, "Subtitle": 12, "Heading 1": 14, "Caption": 10}
_RULE = 'w:val="single" w:sz="8" w:space="0" w:color="auto"'
_TABLE = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="{TABLE_STYLE}">
<w:name w:val="Results Table"/><w:basedOn w:val="TableNormal"/><w:tblPr>
<w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders><w:tblCellMar>
<w:left w:w="{20 * PADDING:.0f}" w:type="dxa"/><w:right w:w="{20 * PADDING:.0f}" w:type="dxa"/>
</w:tblCellMar></w:tblPr></w:style>"""


def table_text_style(size: float) -> str:
    """Its id."""
    return f"TableText{size:g}"


def new_document() -> Document:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    styles: Any = document.styles
    for name, size in _SIZES.items():
        for fonts in styles[name].element.xpath("w:rPr/w:rFonts | w:pPr/w:pBdr"):  # The theme's would win over ours.
            fonts.getparent().remove(fonts)
        styles[name].font.name, styles[name].font.size = _FONT, Pt(size)
        styles[name].font.color.rgb = RGBColor(0, 0, 0)
    styles["Caption"].paragraph_format.space_before = styles["Caption"].paragraph_format.space_after = Pt(8)
    styles["Heading 1"].paragraph_format.space_after = Pt(6)
    for small in SIZES:
        _add_style(styles, f"Table Text {small:g}", small, 1, 1)
    _add_style(styles, NOTE_STYLE, 9, 4, 14)
    figure = _add_style(styles, FIGURE_STYLE, 12, 6, 0)
    figure.alignment, figure.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    styles.element.append(parse_xml(_TABLE))
    for language in styles.element.xpath("w:docDefaults//w:lang"):
        language.set(qn("w:val"), spoken().code)
    for mode in document.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")  # Or Word opens it as a file of Word 2010.
    return document


def _add_style(styles: Any, name: str, size: float, before: float, after: float) -> Any:
    style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    style.base_style, style.font.size = styles["Normal"], Pt(size)
    form = style.paragraph_format
    form.space_before, form.space_after, form.line_spacing = Pt(before), Pt(after), 1
    return form
