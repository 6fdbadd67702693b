"""A run's files name no user and no folder outside the config's."""

import json
import shutil
import sys
from pathlib import Path

import chess
import pytest

import harness
from harness import InputError
from tests.harness.running.test_identity import CLASS, ENGINE, POSITIONS, write
from tests.runs import rows, write_config


def study_in(home):
    """Every kind of path that a config can hold. The engines `old/mine.py` and `new/mine.py` differ."""
    own, folder = home / "secret things", home / "study"
    files = {
        "old/mine.py": ENGINE,
        "new/mine.py": ENGINE + "VERSION = 2",
        **{f"{age}/net.nnue": age for age in ("old", "new")},
        "book.epd": f"{chess.STARTING_FEN}\n" * 2,
        "suite.epd": f"{chess.STARTING_FEN}\nno position\n",
        "weights.yaml": "pieces: {knight: 310}",
        "idea.py": "# From C:\\Users\\Secret User\\old idea.py\ndef order(node, move):\n    return 0",
        "helper.py": "",
        "guest.py": "import helper\n" + CLASS.format(play="open(__file__ + '.gone')", index=0),
    }
    write(own, files)
    write(folder, {"nets/inside.nnue": ""})
    old, new = ([sys.executable, f"{own}/{age}/mine.py", "good"] for age in ("old", "new"))
    dying = f"info string no {own}/x.nnue|stderr D:\\secret user\\y.pb is bad|exit 1"
    nets = ["../secret things/old/net.nnue", f"{own}/new/net.nnue", f"{folder}/nets/inside.nnue"]
    entrants = [
        {
            "name": "dying",
            "uci": [*old, f"{own}/diary", f"--weights={nets[1]}"],
            "depth": 2,
            "options": {"Script": dying},
        },
        {"name": "e", "depth": 2, "sweep": {"uci": [old, new]}},
        {"name": "n", "uci": old, "depth": 2, "sweep": {"options.Net": nets}},
        {"python": f"{own}/guest.py:Guest", "options": {"net": nets[1]}},
        {"depth": 1, "plugin": f"{own}/idea.py", "sweep": {"evaluation.file": [f"{own}/weights.yaml"]}},
    ]
    matches = {"pairing": "gauntlet", "games": 2, "max_plies": 2, "openings": {"file": f"{own}/book.epd"}}
    positions = {"file": "../secret things/suite.epd", "skip_invalid": True, "judge": {"uci": new, "depth": 2}}
    return write_config(folder, {"entrants": entrants, "matches": matches, "positions": positions})


def run_at(home, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    return harness.run(home / "study" / "test.yaml", home / "study" / "out", quiet=True, report=False)


def test_no_byte_names_the_home_folder_and_the_study_resumes_in_another(inline, tmp_path, monkeypatch, capsys):
    home, other = tmp_path / "Secret User", tmp_path / "other"
    study_in(home)
    run = run_at(home, monkeypatch)
    assert f"{home}" in capsys.readouterr().err, "the terminal keeps whole paths"
    for path in filter(Path.is_file, run.folder.rglob("*")):
        data = path.read_bytes().lower()
        assert [word for word in (b"secret", tmp_path.name.encode(), b"../") if word in data] == [], path
    assert "no x.nnue | y.pb is bad" in rows(run.folder, "games.csv")[0]["detail"]
    assert "'guest.py.gone'" in run.positions.set_index("entrant")["error"]["Guest"]
    nets = [own["options"]["Net"] for own in run.config["entrants"] if "Net" in own.get("options", {})]
    assert len(set(nets)) == 3 and nets[2] == "nets/inside.nnue" and len(set(run.entrant_names)) == 8

    study_in(other)
    shutil.move(run.folder, other / "study")
    shutil.rmtree(home)
    before = (other / "study" / "out" / "games.csv").read_bytes()
    assert (run_at(other, monkeypatch).folder / "games.csv").read_bytes() == before
    write(other / "secret things", {"old/net.nnue": "new", "new/net.nnue": "old"})
    with pytest.raises(InputError, match=r"secret things/new/net\.nnue has changed"):
        run_at(other, monkeypatch)


def test_a_stored_entrant_that_is_named_after_a_path_keeps_its_name(inline, tmp_path):
    write(tmp_path, {"mine.py": ENGINE, "a/x": "a", "b/x": "b", "study/empty": ""})
    entry = {"name": "e", "uci": [sys.executable, "../mine.py", "good"], "depth": 2}
    config = {"entrants": [entry | {"sweep": {"options.Net": ["../a/x"]}}], "positions": POSITIONS}
    run = harness.run(write_config(tmp_path / "study", config), tmp_path / "out", quiet=True, report=False)
    (name,), stored = run.entrant_names, run.manifest
    del stored["files"], stored["places"]
    shutil.rmtree(run.folder / "inputs")
    stored["config"]["entrants"][0] |= {
        "uci": entry["uci"],
        "options": {"Net": "../a/x"},
        "sweep": {"options.Net": "../a/x"},
    }
    (run.folder / "manifest.json").write_text(json.dumps(stored))
    for path in run.folder.iterdir():
        path.write_bytes(path.read_bytes().replace(name.removesuffix("-d2").encode(), b"e+Net=../a/x"))
    config["entrants"][0]["sweep"]["options.Net"].append("../b/x")
    for _ in range(2):
        run = harness.run(write_config(tmp_path / "study", config), run.folder, quiet=True, report=False, extend=True)
        assert run.entrant_names[0] == "e+Net=../a/x-d2" and run.entrant_names[1].startswith("e+Net=x~")
        assert len(run.positions) == 2


def test_two_spellings_of_one_swept_path_are_refused(tmp_path):
    entry = {"python": "guest.py:Guest", "sweep": {"options.net": ["a.pb", f"{tmp_path}/a.pb"]}}
    write(tmp_path, {"guest.py": CLASS.format(play="", index=0)})
    with pytest.raises(InputError, match=r"two swept paths give the name 'Guest\+net=a\.pb'"):
        harness.run(write_config(tmp_path, {"entrants": [entry], "positions": POSITIONS}), tmp_path / "out")
