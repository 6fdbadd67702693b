"""From Python: the report's tables with no files, and a run with no folder of the user's."""

import io
import shutil

import pandas as pd
import pytest
import yaml

import harness
from harness.report import write_report
from harness.running.runner import Runner
from tests.runs import ROOT, write_config

QUESTION = {
    "entrants": [{"depth": 2, "killer": ["off", "on"]}],
    "matches": {"games": 8, "max_plies": 12},
    "positions": {"from": "matches", "sample": 8},
}


def ask(config, out=None, **options):
    return harness.run(config, out, workers=1, quiet=True, report=False, **options)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_dir", lambda _: str(tmp_path / "data"))
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


def test_the_tables_are_the_report_s_csv_files_and_nothing_is_written_or_drawn(tmp_path, monkeypatch):
    run = harness.load(ask(QUESTION | {"report": {"language": "id"}}).folder)
    before = sorted(tmp_path.rglob("*"))
    with monkeypatch.context() as patch:
        patch.setattr("matplotlib.figure.Figure.__init__", lambda *_, **__: pytest.fail("a chart was drawn"))
        tables = run.tables
    assert sorted(tmp_path.rglob("*")) == before
    write_report(run)
    files = {path.stem: pd.read_csv(path) for path in (run.folder / "report").glob("*.csv")}
    assert set(tables) == set(files) > {"summary", "like_for_like", "results"}
    for name, table in tables.items():
        read_back = pd.read_csv(io.StringIO(table.to_csv(index=False)))
        written = files[name].replace("^'", "", regex=True)  # It keeps a spreadsheet from taking text for a formula.
        pd.testing.assert_frame_equal(read_back, written, check_dtype=False, rtol=1e-10, obj=name)


def test_a_wrong_name_lists_the_tables():
    tables = ask(QUESTION).tables
    with pytest.raises(KeyError, match=r"no table 'sumary'.*like_for_like.*per_game.*did you mean 'summary'"):
        tables["sumary"]
    assert "sumary" not in tables and tables.get("sumary") is None and "like_for_like" in repr(tables)


def test_a_config_with_no_name_leaves_the_working_folder_empty_and_can_be_kept(here, capsys):
    first, other = ask(QUESTION), ask(QUESTION | {"seed": 2})
    assert not any(here.iterdir()) and capsys.readouterr().out == ""
    assert len(first.games) == len(other.games) == 8 and first.folder != other.folder
    shutil.copytree(first, "kept")
    grown = ask(QUESTION | {"name": "kept", "matches": {"games": 10, "max_plies": 12}}, "kept", extend=True)
    assert len(grown.games) == 10 and grown.moves.head(len(first.moves)).equals(first.moves)


def test_an_interrupted_run_with_no_name_goes_on(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Runner, "_search_positions", interrupt)
        ask(QUESTION)
    (moves,) = tmp_path.rglob("moves.csv")
    played = moves.read_bytes()
    run = ask(QUESTION | {"baseline": "alphabeta"})
    assert (run.folder / "moves.csv").read_bytes() == played and len(run.positions) == 16


def test_a_name_a_file_and_a_stored_run_keep_their_folder_under_results(here):
    assert ask(QUESTION | {"name": "mine"}).folder.resolve() == here / "results/mine"
    assert ask(write_config(here, QUESTION, "study.yaml")).folder.resolve() == here / "results/study"
    ask(QUESTION, "results/experiment")
    assert ask(QUESTION).folder.resolve() == here / "results/experiment"
    assert not ask(QUESTION | {"seed": 2}).folder.resolve().is_relative_to(here)


def test_the_citation_has_the_package_s_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))["version"] == harness.__version__
    assert f"Version {harness.__version__}." in (ROOT / "README.md").read_text("utf-8")
