"""A run's folder is enough to resume and to rebuild the run, where its config and that config's folder are gone."""

import hashlib
import json
import os
import shutil
import sys

import chess
import pytest
import yaml

import harness
from harness import InputError
from harness.cli import main
from harness.config import load_config, shipped_folder
from harness.config.document import read_document
from harness.store import copies, own_config
from harness.store.layout import RELEASED
from tests.harness.running.test_identity import CLASS, ENGINE, POSITIONS, edit, write
from tests.runs import DATA, RELEASE_1, TIMES, cli, contents, rows, write_config

pytestmark = pytest.mark.usefixtures("inline")
SHORT = {"games": 2, "max_plies": 4}
BOOK = "".join(f"4k3/{rank}/8/8/8/8/PPPP4/4K3 w - -\n" for rank in ("p7", "1p6", "2p5"))
READER = """import json, pathlib
from tools import pick
class Guest:
    def __init__(self, net):
        self.at = json.loads(pathlib.Path(net).read_text())
        self.at += int((pathlib.Path(__file__).parent / "data/n.txt").read_text())
    def play(self, board, limit):
        return pick.one(sorted(board.legal_moves, key=str), self.at)
"""


def run(source, out=None, **flags):
    return harness.run(source, out, quiet=True, report=False, **flags)


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Its `study` is the working folder."""
    (tmp_path / "alice" / "study").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "alice" / "study")
    return tmp_path / "alice"


@pytest.fixture
def publish(home, monkeypatch):
    """Move the run `out` to a stranger, and delete all else."""

    def publish():
        (home.parent / "bob").mkdir()
        monkeypatch.chdir(home.parent / "bob")
        folder = shutil.move(home / "study" / "out", home.parent / "bob" / "download")
        shutil.rmtree(home)
        return folder

    return publish


def test_every_kind_of_input_travels_and_no_byte_names_a_folder(home, publish, monkeypatch):
    far = home / "far away"
    for age, index in (("old", 0), ("new", -1)):
        idea = f'r"""From {far}/x.py."""\nimport helper  # {far}/helper.py\nN = helper.N\n'
        idea += "def evaluate(node):\n    return N"
        write(far / age, {"idea.py": idea, "helper.py": f"N = {50 * index}", "net.json": str(index)})
        write(far / age, {"mine.py": f"import helper\n{ENGINE}"})
    write(far, {"book.epd": BOOK, "weights.yaml": "pieces: {knight: 310}", "guest.py": READER, "data/n.txt": "1"})
    write(far, {"tools/__init__.py": "", "tools/pick.py": "def one(moves, at):\n    return moves[at]"})
    write(home / "study", {"suites/s.epd": BOOK, "nets/w.json": "2", "lib/shared.py": "AT = 1"})
    write(home / "study", {"own/guest.py": "import shared\n" + CLASS.format(play="", index="shared.AT")})
    monkeypatch.syspath_prepend(home / "study" / "lib")
    engines = [[sys.executable, f"{far}/{age}/mine.py", "good"] for age in ("old", "new")]
    nets = ["../far away/old/net.json", f"{far}/new/net.json", "nets/w.json"]
    entrants = [
        {"python": "../far away/guest.py:Guest", "sweep": {"options.net": nets}},
        {"name": "own", "python": "own/guest.py:Guest", "options": {"a": "1e6", "b": "08", "c": None, "d": 0.5}},
        *({"name": age, "depth": 1, "plugin": f"{far}/{age}/idea.py"} for age in ("old", "new")),
        {"name": "e", "depth": 2, "sweep": {"uci": engines}},
        {"depth": [1, 2], "sweep": {"evaluation.file": [f"{far}/weights.yaml"]}},
    ]
    config = {
        "entrants": entrants,
        "baseline": load_config({"entrants": entrants[-1:], "positions": POSITIONS}).entrants[0].family,
        "matches": SHORT | {"pairing": "gauntlet", "openings": {"file": f"{far}/book.epd"}},
        "positions": {"file": "./suites/s.epd", "judge": {"uci": engines[1], "depth": 2}},
        "report": {"language": "id"},
    }
    first = run(
        write_config(home / "study", f"# {home}/notes\n{yaml.safe_dump(config)}".replace(": 1e6", ": '1e6'")), "out"
    )
    assert not first.games["detail"].any()
    folder = publish()
    before = files_of(folder)
    again = run("download", "again")
    assert contents(again.folder) == contents(folder) and again.config == first.config
    assert sorted(map(str, rows(again.folder, "judgements.csv"))) == sorted(map(str, rows(folder, "judgements.csv")))
    assert again.manifest["language"] == "id" and files_of(again.folder / "inputs") == files_of(folder / "inputs")
    assert main(["check", "download"]) == 0 and len(run("download").games) == 18
    assert files_of(folder) == before
    edit(folder / "inputs" / "config.yaml", "games: 2", "games: 4")
    assert run("download", extend=True).entrant_names == first.entrant_names
    assert contents(run("download", "third").folder) == contents(folder)
    for name, data in files_of(folder.parent).items():
        words = (b"alice", b"far away", b"bob", home.parent.name.encode(), b"../")
        assert [word for word in words if word in name.encode() + data] == [], name


@pytest.mark.parametrize(
    "name",
    [path.stem for path in sorted(shipped_folder().glob("*.yaml")) if path.stem not in ("judge", "piece-values")],
)
def test_the_written_config_has_the_entrants_and_sections_of_each_shipped_one(name, tmp_path):
    resolved = json.loads(json.dumps(load_config(name).resolved()))
    own_config.write_config(tmp_path, {"config": resolved})
    document = read_document(tmp_path / "inputs" / "config.yaml")
    document.file, document.base = None, shipped_folder()
    again = load_config(document, adapt=lambda own: own_config.as_stored({"config": resolved}, own))
    assert json.loads(json.dumps(again.resolved())) == resolved


def test_an_extended_run_is_rebuilt_with_its_ids_and_grows_from_its_own_config(home, publish, capsys):
    config = {"entrants": [{"depth": [1, 2]}], "matches": SHORT, "positions": {"from": "matches", "sample": 2}}
    run(config, "out")
    config |= {"entrants": [{"depth": range(1, 4)}], "matches": SHORT | {"games": 4}}
    run(config, "out", extend=True)
    folder = publish()
    assert contents(run(folder, "again").folder) == contents(folder) != contents(run(config, "at once").folder)
    assert contents(run(folder / "inputs" / "config.yaml", "by its file").folder) == contents(folder)
    with pytest.raises(InputError, match="extended in other steps"):
        run(folder, "at once")

    write(home, {"guest.py": CLASS.format(play="", index=0)})
    edit(folder / "inputs" / "config.yaml", "\nmatches:", f"\n- {{python: '{home}/guest.py:Guest'}}\nmatches:")
    with pytest.raises(InputError, match="--extend would continue it"):
        run(folder)
    with pytest.raises(InputError, match="cannot be rebuilt as it was: 1 more entrant"):
        run(folder, "refused")
    assert "Guest" in run(folder, extend=True).entrant_names and "now has a copy of guest.py" in capsys.readouterr().err
    shutil.rmtree(home)
    assert "alice" not in (folder / "inputs" / "config.yaml").read_text() and not (folder.parent / "refused").exists()
    assert contents(run(folder, "last").folder) == contents(folder)


def test_a_folder_is_repaired_and_resumed_without_its_config_file(home, publish):
    write(home, {"book.epd": BOOK})
    run(
        {
            "entrants": [{"depth": 1}],
            "matches": {"moves": 8, "max_plies": 4, "openings": {"file": "../book.epd", "random_plies": 2}},
        },
        "out",
    )
    folder = publish()
    whole, text = contents(folder), (folder / "inputs" / "config.yaml").read_text()
    (folder / "inputs" / "config.yaml").unlink()
    (folder / "moves.csv").unlink()
    assert main(["run", "download", "--repair", "--no-report"]) == 0
    assert contents(folder) == whole and (folder / "inputs" / "config.yaml").read_text() == text


def test_an_edited_or_missing_copy_is_named_with_its_checksum_and_never_overwritten(home, capsys):
    write(home / "study", {"books/s.epd": BOOK})
    config = write_config(home / "study", {"entrants": [{"depth": 1}], "positions": {"file": "books/s.epd"}})
    copy, digest = run(config, "out").folder / "inputs/books/s.epd", hashlib.sha256(BOOK.encode()).hexdigest()
    copy.write_text(BOOK * 2)
    with pytest.raises(InputError, match=rf"s\.epd with the SHA-256 {digest}, and .*s\.epd is a different file"):
        run("out", "new")
    run(config, "out")
    assert copy.read_text() == BOOK * 2 and "is not the file that the run uses" in capsys.readouterr().err
    copy.unlink()
    run("out")  # The original is still in the working folder.
    assert copy.read_text() == BOOK
    copy.unlink()
    shutil.rmtree("books")
    with pytest.raises(InputError, match=rf"{digest}, and it is missing. Put the right one at out.inputs.books.s\.epd"):
        run("out")


def test_a_large_file_is_found_by_its_name_and_checksum(home, publish, monkeypatch, capsys):
    monkeypatch.setattr(copies, "_LARGEST", 50)
    write(home / "study", {"books/s.epd": BOOK})
    run({"entrants": [{"depth": 1}], "positions": {"file": "books/s.epd"}}, "out")
    assert "of books/s.epd the run keeps only the checksum (too large" in capsys.readouterr().err
    folder = publish()
    write(folder.parent, {"s.epd": BOOK})
    for _ in range(2):
        assert contents(run(folder, "new").folder) == contents(run(folder).folder)
    assert list(files_of(folder / "inputs")) == ["config.yaml"]


@pytest.mark.skipif(sys.platform == "win32", reason="the engine is a shell script")
def test_a_program_is_not_copied_and_another_build_makes_a_separate_run(home, publish, monkeypatch):
    def install(folder, text):
        write(folder, {"fish": text})
        (folder / "fish").chmod(0o755)

    write(home.parent, {"mock.py": ENGINE})
    script = f"#!/bin/sh\nexec {sys.executable} {home.parent}/mock.py good\n"
    install(home / "bin", script)
    run({"entrants": [{"uci": "../bin/fish", "depth": 2}, {"depth": 1}], "matches": SHORT}, "out")
    folder, needs = (
        publish(),
        f"fish of the engine 'Mock 1.0' with the SHA-256 {hashlib.sha256(script.encode()).hexdigest()}",
    )
    with pytest.raises(InputError, match=f"{needs}, and it is missing"):
        run(folder, "new")
    monkeypatch.setenv("PATH", str(home.parent / "usr"), prepend=os.pathsep)
    install(home.parent / "usr", script + "exit\n")
    with pytest.raises(InputError, match=rf"(?s){needs}, and \S+/usr/fish is a different file.*config\.yaml --out NEW"):
        run(folder, "new")
    assert contents(run(folder / "inputs" / "config.yaml", "other").folder) == contents(folder)
    install(folder / "inputs", script)
    assert contents(run(folder, "new").folder) == contents(folder)


def test_what_may_be_private_is_not_copied(home, capsys):
    private = {
        "../.ssh/work.txt": "",
        "../hostname": "",
        "../documents/cv.txt": "",
        ".settings": "",
        "api_key.txt": "",
        "account.json": '{"token": "0123456789abcdef"}',
        "list.txt": f"{home}/games/a.pgn",
        "model.bin": "\0/home/carol/train.py",
        "login.py": "PASSWORD = 'correct-horse'",
        "table.py": f"FILE = '{home}/t.bin'",
    }
    public = {"guest.py": CLASS.format(play="", index=0), "w.json": "[1]", "small/a.bin": "\0"}
    write(home / "study", private | public)
    named = [*(name.removesuffix("/cv.txt") for name in private), "w.json", "small"]
    done = run({"entrants": [{"python": "guest.py:Guest", "options": {"all": named}}], "positions": POSITIONS}, "out")
    assert set(files_of(done.folder / "inputs")) == {*public, "config.yaml"}
    said = capsys.readouterr().err
    assert "now has a copy of guest.py, w.json, small." in said and "of account.json, login.py the run keeps" in said


def test_the_user_s_own_files_in_the_folder_stay(home):
    mine = {"out/inputs/s.epd": "mine", "out/config.yaml": "mine"}
    write(home / "study", mine | {"s.epd": BOOK})
    run({"entrants": [{"depth": 1}], "positions": {"file": "s.epd"}}, "out")
    (home / "study" / "s.epd").unlink()
    assert contents(run("out", "new").folder) == contents("out")
    assert mine.items() <= {name: data.decode() for name, data in files_of(home / "study").items()}.items()


def test_an_option_that_is_a_python_object_needs_the_original_config(home):
    write(home / "study", {"guest.py": CLASS.format(play="", index=0)})
    run({"entrants": [{"python": "guest.py:Guest", "options": {"b": chess.Board()}}], "positions": POSITIONS}, "out")
    with pytest.raises(InputError, match="an option of Guest, which was a Python object"):
        run("out", "new")


@pytest.mark.parametrize("step", range(1, 5))
def test_a_kill_between_any_two_files_of_an_extension_leaves_a_folder_that_resumes(home, monkeypatch, step):
    write(home / "study", {"s.epd": BOOK})
    config = {"entrants": [{"depth": [1, 2]}], "matches": SHORT}
    grown, steps, fsync = config | {"positions": {"file": "s.epd"}}, iter(range(1, 99)), os.fsync
    run(config, "out")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", lambda file: signal_at(step, steps) or fsync(file))
        run(grown, "out", extend=True)
    assert len(run("out").games) == 2
    assert contents(run(grown, "out", extend=True).folder) == contents(run("out", "new").folder)


def signal_at(step, steps):
    if next(steps) == step:
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    "stored",
    [DATA / "format-1", RELEASE_1 / "study" / "finished", DATA / "format-2" / "run", DATA / "second-rule" / "run"],
)
def test_an_older_run_is_rebuilt_from_its_manifest_and_the_files_beside_it(stored, home, publish):
    folder = shutil.copytree(stored.parent, home / "old") / stored.name
    run(folder, "out")
    for name in ("games.csv", "moves.csv", "positions.csv"):
        columns = [column for column in RELEASED[name] if column not in TIMES]
        old, new = (sorted([row[column] for column in columns] for row in rows(own, name)) for own in (stored, "out"))
        assert new == old
    folder = publish()
    assert contents(run(folder, "again").folder) == contents(folder)


def test_an_older_run_without_its_files_asks_for_its_config_and_then_gains_them(home, publish):
    shutil.copytree(DATA / "format-2" / "run", "out")
    with pytest.raises(InputError, match=r"(?s)guest\.py with the SHA-256 87c1576.*`run CONFIG --out out`"):
        run("out")
    run(DATA / "format-2" / "study.yaml", "out")
    assert len(run(publish(), "new").games) == 4


def test_a_run_of_format_3_without_copies_takes_its_plugin_from_the_manifest(home, publish):
    write(home, {"idea.py": "def order(node, move):\n    return move.to_square"})
    manifest = run({"entrants": [{"depth": 2, "plugin": "../idea.py"}], "positions": POSITIONS}, "out").manifest
    folder = publish()
    del manifest["places"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    shutil.rmtree(folder / "inputs")
    assert contents(run(folder, "new").folder) == contents(folder) and not (folder / "inputs").exists()
    assert set(files_of(run(folder).folder / "inputs")) == {"config.yaml", "idea.py"}


def test_a_class_gets_the_data_that_it_opened_from_another_working_folder(home, publish):
    guest = CLASS.format(play="at = int(open('data/at.txt').read())", index="at")
    write(home / "study", {"data/at.txt": "3", "configs/guest.py": guest})
    config = {"entrants": [{"python": "guest.py:Guest"}], "positions": POSITIONS}
    run(write_config(home / "study" / "configs", config), "out")
    assert run(publish(), "new").positions["move"].tolist() == ["b1c3"]


def test_a_folder_named_like_a_shipped_config_is_the_folder_unless_it_is_also_the_output(home):
    run({"entrants": [{"depth": 1}], "positions": POSITIONS}, "quick")
    assert run("quick").entrant_names == ["alphabeta-d1"]
    with pytest.raises(InputError, match="it holds a different run"):
        run("quick", "quick")


def test_reading_a_folder_runs_none_of_its_code(home, publish):
    mark = f"import pathlib\npathlib.Path({home.parent.name!r}).touch()\n"
    files = {"guest.py": CLASS.format(play="", index=0), "idea.py": "def order(node, move):\n    return 0"}
    write(home / "study", {name: mark + text for name, text in (files | {"mine.py": ENGINE}).items()})
    entrants = [{"python": "guest.py:Guest"}, {"plugin": "idea.py", "depth": 1}]
    run({"entrants": [*entrants, {"uci": [sys.executable, "mine.py", "good"], "depth": 2}], "matches": SHORT}, "out")
    folder = publish()
    assert harness.load(folder).tables and main(["report", str(folder), "--quiet"]) == 0
    assert not list(home.parent.rglob(home.parent.name))
    assert cli("run", folder, "--out", folder.parent / "new", "--no-report", "--workers", 1).returncode == 0
    assert list(home.parent.rglob(home.parent.name)) and not list(home.parent.rglob("__pycache__"))
