"""Reports from files that a spreadsheet saved again, or that another version wrote."""

import csv
import io
import shutil

import pytest

import harness
from harness import InputError
from harness.cli import main
from harness.report.analysis.study import study_of
from harness.report.render.csv import csv as as_csv
from harness.report.topics import cost, results, savings
from tests.runs import DATA, rows

FORMAT_1 = DATA / "format-1"


def main_tables(folder):
    study = study_of(harness.load(folder))
    makers = (cost.summary, savings.match_savings, savings.like_for_like, results.results)
    return [as_csv(make(study)) for make in makers]


def resave(folder, encoding, delimiter, change=lambda cell: cell):
    for path in folder.glob("*.csv"):
        text = io.StringIO()
        cells = [[change(cell) for cell in row] for row in csv.reader(path.read_text("utf-8").splitlines())]
        csv.writer(text, delimiter=delimiter).writerows(cells)
        path.write_bytes(text.getvalue().encode(encoding))


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ";"), ("cp1252", ","), ("utf-16", "\t")])
def test_files_that_excel_saved_again_give_the_same_numbers(folder, tmp_path, encoding, delimiter):
    copy = shutil.copytree(folder, tmp_path / "copy")
    resave(copy, encoding, delimiter, lambda cell: {"0.5": "0,5", "False": "FALSE"}.get(cell, cell))
    assert main_tables(copy) == main_tables(folder)
    assert harness.load(copy).entrants.equals(harness.load(folder).entrants)


@pytest.mark.parametrize(
    ("delimiter", "change", "cause"),
    [
        (",", lambda cell: f"{int(cell):,}" if cell.isdigit() else cell, "not a plain number"),
        (";", lambda cell: f"{int(cell):,}".replace(",", ".") if cell.isdigit() else cell, "not a plain number"),
        (";", lambda cell: "Nodes" if cell == "nodes" else cell, "no column 'nodes'"),
        (",", lambda cell: cell.replace("+", "?"), "no entrant of this run"),
    ],
)
def test_damage_by_a_spreadsheet_is_named(folder, tmp_path, delimiter, change, cause):
    copy = shutil.copytree(folder, tmp_path / "copy")
    resave(copy, "utf-8", delimiter, change)
    with pytest.raises(InputError, match=cause):
        main_tables(copy)


def test_a_format_1_run_loads_whole_and_reports(tmp_path):
    """The fixture is never regenerated: every later version must open it."""
    copy = shutil.copytree(FORMAT_1, tmp_path / "run")
    loaded = harness.load(copy)
    assert [len(frame) for frame in (loaded.entrants, loaded.games, loaded.positions)] == [4, 8, 16]
    assert loaded.moves["nodes"].sum() == sum(int(row["nodes"]) for row in rows(FORMAT_1, "moves.csv"))
    assert main(["report", str(copy)]) == 0
    assert sum(int(row["moves"]) for row in rows(copy, "report/summary.csv")) == len(rows(FORMAT_1, "moves.csv"))


def test_a_newer_format_is_refused_in_words(tmp_path, capsys):
    (tmp_path / "manifest.json").write_text('{"format": 99}')
    assert main(["report", str(tmp_path)]) == 2
    assert "upgrade" in capsys.readouterr().err
