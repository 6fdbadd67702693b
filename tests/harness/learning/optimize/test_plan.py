"""What a config for `optimize` means, and how its mistakes are told."""

import pytest

from harness.cli import main
from harness.errors import InputError
from harness.learning.optimize.plan import Plan
from tests.runs import mock, write_config

PLUGIN = 'PARAMS = {"bonus": 30}\n\n\ndef evaluate(node):\n    return node.params.bonus\n'
CLASS = "class Mine:\n    def __init__(self, **options): ...\n    def play(self, board, limit): ...\n"
UCI = f"{{uci: {mock('fine')}, depth: 1}}"


@pytest.fixture
def plan(tmp_path):
    (tmp_path / "idea.py").write_text(PLUGIN)
    (tmp_path / "mine.py").write_text(CLASS)

    def read(entry, vary, rest=""):
        config = write_config(tmp_path, f"entrants: [{entry}]\noptimize:\n  vary: {vary}\n{rest}")
        return Plan(config, quiet=True, python=False)

    return read


@pytest.mark.parametrize(
    ("entry", "vary", "expected"),
    [
        ("{depth: 1}", "[evaluation.pieces.knight]", (True, 320, 0, 640)),
        ("{depth: 1}", "{evaluation: {ending: {pieces: {rook: {start: 100}}}}}", (True, 100, 0, 1060)),
        ("{evaluation: {doubled_pawn: -10}}", "{evaluation.doubled_pawn: }", (True, -10, -20, 0)),
        ("{algorithm: mcts, nodes: 10}", "{exploration: {max: 1}}", (False, 0.15, 0, 1)),
        ("{aspiration: 200}", "[aspiration]", (True, 200, 0, 1000)),
        ("{plugin: idea.py, depth: 1}", "['bonus, int, 20.0, 10, 40, 2, 0.002']", (True, 20, 10, 40)),
        (UCI, "[options.search MAX depth]", (True, 5, 1, 9)),
        (UCI, "{options.Script: {start: 1, max: 3}}", (False, 1, 0, 3)),
        ("{python: 'mine.py:Mine', options: {w: [3, 2.0]}}", "[options.w.0]", (True, 3, 0, 6)),
        ("{python: 'mine.py:Mine', options: {w: [3, 2.0]}}", "{options.w.1: {start: 1}}", (False, 1, 0, 4)),
    ],
)
def test_what_is_left_out_comes_from_the_entrant(plan, entry, vary, expected):
    assert plan(entry, vary).parameters[0][1:5] == expected


def test_a_weight_without_a_start_keeps_its_value_for_the_ending_in_the_start(plan):
    found = plan("{depth: 1}", "{evaluation.pieces.knight: {}, evaluation.pieces.rook: {start: 400}}")
    assert found.experiment.entrants[0].player.evaluation.ending.pieces[1:4] == (300, 320, 400)


def test_parameter_lines_are_the_same_pasted_and_in_a_file(plan, tmp_path):
    lines = ["Hash, int, 8.0, 1.0, 64.0, 2.5, 0.002", "", "Script,0.5,0,2,0.1,0.01"]
    (tmp_path / "spsa.txt").write_text("\r\n".join(lines), "utf-8-sig")
    expected = [("options.Hash", True, 8, 1, 64, 2.5, 0.002), ("options.Script", False, 0.5, 0, 2, 0.1, 0.01)]
    for vary in ("spsa.txt", "{file: spsa.txt}", "\n    ".join(["|", *lines])):
        assert plan("{python: 'mine.py:Mine'}", vary).parameters == expected


@pytest.mark.parametrize(
    ("entry", "vary", "rest", "message"),
    [
        ("{depth: [1, 2]}", "[nodes]", "", "line 1: optimize tunes one entrant"),
        ("{depth: 1}", "", "", "line 2: optimize needs the numbers to vary"),
        ("{depth: 1}", "[knight]", "", "line 3: .*cannot vary 'knight'; write 'evaluation.pieces.knight'"),
        ("{depth: 1}", "{evaluation.pieces.night: {start: 1}}", "", "line 3: .*did you mean 'knight'"),
        ("{depth: 1}", "{evaluation.pieces.night: }", "", "line 3: .*did you mean 'knight'"),
        ("{depth: 1}", "{nodes: [1, 5]}", "", "line 3: nodes: got a list; write it like"),
        ("{depth: 1}", "{nodes: {min: 1, mx: 5}}", "", "did you mean 'max'"),
        ("{depth: 1}", "{nodes: {start: 9, min: 1, max: 5}}", "", "start between them"),
        ("{depth: 1}", "{nodes: {start: 9.5}}", "", "whole numbers only"),
        ("{depth: 1}", "{nodes: {start: 9, c_end: 0}}", "", "c_end: must be above 0"),
        ("{depth: 1}", "[nodes]", "", "no number here to start from"),
        ("{depth: 1}", "[evaluation.tempo]", "", "give min and max"),
        ("{depth: 1}", "[lmr]", "", "it is not a number"),
        ("{depth: 1}", "[table_mb]", "", "changes nothing: it needs 'table: on'"),
        ("{depth: 1}", "[evaluation.pieces.rook, evaluation.pieces.Rook]", "", "varied twice"),
        ("{depth: 1}", "none.txt", "", "there is no file"),
        ("{depth: 2}", "[depth]", "  population: 9", "line 4: population goes with"),
        ("{depth: 2}", "[depth]", "matches: {sprt: {}}", "line 4: .*remove sprt"),
        ("{depth: 2}", "[depth]", "matches: {openings: start}", "line 4: .*openings that the tuning never saw"),
        ("{plugin: idea.py}", "[params.bonsu]", "", "did you mean 'bonus'"),
        (UCI, "[options.Hsah]", "", "did you mean 'Hash'"),
        (UCI, "[options.Careful]", "", "not a number"),
        (UCI, "{options.Hash: {max: 65}}", "", "from 1 to 64"),
        (UCI, "|\n    Hash, float, 8, 1, 64, 2, 0.002", "", "line 4: Hash: .*its type is int"),
        (UCI, "|\n    Hash, int, 8, 1, 64, 2, 0.002\n    Script, float, 8, 1, 64, 2", "", "line 5: expected 'name, "),
    ],
)
def test_a_mistake_is_told_with_its_line_and_its_fix(plan, entry, vary, rest, message):
    with pytest.raises(InputError, match=message):
        plan(entry, vary, rest)


def test_check_tells_what_will_happen_and_run_points_to_optimize(tmp_path, capsys):
    assert main(["check", "piece-values"]) == 0
    assert "4,000 games on up to 40 workers, then 400 against the start" in capsys.readouterr().out
    assert main(["run", "piece-values", "--out", str(tmp_path / "out")]) == 2
    assert "python -m harness optimize" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
