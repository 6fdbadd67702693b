"""An `evaluate` that is not the mover's is refused, and an honest one is not."""

import re
import shutil

import chess
import pytest

import harness
from engine import Options
from harness.cli import main
from harness.errors import InputError
from harness.players.evaluation_trial import evaluation_fault
from harness.store.entrants import options_of
from tests.boards import NAMED
from tests.plugins import EXAMPLES, write_plugin
from tests.runs import write_config

PARTS = """
import chess
from engine.plugins import popcount, squares

MEMORY = 2
TABLE = [3 * (square // 8) + square % 8 * 4 for square in range(64)]  # Left and right differ.

def _men(node, color):
    return sum((0, 100, 300, 300, 500, 900)[kind] * popcount(node.pieces(kind, color)) for kind in range(1, 6))

def _lead(node, color):
    return _men(node, color) - _men(node, not color)

def _squares(node, color, turned):
    return sum(TABLE[square if color else square ^ turned] for square in squares(node.occupied_co[color]))

def _tables(node, turned):
    return _squares(node, node.turn, turned) - _squares(node, not node.turn, turned)

def _drawn(node):
    node.memory[0] = (node.memory[0] * 1103515245 + 12345) % 2**31
    return node.memory[0] % 200

def order(node, move):
    if node.ply == 0:
        node.memory[1] = node.turn
    return 0

def evaluate(node):
    return """
WHITES_LEAD = PARTS + "_lead(node, chess.WHITE)"
GAMES = {"pairing": "round_robin", "games": 2, "max_plies": 6}


def fault(folder, score, **options):
    return evaluation_fault(
        Options.parse({"evaluation": "none", "plugin": write_plugin(folder, PARTS + score)} | options)
    )


@pytest.mark.parametrize("evaluation", ["none", "standard"])
@pytest.mark.parametrize(
    ("score", "cause"),
    [
        ("_lead(node, chess.WHITE)", "colour-mirrored position must score the same.*one colour's lead"),
        ("_lead(node, chess.BLACK) + 10", "one colour's lead"),
        ("_lead(node, chess.WHITE) // 100", "one colour's lead"),
        ("_lead(node, node.turn) + _tables(node, 0)", r"read Black's at `square \^ 56`"),
        ("_lead(node, node.turn) + _tables(node, 63)", r"read Black's at `square \^ 56`"),
        ("_tables(node, 0)", r"read Black's at `square \^ 56`"),
        ("_lead(node, chess.WHITE) + _tables(node, 56) * (1 if node.turn else -1)", "one colour's lead"),
        ("_lead(node, not node.turn) - _tables(node, 56)", "seems to score for the opponent"),
        ("_men(node, node.turn)", "3900 for the starting position"),
    ],
)
def test_a_score_from_another_side_is_refused_with_its_cause(tmp_path, evaluation, score, cause):
    assert re.search(cause, fault(tmp_path, score, evaluation=evaluation))


@pytest.mark.parametrize("options", [{}, {"evaluation": "standard"}, {"preset": "modern"}], ids=str)
@pytest.mark.parametrize(
    "score",
    [
        "_lead(node, node.turn) + _tables(node, 56) + 20",
        "(_lead(node, chess.WHITE) * 5 // 7 + _lead(node, chess.WHITE) // 9) * (1 if node.turn else -1)",
        "_lead(node, node.turn) + _drawn(node)",
        "30 if node.turn == node.memory[1] else -30",
        "node.move_count(node.turn) - node.move_count(not node.turn) - node.static_score",
        "-50 * (popcount(node.pieces(5, node.turn)) - popcount(node.pieces(5, not node.turn)))",
        "0",
    ],
)
def test_an_honest_score_is_not_refused(tmp_path, options, score):
    assert fault(tmp_path, score, **options) is None


@pytest.mark.parametrize("example", ["own_evaluation", "passed_pawns", "near_king"])
@pytest.mark.parametrize("evaluation", ["none", "tuned"])
def test_no_example_is_refused(example, evaluation):
    assert evaluation_fault(Options.parse({"evaluation": evaluation, "plugin": EXAMPLES / f"{example}.py"})) is None


def test_a_pawn_of_ten_is_refused_only_where_the_search_counts_in_centipawns(tmp_path):
    score = "_lead(node, node.turn) // 10"
    assert fault(tmp_path, score, quiescence=True, captures="see") is None
    for options in {"futility": True}, {"algorithm": "mcts"}:
        source = PARTS.replace("def order", "def _order") + score
        given = {"evaluation": "none", "plugin": write_plugin(tmp_path, source)} | options
        assert "must count in centipawns" in evaluation_fault(Options.parse(given))


def config_of(folder, *entrants):
    return write_config(folder, {"entrants": list(entrants), "matches": GAMES})


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize("backend", ["compiled", "reference"])
def test_whites_lead_is_refused_before_game_1(tmp_path, monkeypatch, capsys, command, backend):
    monkeypatch.chdir(tmp_path)
    write_plugin(tmp_path, WHITES_LEAD)
    config = config_of(tmp_path, {"depth": 1}, {"depth": 1, "plugin": "idea.py", "backend": backend})
    assert main([command, str(config)]) == 2
    assert "a colour-mirrored position must score the same" in capsys.readouterr().err
    assert not (tmp_path / "results").exists()


def test_a_run_that_began_with_such_a_plugin_goes_on_with_a_warning(tmp_path, monkeypatch, capsys, inline):
    write_plugin(tmp_path, WHITES_LEAD)
    entrants = [{"depth": 1, "plugin": ["off", "idea.py"]}]
    with monkeypatch.context() as released:
        released.setattr("harness.running.preflight.evaluation_fault", lambda _: None)
        harness.run(config_of(tmp_path, *entrants), tmp_path / "out", report=False)
    done = harness.run(config_of(tmp_path, *entrants, {"depth": 2}), tmp_path / "out", report=False, extend=True)
    assert len(done.games) == 6 and "Warning: idea.py: evaluate must score" in capsys.readouterr().err


def test_a_run_stores_none_and_resumes(tmp_path, inline):
    shutil.copy(EXAMPLES / "own_evaluation.py", tmp_path / "mine.py")
    config = config_of(tmp_path, {"depth": 1, "evaluation": ["None", "material"], "plugin": ["off", "mine.py"]})
    for _ in range(2):
        stored = harness.run(config, tmp_path / "out", report=False).manifest["config"]["entrants"]
        assert [(own["evaluation"], own["plugin"]) for own in stored] == [
            ("none", "mine.py"), ("material", None), ("material", "mine.py")
        ]  # fmt: skip
    (tmp_path / "mine.py").unlink()
    assert [options_of(own).family for own in stored] == [own["family"] for own in stored]


def test_a_trace_has_the_scores_of_the_plugin(tmp_path):
    options = {"depth": 2, "evaluation": "none", "plugin": write_plugin(tmp_path, PARTS + "_lead(node, node.turn)")}
    board = chess.Board(NAMED["italian"])
    ours, preset = harness.trace(board, **options), harness.trace(board, depth=2, evaluation="material")
    assert ours["score"].equals(preset["score"]) and ours["score"].any()


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{evaluation: none}", "none needs a plug-in that defines evaluate"),
        ("{evaluation: none, plugin: [off, idea.py]}", "'plugin: off' leaves nothing to evaluate with"),
        ("{evaluation: null, plugin: idea.py}", "evaluation has no value"),
        ("{evaluation: [~, tuned], plugin: idea.py}", "there is no value; use one of: .* none"),
        ("{evaluation: idea.py}", "write 'evaluation: none, plugin: idea.py'"),
        ("{algorithm: [Negamax, NegaScout, MTD(f)]}", "use minimax for negamax"),
    ],
)
def test_a_bad_entry_is_refused(tmp_path, entry, cause):
    write_plugin(tmp_path, PARTS + "0")
    (tmp_path / "c.yaml").write_text(f"entrants: [{entry}]\npositions: {{fens: ['{NAMED['start']}']}}")
    with pytest.raises(InputError, match=cause):
        harness.run(tmp_path / "c.yaml", tmp_path / "out")


def test_check_lists_every_mistake_on_a_line_of_its_own(tmp_path, capsys):
    write_plugin(tmp_path, "def evaluate(board):\n" + "    board.is_checkmate()\n" * 12 + "    return 0")
    assert main(["check", str(config_of(tmp_path, {"plugin": ["off", "idea.py"]}))]) == 2
    assert len(re.findall(r"(?m)^idea\.py, line \d+: board has no", capsys.readouterr().err)) == 12
