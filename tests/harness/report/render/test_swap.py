"""A page is replaced whole or not at all."""

import errno
import itertools
import shutil
from pathlib import Path

import pandas as pd
import pytest

from harness.cli import main
from harness.report.exhibits.page import Page, Section
from harness.report.exhibits.table import Column, Table
from harness.report.render.folder import write_page
from harness.report.render.swap import drafting

REPLACE = Path.replace


def page(text, *ids):
    tables = [Table(id, text, "", pd.DataFrame({"x": [text]}), [Column("x", "X")]) for id in ids]
    return Page(text, "", [Section("", tables)])


OLD, NEW = page("old", "both", "gone"), page("new", "both", "added")


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def written(folder, page):
    (folder / "run").mkdir(parents=True)
    (folder / "run" / "games.csv").write_text("rows")
    (folder / "mine.tex").write_text("mine")
    write_page(folder, page)
    return folder


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_while_building_leaves_the_old_page(tmp_path, monkeypatch, error):
    def fail(*_):
        raise error

    before = files(written(tmp_path, OLD))
    monkeypatch.setattr("harness.report.render.folder.html", fail)
    with pytest.raises(type(error)):
        write_page(tmp_path, NEW)
    assert files(tmp_path) == before


def test_ctrl_c_at_any_move_leaves_the_old_page_and_a_kill_then_or_while_undoing_is_recovered(tmp_path, monkeypatch):
    old, new = files(folder := written(tmp_path / "old", OLD)), files(written(tmp_path / "new", NEW))
    killed = []
    for stop in itertools.count():
        moves = itertools.count()

        def replace(path, target, stop=stop, moves=moves):
            if (move := next(moves)) in (stop, stop + 2):
                killed.append(shutil.copytree(folder, tmp_path / f"killed-{stop}-{move}"))
            if move == stop:
                raise KeyboardInterrupt
            return REPLACE(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", replace)
            try:
                write_page(folder, NEW)
                break
            except KeyboardInterrupt:
                assert files(folder) == old
    assert stop > 16 and files(folder) == new
    for copy in killed:
        with drafting(copy):
            pass
        assert files(copy) == old


def test_a_kill_after_the_last_move_keeps_the_new_page(tmp_path, monkeypatch):
    folder = written(tmp_path / "old", OLD)

    def replace(path, target):
        REPLACE(path, target)
        if target == folder / "index.html":
            shutil.copytree(folder, tmp_path / "killed")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        write_page(folder, NEW)
    with drafting(tmp_path / "killed"):
        pass
    assert files(tmp_path / "killed") == files(written(tmp_path / "new", NEW))


def test_a_file_that_excel_holds_is_named_and_the_old_report_stays(folder, tmp_path, monkeypatch, capsys):
    copy = shutil.copytree(folder, tmp_path / "copy")
    held, before = copy / "report" / "summary.csv", files(copy)

    def replace(path, target):
        if held in (path, target):
            raise PermissionError(errno.EACCES, "The process cannot access the file", str(held))
        return REPLACE(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    assert main(["report", str(copy)]) == 1
    assert f"close {held}," in capsys.readouterr().err
    assert files(copy) == before
