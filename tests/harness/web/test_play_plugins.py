"""The plug-ins that the play page offers."""

import itertools
import shutil

import chess
import pytest

from engine import Searcher
from engine.options.plugin_file import read_plugin
from harness.web import readiness
from harness.web.offer import Offer
from tests.harness.web.apps import app_on
from tests.plugins import EXAMPLES, write_plugin

ORDER = "def order(node, move):\n    return 0\n"
QUEENS = """
    from engine.plugins import popcount
    def evaluate(node):
        return 900 * (popcount(node.pieces(5, {0})) - popcount(node.pieces(5, not {0})))
"""


@pytest.fixture
def client(tmp_path):
    return app_on("play", offer=Offer(tmp_path)).test_client()


def tried(client, name):
    answers = (client.get("/api/ready", query_string={"algorithm": name}).json for _ in itertools.count())
    return next(answer for answer in answers if answer.get("ready", True))


def test_a_whole_evaluation_is_not_added_to_another(client, tmp_path):
    file = shutil.copy(EXAMPLES / "own_evaluation.py", tmp_path)
    assert {own.plugin for own in Offer(tmp_path).algorithms().values()} == {"", "own_evaluation.py (whole)"}
    fen = "4k3/8/8/8/8/8/PP6/R3K3 w - - 0 1"
    found = client.post(
        "/api/search", json={"fen": fen, "algorithm": "alphabeta+own_evaluation.py (whole)", "depth": 2}
    )
    assert found.json["score"] == Searcher(depth=2, evaluation="none", plugin=file).search(chess.Board(fen)).score


def test_material_that_would_count_twice_gets_advice(client, tmp_path):
    write_plugin(tmp_path, QUEENS.format("node.turn"))
    assert "You may want “idea.py (whole)”" in tried(client, "alphabeta+idea.py")["advice"]
    assert tried(client, "alphabeta+idea.py (whole)")["advice"] == ""


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def order(node, move):\n    return 1 // node.ply", "idea.py, line 2: ZeroDivisionError"),
        ("def order(node, move)\n    return 0", "idea.py, line 1: expected ':'"),
        (QUEENS.format("True"), "idea.py: evaluate must score for the side to move"),
        (f"import time\ntime.sleep(1000)\n{ORDER}", "line 2: the top level of the file is still running after 2 s"),
    ],
    ids=["exception", "syntax", "sign", "endless"],
)
def test_a_faulty_plugin_is_refused_with_its_cause(client, tmp_path, monkeypatch, source, message):
    monkeypatch.setattr(readiness, "TOP_LEVEL_LIMIT_S", 2)
    write_plugin(tmp_path, source)
    error = client.post("/api/search", json={"algorithm": "alphabeta+idea.py", "depth": 1}).json["error"]
    assert message in error and "timeout_s" not in error


def test_the_plugin_that_the_command_named_is_offered_once_and_as_it_is_now(tmp_path):
    (elsewhere := tmp_path / "old").mkdir()
    for folder in (tmp_path, elsewhere):
        write_plugin(folder, ORDER)
    assert list(Offer(tmp_path, read_plugin("./idea.py", tmp_path)).plugins()) == ["idea.py"]
    offer = Offer(tmp_path, read_plugin("old/idea.py", tmp_path))
    write_plugin(elsewhere, ORDER.replace("order", "reduce"))
    hooks = [offer.algorithm(f"alphabeta+{name}").options["plugin"].hooks for name in ("idea.py", "old/idea.py")]
    assert hooks == [("order",), ("reduce",)]
