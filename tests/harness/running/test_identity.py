"""One run, one player: what changes a player is refused, and nothing else is."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import chess
import pytest

import harness
from engine import Searcher
from harness import InputError
from harness.cli import main
from harness.errors import RunError
from tests.harness.players.players import experiment_of
from tests.harness.running.test_cluster import dask  # noqa: F401
from tests.runs import DATA, MOCK_ENGINE, mock, rows, write_config

POSITIONS = {"fens": [chess.STARTING_FEN]}
ENGINE = Path(MOCK_ENGINE).read_text().replace('print("uciok"', 'print("option name Net type string\\nuciok"')
CLASS = """
class Guest:
    def __init__(self, **options):
        pass

    def play(self, board, limit):
        {play}
        return sorted(board.legal_moves, key=str)[{index}]
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def run(folder, *entrants, extend=False, **sections):
    config = write_config(folder, {"entrants": list(entrants), **(sections or {"positions": POSITIONS})})
    return harness.run(config, folder / "out", workers=1, quiet=True, report=False, extend=extend)


def assert_each_counts(folder, files, again):
    """All get a comment at once, which only a data file minds. Then each is changed in turn."""
    write(
        folder, {name: f"# a comment\n\n{text}".replace("\n", "\r\n") for name, text in files.items() if ".py" in name}
    )
    again()
    for name, text in files.items():
        write(folder, {name: f"{text}\nEDIT = 'text'\n"})
        with pytest.raises(InputError, match=rf"the file \S*{Path(name).parts[0]}\S* has changed"):
            again()
        write(folder, {name: text})


def test_a_class_s_modules_and_data_count_however_it_reaches_them(inline, tmp_path, monkeypatch):
    top = """import importlib, pathlib, sys
import package.inner, on_the_path
here = pathlib.Path(__file__).parent
sys.path.append(str(here / "lib"))
importlib.import_module("by" + "_name")
def never_called():
    import late
"""
    files = {
        "guest.py": top
        + CLASS.format(play="(here / 'read.txt').read_text(); (here / 'diary').open('a').write('x')", index=0),
        **dict.fromkeys(["package/__init__.py", "package/deep.py", "lib/late.py", "by_name.py"], ""),
        **dict.fromkeys(["elsewhere/on_the_path.py", "read.txt", "weights.bin"], ""),
        "package/inner.py": "def f():\n    from . import deep",
    }
    write(tmp_path, files | {"unused.py": ""})
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    guest = {"name": "guest", "python": "guest.py:Guest", "options": {"net": {"files": ["weights.bin"]}}}
    found = run(tmp_path, guest).manifest["files"]["guest"]
    assert found.pop("diary") is None and set(found) == set(files) and all(found.values())
    assert_each_counts(
        tmp_path, {name: files[name] for name in ("lib/late.py", "read.txt")}, lambda: run(tmp_path, guest)
    )


def test_a_plugin_s_modules_count_and_one_process_never_uses_a_stale_one(inline, tmp_path, monkeypatch):
    files = {
        "idea.py": "from stale import WORD\nN = len(WORD)\ndef evaluate(node):\n    return 0 * N",
        "stale.py": "WORD = 'a'",
    }
    write(tmp_path, files)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "stale", __import__("stale"))
    entry = {"plugin": "idea.py", "depth": 1}
    first = run(tmp_path, entry).manifest
    assert_each_counts(tmp_path, files, lambda: run(tmp_path, entry))
    shutil.rmtree(tmp_path / "out")
    write(tmp_path, {"stale.py": "WORD = 'abc'"})
    second = run(tmp_path, entry).manifest
    assert first["fingerprints"]["the tables of idea.py"] != second["fingerprints"]["the tables of idea.py"]
    assert sys.modules.pop("stale").WORD == "a"


def test_players_in_two_folders_each_get_their_own_helper(inline, tmp_path):
    for folder, index in (("old", 0), ("new", -1)):
        files = {
            "helper.py": f"INDEX = {index}",
            "guest.py": CLASS.format(play="import helper", index="helper.INDEX"),
            "idea.py": "def evaluate(node):\n    import helper\n    return 1000 * helper.INDEX",
        }
        write(tmp_path / folder, files)
    entrants = [{"name": f"class {name}", "python": f"{name}/guest.py:Guest"} for name in ("old", "new")]
    found = run(tmp_path, *entrants).positions.set_index("entrant")
    assert found["move"].to_dict() == {"class old": "a2a3", "class new": "h2h4"}
    searchers = [Searcher(depth=1, backend="reference", plugin=tmp_path / name / "idea.py") for name in ("old", "new")]
    old, new = (searcher.search(chess.Board()).score for searcher in searchers)
    assert new - old == 1000


def test_what_an_engine_s_command_and_options_name_counts_in_every_entrant_and_the_judge(inline, tmp_path):
    files = dict.fromkeys(["beside.py", "x.pb", "b.nnue", "tables/KQvK.rtbw", "judge.nnue"], "")
    files["engine.txt"] = f"import beside\n{ENGINE}"
    write(tmp_path, files | {"a.nnue": ""})
    command = [sys.executable, "-u", "engine.txt", "good", "diary", "--weights=x.pb", "--tables", "tables"]
    entry = {"name": "e", "uci": command, "depth": 2, "sweep": {"options.Net": ["a.nnue", "b.nnue"]}}
    positions = POSITIONS | {"judge": {"uci": command[:4], "depth": 2, "options": {"Net": "judge.nnue"}}}
    run(tmp_path, entry, positions=positions)
    assert_each_counts(tmp_path, files, lambda: run(tmp_path, entry, positions=positions))


def test_a_named_file_that_appears_or_goes_is_a_change(inline, tmp_path):
    write(tmp_path, {"engine.py": ENGINE, "here.nnue": ""})
    entry = {
        "name": "e",
        "uci": [sys.executable, "engine.py", "good"],
        "depth": 2,
        "options": {"Net": f"here.nnue{os.pathsep}late.nnue"},
    }
    run(tmp_path, entry)
    (tmp_path / "here.nnue").rename(tmp_path / "late.nnue")
    with pytest.raises(InputError, match=r"here\.nnue is gone.*late\.nnue is new to e"):
        run(tmp_path, entry)


def test_files_that_an_engine_writes_late_do_not_stand_in_the_way(tmp_path):
    late = "if 'moves' in words:\n            [open(f, 'a').write('x') for f in ('dump', 'earlier')]\n        board ="
    write(tmp_path, {"mine.py": ENGINE.replace('board = chess.Board(" ', f'{late} chess.Board(" '), "earlier": ""})
    entry = {"uci": [sys.executable, "mine.py", "good", "diary", "dump", "--log=earlier"], "depth": 2}
    for games in (2, 4):
        done = run(tmp_path, entry, {"depth": 1}, extend=games > 2, matches={"games": games, "max_plies": 4})
    assert len(done.games) == 4 and (tmp_path / "dump").exists() and (tmp_path / "earlier").read_text()


def test_stockfish_s_log_is_no_input(inline, tmp_path, stockfish):
    entry = {"uci": stockfish, "depth": 1, "options": {"Debug Log File": "said.txt", "Hash": 1}}
    run(tmp_path, entry)
    assert len(run(tmp_path, entry, {"depth": 1}, extend=True).positions) == 2
    assert "bestmove" in (tmp_path / "said.txt").read_text()


MEDDLER = """
import pathlib
class Meddler:
    games = 0
    def play(self, board, limit):
        Meddler.games += len(board.move_stack) in (2, 3)
        if Meddler.games == 2:
            pathlib.Path({target!r}).write_text("raise SystemExit")
        return min(board.legal_moves, key=str)
"""
VICTIMS = {
    "mine.py": {"uci": [sys.executable, "mine.py", "good"], "depth": 2},
    "helper.py": {"python": "guest.py:Guest"},
    "table.py": {"plugin": "idea.py", "depth": 1},
}


def meddled(folder, target):
    """A config in whose second game one side edits a file of the other's."""
    files = {"mine.py": ENGINE, "helper.py": "", "guest.py": CLASS.format(play="import helper", index=0)}
    files |= {"table.py": "N = 1", "idea.py": "from table import N\ndef order(node, move):\n    return N"}
    write(folder, files | {"meddler.py": MEDDLER.format(target=str(folder / target))})
    entrants = [VICTIMS[target], {"python": "meddler.py:Meddler"}]
    return write_config(folder, {"entrants": entrants, "matches": {"games": 6, "max_plies": 4}})


@pytest.mark.parametrize("target", VICTIMS)
def test_a_file_that_changes_in_mid_run_stops_it_before_another_row(tmp_path, target, capsys):
    words = ["run", meddled(tmp_path, target), "--out", tmp_path / "out", "--workers", 1, "--no-report"]
    assert main(list(map(str, words))) == 1
    assert f"{tmp_path / target} has changed since the run began" in capsys.readouterr().err
    assert [row["termination"] for row in rows(tmp_path / "out", "games.csv")] == ["max_plies"]


def test_it_stops_a_run_on_a_cluster_too(dask, tmp_path):  # noqa: F811
    dask.add_workers(1)
    with pytest.raises(RunError, match=r"table\.py has changed since the run began"):
        harness.run(meddled(tmp_path, "table.py"), tmp_path / "out", cluster=dask.address, quiet=True, report=False)
    assert len(rows(tmp_path / "out", "games.csv")) <= 1


def test_an_engine_that_starts_again_under_another_name_stops_the_run():
    entrant = replace(experiment_of({"uci": mock("good"), "depth": 2}).entrants[0], id_name="Mock 0.9")
    with pytest.raises(RunError, match=r"was the engine 'Mock 0\.9' and is now 'Mock 1\.0'"):
        entrant.start().new_game(0)


@pytest.fixture
def stored(tmp_path, inline):
    """An extended run of an earlier version, which hashed the text of the plug-in and the class, and no more."""
    folder = shutil.copytree(DATA / "format-2", tmp_path / "study")
    return folder, lambda **flags: harness.run(folder / "study.yaml", folder / "run", quiet=True, report=False, **flags)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_bytes(path.read_text().replace(old, new).encode())


def test_a_stored_run_goes_on_and_is_then_guarded_in_full(stored):
    folder, resume = stored
    before = (folder / "run" / "moves.csv").read_bytes()
    edit(folder / "idea.py", "WEIGHT =", "# a comment\nWEIGHT =")
    edit(folder / "study.yaml", "games: 4", "games: 6")
    assert len(resume(extend=True).games) == 6
    assert (folder / "run" / "moves.csv").read_bytes().startswith(before)
    edit(folder / "helper.py", "knight", "bishop")
    with pytest.raises(InputError, match=r"helper\.py has changed"):
        resume()


@pytest.mark.parametrize(("name", "old", "new"), [("idea.py", "to_", "from_"), ("guest.py", "key=str", "key=repr")])
def test_a_stored_run_is_refused_when_a_hashed_file_has_changed(stored, name, old, new):
    folder, resume = stored
    edit(folder / name, old, new)
    with pytest.raises(InputError, match=f"{name} has changed"):
        resume()


def test_a_stored_run_with_whole_paths_resumes_and_loses_them(stored, tmp_path):
    folder, resume = stored
    outside = shutil.copytree(folder, tmp_path / "private").as_posix()
    for name in ("idea.py", "guest.py"):
        for file in ("study.yaml", "run/manifest.json"):
            edit(folder / file, name, f"{outside}/{name}")
    for _ in range(2):
        assert len(resume().games) == 4
    assert "private" not in (folder / "run" / "manifest.json").read_text()


@pytest.mark.parametrize(
    "play",
    [
        pytest.param("(here / 'w.bin').open('r+b').close()", id="opened for writing too"),
        pytest.param("(here / 'used' / 'w.bin').write_text((here / 'w.bin').read_text())", id="copied to its namesake"),
        pytest.param("board.ply() > 50 and (here / 'w.bin').read_text()", id="first read in mid-game"),
    ],
)
def test_a_class_s_weights_count_however_it_opens_them(inline, tmp_path, play):
    source = "import pathlib\nhere = pathlib.Path(__file__).parent\n" + CLASS.format(play=play, index=0)
    write(tmp_path, {"guest.py": source, "w.bin": "1", "used/w.bin": ""})
    run(tmp_path, {"python": "guest.py:Guest"})
    assert_each_counts(tmp_path, {"w.bin": "1"}, lambda: run(tmp_path, {"python": "guest.py:Guest"}))


def test_a_database_that_a_class_adds_to_does_not_count(inline, tmp_path):
    script = "create table if not exists t (a); insert into t values (1)"
    play = f"sqlite3.connect({str(tmp_path / 'seen.db')!r}).executescript({script!r})"
    write(tmp_path, {"guest.py": "import sqlite3\n" + CLASS.format(play=play, index=0), "seen.db": ""})
    for _ in range(2):
        assert run(tmp_path, {"python": "guest.py:Guest"}).positions["error"].isna().all()


@pytest.mark.skipif(not shutil.which("nice"), reason="there is no nice")
def test_an_engine_counts_behind_a_launcher(inline, tmp_path, monkeypatch):
    write(tmp_path, {"bin/mine": f"#!/bin/sh\nexec {sys.executable} {MOCK_ENGINE} good\n"})
    (tmp_path / "bin" / "mine").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    run(tmp_path, {"uci": "nice mine", "depth": 2})
    with (tmp_path / "bin" / "mine").open("a") as file:
        file.write("exit\n")
    with pytest.raises(InputError, match="the file mine has changed"):
        run(tmp_path, {"uci": "nice mine", "depth": 2})


def test_the_manifest_hides_a_plugin_s_paths_and_keeps_its_divisions(inline, tmp_path):
    source = "# from /home/alice/ideas/a.py\ndef evaluate(node):\n    return int(3 /2 + node.ply/3)\n"
    write(tmp_path, {"idea.py": source})
    stored = run(tmp_path, {"plugin": "idea.py", "depth": 1}).manifest["plugins"]["idea.py"]["source"]
    assert stored == source.replace("/home/alice/ideas/", "")
