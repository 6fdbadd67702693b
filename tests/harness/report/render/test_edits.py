"""A new page takes the last one's files away, but never a user's work."""

import shutil
from pathlib import Path

import docx
import pytest

from harness.cli import main
from harness.report.exhibits.page import Page
from harness.report.render.folder import write_page
from harness.store.edits import write_keeping_edits
from harness.store.layout import EXHIBITS
from tests.boards import NAMED
from tests.harness.report.render.test_swap import NEW, OLD, REPLACE, files, written
from tests.harness.report.runs import run

POSITIONS = {"entrants": [{"depth": [1, 2]}], "positions": {"fens": [NAMED["start"]]}}


def kept(folder):
    return {path.as_posix(): data for path, data in files(folder).items() if ".kept-" in str(path)}


def edit(path, text="my edit"):
    path.write_bytes(data := path.read_bytes() + text.encode())
    return data


def test_tables_that_no_longer_apply_are_removed_and_an_unedited_report_leaves_no_copies(tmp_path, capsys):
    report = run(POSITIONS | {"baseline": "alphabeta-d1"}, tmp_path, report=True).folder / "report"
    assert "No difference is shown" in (report / "like_for_like.md").read_text("utf-8")
    (report / "mine.tex").write_text("mine")
    run(POSITIONS, tmp_path, report=True)
    assert not list(report.glob("like_for_like.*"))
    assert ((report / "mine.tex").read_text(), kept(report)) == ("mine", {})
    assert "Kept" not in capsys.readouterr().err


@pytest.mark.parametrize("command", ["harness.run", "report", "compare"])
def test_an_edit_to_any_kind_of_file_is_kept_and_even_a_quiet_command_says_so(tmp_path, capsys, command):
    own, report = tmp_path / "run", tmp_path / ("both" if command == "compare" else "run/report")
    other = shutil.copytree(run(POSITIONS, own).folder, tmp_path / "other")
    again = {
        "harness.run": lambda: run(POSITIONS, own, report=True),
        "report": lambda: main(["report", str(own), "--quiet"]),
        "compare": lambda: main(["compare", str(own), str(other), "--out", str(report), "--quiet"]),
    }[command]
    again()
    chapter = docx.Document(report / "report.docx")
    chapter.add_paragraph("My own paragraph.")
    chapter.save(report / "report.docx")
    names = ["index.html", "tables.xlsx", "summary.tex", "summary.md", "summary.csv", "nodes_by_depth.png"]
    expected = {name.replace(".", ".kept-1."): edit(report / name) for name in names}
    expected["report.kept-1.docx"] = (report / "report.docx").read_bytes()
    capsys.readouterr()
    again()
    assert kept(report) == expected
    said = capsys.readouterr().err
    assert [name for name in expected if str(report / name) not in said] == []
    assert not any(b"my edit" in (report / name).read_bytes() for name in names)


def test_a_kept_file_outlasts_every_later_page_even_if_its_table_is_gone(tmp_path):
    written(tmp_path, OLD)
    expected = {"both.kept-1.md": edit(tmp_path / "both.md"), "gone.kept-1.tex": edit(tmp_path / "gone.tex")}
    (tmp_path / "added.csv").write_bytes(b"never a report's")
    write_page(tmp_path, NEW)
    expected |= {"added.kept-1.csv": b"never a report's", "both.kept-2.md": edit(tmp_path / "both.md", "more")}
    for page in (NEW, Page("Empty", "", [])):
        write_page(tmp_path, page)
    assert kept(tmp_path) == expected
    assert not list(tmp_path.glob("gone.???"))


@pytest.mark.parametrize("listed", [True, False], ids=["only names are recorded", "nothing is recorded"])
def test_without_checksums_all_that_would_be_lost_is_kept_once_in_one_folder(tmp_path, capsys, listed):
    record = written(tmp_path, OLD) / EXHIBITS
    record.unlink()
    if listed:
        record.write_text("".join(f"{id}.{form}\n" for id in ("both", "gone") for form in ("csv", "md", "tex")))
    edit(tmp_path / "both.md")
    edit(tmp_path / "gone.tex")
    before = files(tmp_path)
    for _ in range(2):
        write_page(tmp_path, NEW)
    names = ["index.html", "both.csv", "both.md", "both.tex", *["gone.csv", "gone.md", "gone.tex"] * listed]
    assert kept(tmp_path) == {f"earlier.kept-1/{name}": before[Path(name)] for name in names}
    assert capsys.readouterr().err.count("Kept") == 1
    assert (tmp_path / "gone.tex").exists() != listed


def test_a_kill_at_any_move_loses_no_edit_made_before_or_after_it(tmp_path, monkeypatch):
    folder, killed = written(tmp_path / "report", OLD), []
    earlier = edit(folder / "both.md")

    def replace(path, target):
        REPLACE(path, target)
        killed.append(shutil.copytree(folder, tmp_path / str(len(killed))))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        write_page(folder, NEW)
    assert len(killed) > 16
    for copy in killed:
        (copy / "both.tex").write_bytes(b"later")
        write_page(copy, NEW)
        assert sorted(kept(copy).values()) == sorted([earlier, b"later"])


def test_an_edited_record_touches_nothing_outside_its_folder(tmp_path):
    (tmp_path / "games.csv").touch()
    (report := tmp_path / "report").mkdir()
    (report / EXHIBITS).write_text("../games.csv\n\n..\n")
    write_page(report, Page("Empty", "", []))
    assert (tmp_path / "games.csv").exists()
    assert kept(tmp_path) == {}


def test_a_single_file_replaces_only_what_was_written_and_left_alone(tmp_path, capsys):
    (path := tmp_path / "figure.pdf").write_bytes(b"the user's")
    for data in (b"first", b"second"):
        write_keeping_edits(path, data)
    edit(path)
    write_keeping_edits(path, b"third")
    assert path.read_bytes() == b"third"
    assert kept(tmp_path) == {"figure.kept-1.pdf": b"the user's", "figure.kept-2.pdf": b"secondmy edit"}
    assert capsys.readouterr().err.count("Kept figure.pdf") == 2


def test_tree_keeps_a_file_that_it_did_not_write_and_draws_over_its_own(tmp_path, capsys):
    (out := tmp_path / "tree.svg").write_bytes(b"the user's")
    for depth in (1, 2):
        assert main(["tree", "--set", f"depth={depth}", "--out", str(out)]) == 0
    assert kept(tmp_path) == {"tree.kept-1.svg": b"the user's"}
    assert "depth 2" in out.read_text("utf-8")
    assert "tree.kept-1.svg" in capsys.readouterr().err
