"""What is found out about an engine before game 1."""

from dataclasses import replace

import pytest

import harness
from harness import InputError
from harness.config import shipped_folder
from harness.players.outside import Patience
from harness.players.trial import try_warm_up
from harness.running.preflight import try_players
from tests.harness.players.players import POSITIONS, experiment_of, scripted
from tests.runs import mock


@pytest.mark.parametrize(
    ("limit", "steps", "warning"),
    [
        ({"nodes": 9}, ["info nodes 99000", "sleep 600"], "it went on to 99,000; use depth or time_ms instead"),
        ({"nodes": 9}, ["info nodes 6", "bestmove MOVE"], "ignores nodes: given 20,000 nodes in a trial, it stopped"),
        ({"depth": 9}, ["info depth 30 score cp 0", "sleep 600"], "ignores depth"),
        ({"time_ms": 1}, ["sleep 0.05", "bestmove MOVE"], "ignores time_ms"),
        ({"tc": 1}, ["stderr no net", "exit 1"], "trial move (crash): the engine exited with code 1; its last words"),
    ],
)
def test_an_engine_that_ignores_its_limit_is_warned_of(limit, steps, warning):
    (found,) = try_players(experiment_of(scripted(*steps, **limit)), python=False).warnings
    assert warning in found


def test_an_engine_that_searches_in_silence_does_not_hang_its_trial(monkeypatch):
    monkeypatch.setattr("harness.players.trial.PATIENCE", Patience(0.1))
    (found,) = try_players(experiment_of(scripted("sleep 600", nodes=9)), python=False).warnings
    assert "may ignore nodes" in found


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"uci": mock("good"), "depth": 3, "options": {"Hash": 1.5}}, r"whole number, got '1\.5'"),
        ({"uci": mock("good"), "depth": 3, "sweep": {"options.Hash": [2, 1.5]}}, r"whole number, got '1\.5'"),
        ({"uci": mock("good"), "depth": 3, "options": {"Script": True}}, "put its value in quotes"),
        ({"uci": mock("good"), "depth": 3, "options": {"Hash": 2, "hash": 4}}, "Hash is given twice"),
    ],
)
def test_an_engine_that_would_not_play_as_written_is_refused(tmp_path, entry, cause):
    with pytest.raises(InputError, match=cause):
        harness.run({"entrants": [entry], "positions": POSITIONS}, tmp_path / "out", workers=1, report=False)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("times", "warned"), [([900, 30], True), ([900, 800], False), ([30, 30], False)])
def test_a_class_that_is_slow_only_at_first_is_warned_of(times, warned):
    found = try_warm_up("c", lambda *_: times.pop(0))
    assert any("900 ms for its first move and 30 ms for its second" in text for text in found) == bool(found) == warned


def test_a_class_may_be_given_a_first_timeout_on_resuming(inline, tmp_path):
    entry = {"python": f"{shipped_folder()}/countermove.py:Countermove", "depth": 1}
    for more in ({}, {"timeout_s": 100}):
        run = harness.run({"entrants": [entry | more], "positions": POSITIONS}, tmp_path, quiet=True, report=False)
    assert len(run.positions) == 1


def test_stockfish_keeps_to_depth_and_nodes(stockfish):
    found = try_players(experiment_of({"name": "sf", "uci": stockfish, "depth": 9, "nodes": 1}), python=False)
    assert (found.warnings, found.id_names["sf"].split()[0]) == ([], "Stockfish")


def test_each_set_of_options_is_tried_once_and_so_is_each_kind_of_limit(tmp_path):
    engine = {"uci": mock("good", tmp_path / "log")}
    experiment = experiment_of(engine | {"depth": [1, 2, 3]}, engine | {"nodes": [5, 6]})
    assert len(try_players(experiment, python=False).id_names) == 5
    sent = (tmp_path / "log").read_text()
    assert (sent.count("started"), sent.count("go depth"), sent.count("go nodes")) == (2, 1, 1)
    experiment.entrants[2] = replace(experiment.entrants[2], options={"Hash": 99})
    with pytest.raises(InputError, match=r"-d3 cannot start: .*at most 64"):
        try_players(experiment, python=False)


def test_an_engine_that_calls_itself_something_else_is_refused(inline, tmp_path, monkeypatch):
    config = {"entrants": [{"name": "old", "uci": mock("good"), "depth": 2}], "positions": POSITIONS}
    harness.run(config, tmp_path, quiet=True, report=False)
    monkeypatch.setenv("MOCK_NAME", "Mock 2.0")
    with pytest.raises(InputError, match=r"old was the engine 'Mock 1\.0' and is now 'Mock 2\.0'"):
        harness.run(config, tmp_path, quiet=True, report=False)
