"""No report names a computer, a user or a home folder, even if its run's own files do."""

import json
import shutil
import zipfile

import pytest

from harness.cli import main
from harness.files.paths import without_folders
from harness.report import compare_runs, write_report
from harness.store.reader import Run
from tests.runs import DATA

STORED = DATA / "named-paths"
"""A run whose manifest, `host`, `detail` and `error` name the user alicia."""


def naming(folder, *words):
    """The files that hold any of them. Word's and Excel's are unpacked."""
    found = []
    for path in folder.iterdir():
        data = path.read_bytes()
        if path.suffix in (".docx", ".xlsx"):
            with zipfile.ZipFile(path) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        found += [path.name] * any(word.encode() in data for word in words)
    return found


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/home/alicia/my books/b.epd: skipped 1", "b.epd: skipped 1"),
        ("'/Users/Al O'Neil/a.txt' -> '/scratch/al/b.txt' (p.py, line 5)", "'a.txt' -> 'b.txt' (p.py, line 5)"),
        (r"cannot open 'C:\\Users\\alicia\\a.nnue' or D:\Program Files (x86)\sf.exe", "cannot open 'a.nnue' or sf.exe"),
        (r"\\alicias-laptop\share\sf.exe", "sf.exe"),
        ("/home/alicia/a.py and /home/alicia/b.py:B", "a.py and b.py:B"),
        ("Net=/home/alicia/a,Book=../../alicia/b", "Net=a,Book=b"),
        ("Is a directory: '/home/alicia'", "Is a directory: '~'"),
        *[(text, text) for text in ("8/8/8/k7/8/8/8/K7 w - - 0 1", "40/60+1", "books/mine/a.epd", "a / b / c")],
    ],
)
def test_a_path_keeps_only_its_file_s_name(text, shown):
    assert without_folders(text) == shown


def test_the_reports_of_a_stored_run_repeat_neither_its_paths_nor_its_host_nor_where_it_lies(tmp_path):
    first, second = (shutil.copytree(STORED, tmp_path / "home" / user / "run") for user in ("alicia", "roberto"))
    assert {"manifest.json", "games.csv", "positions.csv"} <= set(naming(first, "/alicia/"))
    for name in ("games.csv", "positions.csv"):
        (second / name).write_bytes((second / name).read_bytes().replace(b"alicias-laptop", b"robertos-pc"))
    manifest = json.loads((second / "manifest.json").read_text("utf-8"))
    for key in ("inputs", "fingerprints"):
        manifest[key] = dict.fromkeys(manifest[key], "changed")
    (second / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    write_report(Run(first))
    summary = compare_runs([first, second], tmp_path / "both")
    assert "run-1 on machine #1" in summary and "run-2 on machine #2" in summary
    assert "The file b.epd differs" in summary
    assert "'missing.txt'" in (first / "report" / "failures.csv").read_text("utf-8")
    for folder in (first / "report", tmp_path / "both"):
        assert naming(folder, "alicia", "roberto", tmp_path.name) == []


@pytest.mark.parametrize("suffix", ["svg", "pdf", "png"])
def test_a_tree_s_figure_does_not_say_where_it_was_written(tmp_path, suffix):
    assert main(["tree", "--set", "depth=1", "--out", str(tmp_path / "alicia" / f"tree.{suffix}")]) == 0
    assert naming(tmp_path / "alicia", "alicia", tmp_path.name) == []
