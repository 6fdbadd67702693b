"""The Word document and the workbook, read back as their programs would."""

import re

import docx
import openpyxl
import pandas as pd
import pytest
from docx.shared import Mm
from PIL import Image

from harness.languages import speaking
from harness.report.exhibits.numbers import count
from harness.report.exhibits.page import Page, Section
from harness.report.exhibits.table import Column, Table
from harness.report.render.folder import write_page
from tests.runs import rows


def codes(document):
    return [code.text.split() for code in document.element.xpath("//w:instrText")]


def test_the_document_is_a_chapter_with_native_tables_and_numbered_captions(folder):
    report = folder / "report"
    document = docx.Document(report / "report.docx")
    headings = [own.text for own in document.paragraphs if own.style.name == "Heading 1"]
    assert headings[:3] == ["Findings", "Method", "Changes in cost"] and headings[-1] == "Appendix: Games"
    page = document.sections[0]
    assert (round(page.page_width.mm), round(page.page_height.mm)) == (210, 297)
    for table in document.tables:
        assert sum(column.width for column in table.columns) <= page.page_width - page.left_margin - page.right_margin
    tables, figures = (report / "index.html").read_text("utf-8").count("<table>") - 1, len(list(report.glob("*.png")))
    captions = [own.text for own in document.paragraphs if own.style.name == "Caption"]
    for label, total in (("Table", tables), ("Figure", figures)):
        assert [int(found[1]) for text in captions if (found := re.match(rf"{label} (\d+)\. ", text))] == [
            *range(1, total + 1)
        ]
        assert sum(code[:2] == ["SEQ", label] for code in codes(document)) == total
    assert {code[1] for code in codes(document) if code[0] == "REF"} == set(
        document.element.xpath("//w:bookmarkStart/@w:name")
    )
    assert len(document.inline_shapes) == figures
    assert Image.open(report / "nodes_by_depth.png").width / document.inline_shapes[1].width.inches >= 300
    saving = float(rows(folder, "report/like_for_like.csv")[-1]["nodes_saving_percent"])
    assert document.tables[0].rows[-1].cells[2].text.startswith(f"{saving:.1f}\N{NO-BREAK SPACE}[")
    method = " ".join(own.text for own in document.paragraphs[:12])
    assert "quota of 12 games" in method and "The 24 games opened from 8 random plies" in method
    assert "the same 30 test positions" in method and "alphabeta+killer is alphabeta with killer moves" in method


def test_the_workbook_has_each_table_s_numbers_as_numbers(folder):
    book = openpyxl.load_workbook(folder / "report" / "tables.xlsx")
    assert set(book.sheetnames) == {path.stem for path in (folder / "report").glob("*.csv")} | {"Notes"}
    head, *body = book["like_for_like"].values
    for row, expected in zip(body, rows(folder, "report/like_for_like.csv"), strict=True):
        cells = dict(zip(head, row, strict=True))
        assert cells["Depth"] == int(expected["depth"])
        assert cells["Nodes: Saving %"] == pytest.approx(float(expected["nodes_saving_percent"]))
        assert cells["Nodes: Saving %, 95% low"] == pytest.approx(float(expected["nodes_saving_percent_low"]))
    assert book["like_for_like"]["C2"].number_format == "#,##0.0"


NAMES = ["=1+2", "007", "1e5", "<w:p/> & ]]>", "https://example.org", "{PAGE}", "α-β 棋", "a\uffffb"]


def test_a_user_s_text_stays_text(tmp_path):
    data = pd.DataFrame({"name": NAMES, "nodes": 7740.0})
    table = Table(
        "a_sweep_whose_name_is_too_long_for_a_sheet",
        "=T",
        "<b>",
        data,
        [Column("name", "=N"), Column("nodes", "n", count)],
    )
    with speaking("id"):
        write_page(tmp_path, Page("=P", "", [Section("S", [table])]), office=True)
    expected = [name.replace("\uffff", "\ufffd") for name in NAMES]
    document, book = docx.Document(tmp_path / "report.docx"), openpyxl.load_workbook(tmp_path / "tables.xlsx")
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows[1:]] == [
        [n, "7.740"] for n in expected
    ]
    assert ["SEQ", "Tabel", "\\*", "ARABIC"] in codes(document)
    assert list(book.worksheets[0].values) == [("=N", "n"), *((name, 7740) for name in expected)]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_a_table_too_wide_for_the_page_comes_in_parts_that_repeat_its_key(tmp_path):
    data = pd.DataFrame({"name": ["first", "second"]} | {f"c{at}": [10**9 + at, at] for at in range(30)})
    columns = [Column("name", "Name"), *(Column(f"c{at}", f"C{at}", count) for at in range(30))]
    write_page(tmp_path, Page("", "", [Section("S", [Table("wide", "Wide", "", data, columns)])]), office=True)
    parts = docx.Document(tmp_path / "report.docx").tables
    assert len(parts) > 2 and {part.cell(1, 0).text for part in parts} == {"first"}
    assert [cell.text for part in parts for cell in part.rows[2].cells[1:]] == [str(at) for at in range(30)]
    # Thirteen characters of 8-point type take about 17 mm.
    assert min(column.width for part in parts for column in list(part.columns)[1:]) > Mm(17)
