"""A plug-in as an entrant: its files, its report and its failures."""

import io
import re
import shutil

import chess
import pandas as pd
import pytest

import harness
from engine import Searcher
from engine.uci.session import Session
from harness.cli import main
from harness.errors import InputError, RunError
from harness.report.analysis.study import RunStudy
from harness.report.topics import plugins, techniques
from harness.web.offer import Offer
from tests.boards import NAMED
from tests.harness.web.apps import app_on
from tests.plugins import EXAMPLES, write_plugin
from tests.runs import contents, rows, write_config

FENS = [NAMED["italian"], NAMED["rook-ending"], NAMED["promotions"]]
GAMES = {"pairing": "round_robin", "games": 2, "max_plies": 8}
ORDER = "def order(node, move):\n"
PLAIN = "PLAIN = '__round_of_loop__' in globals()\n"
"""It tells the backends apart, as a fault of the compiler would."""


@pytest.fixture
def here(tmp_path, inline):
    for example in ("textbook_killers", "checks_first", "passed_pawns", "retreats"):
        shutil.copy(EXAMPLES / f"{example}.py", tmp_path)
    return tmp_path


def run(folder, entrants, out="out", matches=GAMES, **flags):
    config = {"entrants": entrants, "positions": {"fens": FENS}} | ({"matches": matches} if matches else {})
    return harness.run(write_config(folder, config), folder / out, quiet=True, **{"report": False} | flags)


def test_counters_and_parameters_reach_the_files_and_the_report(here):
    entrants = [{"depth": 3, "plugin": ["off", "passed_pawns.py"]}]
    entrants.append({"depth": 3, "plugin": "checks_first.py", "sweep": {"params.safe_only": [0, 1]}})
    done = run(here, entrants)
    all_checks = "alphabeta+checks_first.py+safe_only=0-d3"
    assert done.entrant_names[:3] == ["alphabeta-d3", "alphabeta+passed_pawns.py-d3", all_checks]
    alone = Searcher(depth=3, plugin=here / "checks_first.py", params={"safe_only": 0})
    for name in ("moves.csv", "positions.csv"):
        for row in rows(here / "out", name):
            if row["entrant"] == all_checks:
                assert int(row["plugin_checks"]) == alone.search(chess.Board(row["fen"])).plugin_checks
            assert (row["plugin_cutoffs"] != "") == ("checks_first" in row["entrant"])
    assert done.moves["plugin_checks"].dtype == done.positions["plugin_checks"].dtype == "Int64"

    for path in here.glob("*.py"):
        path.unlink()
    study = RunStudy(harness.load(here / "out"))
    kept = plugins.kept_scores(study)
    assert kept.data["kept_score"].tolist() == ["no", "yes", "yes"] and set(kept.data["twin"]) == {"alphabeta-d3"}
    assert "checks_first.py kept the score in all 6 searches" in kept.reading
    counted = plugins.counters(study).data.set_index(["entrant", "counter"])["mean"]
    expected = sum(alone.search(chess.Board(fen)).plugin_checks for fen in FENS) / 3
    assert counted[all_checks, "plugin_checks"] == pytest.approx(expected)
    assert ["3", "3"] in [row[2:4] for row in kept.cells()] and "3" in plugins.counters(study).cells()[0]
    assert "plugin" in {comparison.option for comparison in study.comparisons}


def test_a_plugin_on_the_preset_is_ranked_among_its_techniques(here):
    done = run(here, [{"preset": "modern", "nodes": 300, "table_mb": 1, "plugin": ["off", "retreats.py"]}])
    (here / "retreats.py").unlink()
    study = RunStudy(done)
    assert techniques.technique_table(study).data["technique"].tolist() == ["plugin: retreats.py (added)"]
    assert plugins.kept_scores(study).data["kept_score"].tolist() == ["no fixed depth"]


def test_an_extension_brings_its_counters_and_keeps_every_cell(here):
    first = [{"depth": [1, 2]}]
    run(here, first)
    before = {name: rows(here / "out", name) for name in ("moves.csv", "positions.csv")}
    run(here, [*first, {"depth": 3, "plugin": "retreats.py"}], extend=True)
    gained = {"reductions": "0", "researches": "0", "extensions": "0", "plugin_retreats": ""}
    for name, old in before.items():
        new = rows(here / "out", name)
        assert new[: len(old)] == [row | gained for row in old]
        assert any(row["plugin_retreats"] for row in new)
    assert list(new[0])[-1] == "loss_cp"


def test_counters_outlive_a_spreadsheet_and_a_repair(here):
    entrants = [{"depth": 2, "plugin": ["off", "textbook_killers.py"]}]
    whole = contents(run(here, entrants).folder)
    for name in ("moves.csv", "positions.csv"):
        pd.read_csv(here / "out" / name, dtype=str).to_csv(here / "out" / name, sep=";", index=False)
    assert harness.load(here / "out").moves["plugin_found"].sum() > 0
    assert contents(run(here, entrants, repair=True).folder) == whole


def test_a_changed_file_or_table_is_a_different_run(here):
    entrants = [{"depth": 2, "plugin": "idea.py"}]
    source = "from pathlib import Path\nSIGN = int(Path(__file__).with_name('sign').read_text())\n"
    source += ORDER + "    return SIGN * move.to_square\n"
    (here / "sign").write_text("1")
    write_plugin(here, source)
    assert run(here, entrants, matches=None).manifest["plugins"]["idea.py"]["source"] == source
    write_plugin(here, source.replace("to_", "from_"))
    with pytest.raises(InputError, match=r"different run: the file idea\.py has changed"):
        run(here, entrants, matches=None)
    write_plugin(here, source)
    (here / "sign").write_text("-1")
    with pytest.raises(InputError, match=r"the tables of idea\.py have changed"):
        run(here, entrants, matches=None)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (ORDER + "    return 'first'", "idea.py, line 2: order must return an integer"),
        (ORDER + "    return [1, 2][move.promotion]", "idea.py, line 2: IndexError"),
        ("import random\nKEY = random.random()\n" + ORDER + "    return 0", "KEY differs each time"),
    ],
)
def test_a_fault_that_the_trial_finds_costs_no_game(here, source, cause):
    write_plugin(here, source)
    with pytest.raises(InputError, match=cause):
        run(here, [{"depth": 2, "plugin": ["off", "idea.py"]}])
    assert not (here / "out").exists()


def in_the_italian(statement):
    """A plug-in that passes its trial, whose positions have no white bishop on c4."""
    return f"{ORDER}    while node.ply == 0 and node.piece_type_at(26) == 3:\n        {statement}\n    return 0\n"


def test_a_later_fault_stops_the_run_with_its_line_and_position(here):
    write_plugin(here, in_the_italian("raise ValueError('no')"))
    with pytest.raises(RunError, match=rf"idea.py, line 3: ValueError: no .*{re.escape(NAMED['italian'])}"):
        run(here, [{"depth": 2, "plugin": "idea.py"}], matches=None)


def test_an_endless_loop_is_a_timeout_and_the_run_goes_on(here):
    write_plugin(here, in_the_italian("pass"))
    done = run(here, [{"depth": 2, "plugin": "idea.py", "timeout_s": 1}], matches=None)
    errors = done.positions.set_index("fen")["error"].dropna().to_dict()
    assert errors == {NAMED["italian"]: "timeout: idea.py, line 2: this loop does not seem to end"}


def test_a_search_that_is_too_long_is_a_timeout_too(here):
    done = run(here, [{"depth": 30, "plugin": "checks_first.py", "timeout_s": 0.05}], matches=None)
    assert set(done.positions["error"]) == {"timeout: no answer within 0.05 s"}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"plugin": "retreats.py", "sweep": {"params.aftr": [1, 2]}}, "did you mean 'after'"),
        ({"plugin": "retreats.py", "sweep": {"after": [1, 2]}}, "write 'params.after'"),
        ({"plugin": ["off", "retreats.py"], "params": {"plys": 1}}, "did you mean 'plies'"),
        ({"timeout_s": 5}, "timeout_s is for a plug-in"),
    ],
)
def test_a_bad_entry_is_refused(here, entry, cause):
    with pytest.raises(InputError, match=cause):
        run(here, [entry], matches=None)


def test_check_compares_the_backends(here, capsys):
    config = write_config(here, {"entrants": [{"plugin": "idea.py"}], "positions": {"fens": FENS}})
    write_plugin(here, ORDER + "    return move.to_square")
    assert main(["check", str(config)]) == 0
    assert "idea.py: compiled and plain Python agree in 4 searches" in capsys.readouterr().out
    write_plugin(here, PLAIN + ORDER + "    return PLAIN * move.to_square")
    assert main(["check", str(config)]) == 2
    assert re.search(r"nodes is \d+ when it is compiled, and \d+ as plain Python", capsys.readouterr().err)


def test_run_compares_the_backends_under_every_set_of_params(here):
    write_plugin(here, f"{PLAIN}PARAMS = {{'a': 0}}\n{ORDER}    return PLAIN * move.to_square * (node.params.a == 2)")
    with pytest.raises(InputError, match=r"a=2-d2 cannot start: idea.py: nodes is \d+ when it is compiled"):
        run(here, [{"depth": 2, "plugin": "idea.py", "sweep": {"params.a": [1, 2]}}])
    assert not (here / "out").exists()


@pytest.mark.parametrize("work", [{"positions": {"fens": [chess.STARTING_FEN]}}, {"matches": GAMES}])
@pytest.mark.parametrize("statement", ["node.counters.n += 1", "raise ValueError"])
def test_a_difference_in_the_runs_own_positions_stops_it_for_good(here, capsys, monkeypatch, work, statement):
    monkeypatch.setattr("harness.players.plugin_trial.POSITIONS", [NAMED["rook-ending"]])
    write_plugin(
        here, f"{PLAIN}COUNTERS = 'n'\n{ORDER}    if PLAIN and node.pieces(2, 1):\n        {statement}\n    return 0"
    )
    config = write_config(here, {"entrants": [{"depth": 1, "plugin": ["off", "idea.py"]}]} | work)
    command = ["run", str(config), "--out", str(here / "out")]
    assert main(command) == 1
    assert re.search("does not play as its Python says.*as plain Python.*searching", capsys.readouterr().err)
    monkeypatch.setattr("harness.running.runner.own_positions", lambda *_: [])
    assert main(command) == 1 and "does not play as its Python says" in capsys.readouterr().err
    assert main(["report", str(here / "out")]) == 1
    assert not (here / "out" / "report").exists()


@pytest.mark.parametrize("command", ["run", "check"])
@pytest.mark.parametrize("wait", ["while True: pass", "threading.Event().wait(5)"])
def test_a_top_level_that_does_not_end_is_refused(here, capsys, monkeypatch, command, wait):
    monkeypatch.setattr("harness.players.plugin_trial._SHORTEST_WAIT_S", 0)
    monkeypatch.chdir(here)
    write_plugin(here, f"import threading\n{wait}\n{ORDER}    return 0")
    config = write_config(here, {"entrants": [{"plugin": "idea.py", "timeout_s": 0.5}], "positions": {"fens": FENS}})
    assert main([command, str(config)]) == 2
    assert "idea.py, line 2: the top level of the file is still running after 0.5 s" in capsys.readouterr().err


def test_uci_takes_a_plugin_and_tells_of_its_faults(here):
    def answer(*options):
        output = io.StringIO()
        lines = [f"setoption name {name} value {value}" for name, value in options]
        Session(None, "test", output).run([*lines, "isready", "position startpos", "go depth 4"])
        return output.getvalue()

    nodes = Searcher(depth=4, plugin=here / "retreats.py", params={"after": 1}).search(chess.Board()).nodes
    assert f" nodes {nodes} " in answer(("Params", "after=1"), ("Plugin", here / "retreats.py"))
    failed = answer(("Plugin", write_plugin(here, ORDER + "    return 1 // node.ply")))
    assert "idea.py, line 2: ZeroDivisionError" in failed and "bestmove" in failed


def test_the_play_page_searches_with_a_plugin(here):
    client = app_on("play", offer=Offer(here)).test_client()
    assert "Alpha-beta + textbook_killers.py" in client.get("/play").text.replace("\\u002b", "+")
    asked = {"fen": chess.STARTING_FEN, "moves": [], "algorithm": "alphabeta+textbook_killers.py", "depth": 4}
    found = client.post("/api/search", json=asked).json
    assert found["nodes"] == Searcher(depth=4, killer="recent").search(chess.Board()).nodes
