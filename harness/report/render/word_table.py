"""A table as Word's XML. It is built as text, since python-docx takes a millisecond for each cell."""

from collections.abc import Iterator
from itertools import groupby
from xml.sax.saxutils import escape

from docx.oxml.ns import nsdecls

from harness.report.exhibits.table import Cell, Column
from harness.report.render.office_text import legible
from harness.report.render.word_layout import Part
from harness.report.render.word_styles import TABLE_STYLE, table_text_style

_ROWS_KEPT_TOGETHER = 25
_RULE_BELOW = '<w:tcBorders><w:bottom w:val="single" w:sz="4" w:space="0" w:color="auto"/></w:tcBorders>'


def table_xml(columns: list[Column], cells: list[list[Cell]], part: Part) -> str:
    """Its headings repeat on each page, and a short one is not broken at all."""
    columns, twips = [columns[at] for at in part.columns], [int(20 * width) for width in part.widths]
    style, together = table_text_style(part.size), len(cells) <= _ROWS_KEPT_TOGETHER

    def cell(text: str, width: int, align: str, keep: bool, extra: str = "", bold: bool = False) -> str:
        look = '<w:rPr><w:rStyle w:val="Strong"/></w:rPr>' * bold
        lines = f'<w:t xml:space="preserve">{escape(legible(text))}</w:t>'
        return (
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{extra}</w:tcPr><w:p><w:pPr><w:pStyle w:val="{style}"/>'
            f'{"<w:keepNext/>" * keep}<w:jc w:val="{align}"/></w:pPr>'
            f"<w:r>{look}{lines}</w:r></w:p></w:tc>"
        )

    def groups() -> Iterator[str]:
        for group, run in groupby(zip(columns, twips, strict=True), lambda own: own[0].group):
            widths = [width for _, width in run]
            extra = f'<w:gridSpan w:val="{len(widths)}"/>{_RULE_BELOW * bool(group)}<w:vAlign w:val="bottom"/>'
            yield cell(group, sum(widths), "center", True, extra, bold=True)

    sides = ["right" if column.format else "left" for column in columns]
    low = f'{_RULE_BELOW}<w:vAlign w:val="bottom"/>'
    titles = [
        cell(own.label, width, side, True, low, bold=True)
        for own, width, side in zip(columns, twips, sides, strict=True)
    ]
    heads = [list(groups()), titles] if any(column.group for column in columns) else [titles]
    rows = [f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{''.join(own)}</w:tr>" for own in heads]
    for number, row in enumerate(cells, 1):
        shown = zip((row[at].text for at in part.columns), columns, strict=True)
        texts = (text.replace(" ", "\N{NO-BREAK SPACE}") if column.format else text for text, column in shown)
        keep = together or number in (1, len(cells))
        own = (cell(text, width, side, keep) for text, width, side in zip(texts, twips, sides, strict=True))
        rows.append(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(own)}</w:tr>")
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in twips)
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblStyle w:val="{TABLE_STYLE}"/><w:tblW w:w="{sum(twips)}" w:type="dxa"/>'
        f'<w:jc w:val="center"/><w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        f"{''.join(rows)}</w:tbl>"
    )
