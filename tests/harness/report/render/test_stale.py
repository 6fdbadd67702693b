"""A new page takes the last one's exhibits away, and nothing else."""

import shutil

import pytest

from harness.report.exhibits.page import Page
from harness.report.render.folder import write_page
from harness.report.render.stale import LISTING
from harness.report.render.swap import LOCK
from tests.boards import NAMED
from tests.harness.report.runs import run


def test_tables_that_no_longer_apply_are_removed_and_the_user_s_files_stay(tmp_path):
    config = {"entrants": [{"depth": [1, 2]}], "positions": {"fens": [NAMED["start"]]}}
    report = run(config | {"baseline": "alphabeta-d1"}, tmp_path, report=True).folder / "report"
    assert "too small for intervals" in (report / "like_for_like.md").read_text("utf-8")
    (report / "mine.tex").write_text("mine")
    run(config, tmp_path, report=True)
    assert not list(report.glob("like_for_like.*"))
    assert (report / "mine.tex").exists()


@pytest.mark.parametrize("listed", [True, False], ids=["listed", "as release 1 left it"])
def test_only_the_user_s_files_outlast_a_page_even_under_an_exhibit_s_name(folder, tmp_path, listed):
    report = shutil.copytree(folder / "report", tmp_path / "report")
    if not listed:
        later = ("report.docx", "tables.xlsx", "per_game.*", "killer_use.*", "sample_size.*", LISTING)
        for path in [path for pattern in later for path in report.glob(pattern)]:
            path.unlink()
    mine = {"sprt.csv", "ladder.tex", "cost_by_entrant.png", "cost_by_entrant.pdf", "a.csv", "a.md", "a.tex"}
    for name in mine:
        (report / name).write_text("a file of my own")
    write_page(report, Page("Empty", "", []))
    assert {path.name for path in report.iterdir()} - {LOCK} == {*mine, "index.html", LISTING}


def test_an_edited_listing_removes_nothing_outside_its_folder(tmp_path):
    (tmp_path / "games.csv").touch()
    (report := tmp_path / "report").mkdir()
    (report / LISTING).write_text("../games.csv\n\n")
    write_page(report, Page("Empty", "", []))
    assert (tmp_path / "games.csv").exists()
