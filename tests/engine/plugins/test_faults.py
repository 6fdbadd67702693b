"""A beginner's mistakes end in the file, the line and a hint."""

import pickle
import signal
import threading
from time import perf_counter_ns

import chess
import pytest

from engine import OptionError, Options, PluginError, Searcher
from engine.errors import EndlessLoop
from engine.signature import fingerprints
from tests.plugins import BACKENDS, EXAMPLES, write_plugin

ORDER = "def order(node, move):\n"
ENDLESS = ORDER + "    while node.ply >= 0:\n        pass\n    return 0\n"


@pytest.mark.parametrize(
    ("source", "line", "hint"),
    [
        ("def order(node, move)\n    return 0", 1, "expected ':'"),
        ("x = 1\ndef evalute(node):\n    return 0", 2, "did you mean 'evaluate'"),
        (ORDER + "    return 0\ndef bonus(node):\n    return 1", 3, "nothing calls bonus"),
        ("def order(move):\n    return 0", 1, r"def order\(node, move\)"),
        (ORDER + "    return 0\n" + ORDER + "    return 1", 3, "defined twice"),
        ("class Idea:\n    def order(node, move):\n        return 0", 2, "top level"),
        ("order = lambda node, move: 0", 1, "def order"),
        ("x = 1", None, "none of the functions"),
        ("PARAMS = {'a': 1}\n" + ORDER + "    return PARAMS['a']", 3, "node.params.NAME"),
        ("PARAMS = {'a': 0.5}\n" + ORDER + "    return 0", 1, "hundredths"),
        ("PARAMS = dict(a=1)\n" + ORDER + "    return 0", 1, "in full"),
        ("COUNTERS = ('my tries',)\n" + ORDER + "    return 0", 1, "a name is a letter"),
        (ORDER + "    return move.promotion is not None", 2, "never None"),
        (ORDER + "    victim = node.piece_type_at(1)\n    return victim is None", 3, "test `if victim:`"),
        (ORDER + "    return node.piece_at(1) is None", 2, r"test `if node.piece_at\(1\):`"),
        (ORDER + "    return node.color_at(1) is None", 2, "but -1 for an empty square"),
        (ORDER + "    return node.memory[0]", 2, "MEMORY = "),
    ],
)
@pytest.mark.parametrize("backend", BACKENDS)
def test_a_file_is_refused_before_any_search(tmp_path, backend, source, line, hint):
    with pytest.raises(PluginError, match=hint) as caught:
        Searcher(backend=backend, plugin=write_plugin(tmp_path, source))
    assert "\n" not in str(caught.value)
    assert caught.value.line == line and str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("source", "lines", "hint"),
    [
        ("import nothing_such\n" + ORDER + "    return 0", [1], "ModuleNotFoundError"),
        ("MEMORY = 0\n" + ORDER + "    return 0", [None], "MEMORY is a number"),
        (ORDER + "    return 0.5", [1, 2], "must return an integer.*fraction; divide with //"),
        (ORDER + "    if node.ply:\n        return 1", [1, 3], "returns None; end every path"),
        ("def on_cutoff(node, move):\n    return 1", [1, 2], "must return nothing"),
        (ORDER + "    return 1 << 63 + node.ply", [1, 2], "past 63 bits"),
        (ORDER + "    return node.dept", [2], "has no 'dept'; did you mean 'depth'"),
        (ORDER + "    return popcount(1)", [2], "from engine.plugins import popcount"),
        ("PARAMS = {'pair': 1}\n" + ORDER + "    return node.params.par", [3], "did you mean 'pair'"),
        ("PARAMS = {'a': 1}\n" + ORDER + "    node.params.a = 2\n    return 0", [3], "cannot be changed"),
        ("MEMORY = 4\n" + ORDER + "    return node.memory[node.ply + 3]", [3], "index 4 is out of range.* has 4 items"),
        (ORDER + "    return node.piece_type_at(move.to_square + 64)", [2], "is no square"),
        (ORDER + "    return node.pieces(node.turn, 2)", [2], "2 is no colour"),
        (ORDER + "    return node.pieces(0, node.turn)", [2], "0 is no piece type"),
        (ORDER + "    return node.see(node.last_move)", [2], "only for the move that the function was given"),
        ("COUNTERS = 'n'\n" + ORDER + "    node.counters.n = 10**17\n    return 0", [None], "limit of 15 digits"),
    ],
)
def test_a_fault_is_told_by_both_backends(tmp_path, backend, source, lines, hint):
    """Plain Python cannot tell which `return` it was, and names the function's first line."""
    with pytest.raises(PluginError, match=hint) as caught:
        Searcher(depth=3, backend=backend, plugin=write_plugin(tmp_path, source)).search(chess.Board())
    assert caught.value.line == lines[-(backend == "compiled")]


def test_a_searcher_works_again_after_a_fault(tmp_path):
    path = write_plugin(tmp_path, ORDER + "    return 0 // node.turn")
    searcher = Searcher(depth=1, plugin=path)
    with pytest.raises(PluginError, match="line 2: ZeroDivisionError"):
        searcher.search(chess.Board().mirror())
    assert searcher.search(chess.Board()).nodes == 20


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("source", [ENDLESS, ORDER + "    return sum(a % 7 for a in range(10**15))"])
def test_an_endless_loop_ends_at_the_deadline(tmp_path, backend, source):
    searcher = Searcher(depth=2, backend=backend, plugin=write_plugin(tmp_path, source))
    searcher.stop_at(perf_counter_ns())
    with pytest.raises(EndlessLoop, match="line 2: this loop"):
        searcher.search(chess.Board())


def test_ctrl_c_ends_an_endless_loop(tmp_path):
    searcher = Searcher(depth=2, plugin=write_plugin(tmp_path, ENDLESS))
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        searcher.search(chess.Board())


def test_print_works_as_plain_python(tmp_path, capsys):
    path = write_plugin(tmp_path, ORDER + "    print(node.ply, move.to_square)\n    return 0")
    Searcher(depth=1, plugin=path, backend="reference").search(chess.Board())
    assert capsys.readouterr().out.splitlines()[0] == f"0 {chess.A3}"


@pytest.mark.parametrize(
    "save", [lambda text: text.encode("utf-8-sig"), lambda text: text.replace("\n", "\r\n").encode()]
)
def test_a_file_saved_on_windows_is_the_same_plugin(tmp_path, save):
    path = write_plugin(tmp_path, "# é\n" + ORDER + "    return move.to_square\n")
    clean = Options.parse({"plugin": path})
    path.write_bytes(save(clean.plugin.source))
    assert Options.parse({"plugin": path}) == clean
    path.write_bytes(clean.plugin.source.encode("utf-16"))
    with pytest.raises(PluginError, match="save it as UTF-8"):
        Options.parse({"plugin": path})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"params": {"aftr": 1}}, "did you mean 'after'"),
        ({"params": {"after": 0.5}}, "after: expected a whole number"),
        ({"params": 3}, "expected names and values"),
        ({"plugin": EXAMPLES / "retreat.py"}, "did you mean 'retreats.py'"),
        ({"plugin": True}, "expected off or a Python file"),
        ({"algorithm": "mcts"}, "calls only evaluate"),
        ({"algorithm": "minimax", "table": "memo"}, "no prune, reduce or MEMORY"),
        ({"algorithm": "random"}, "means nothing for random"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(OptionError, match=cause):
        Options.parse({"plugin": EXAMPLES / "retreats.py"} | options)


def test_params_need_a_plugin_but_go_with_one_that_is_switched_off():
    with pytest.raises(OptionError, match="params are a plug-in's"):
        Options.parse({"params": {"a": 1}})
    assert Options.parse({"plugin": "off", "params": {"a": 1}}) == Options.parse({})


@pytest.mark.parametrize("table", ["{N}", "{N: 1}", "range(N)", "chess.SquareSet(N)", "Weights(N)", "[np.array([N])]"])
def test_every_kind_of_table_is_in_the_fingerprint(tmp_path, table):
    source = f"""
        from __future__ import annotations
        import dataclasses, pathlib, chess, numpy as np
        @dataclasses.dataclass
        class Weights:
            pair: int
        TABLE = (lambda N: {table})(int(pathlib.Path(__file__).with_name("n").read_text()))
        def evaluate(node):
            return TABLE.pair
    """
    options, found = Options.parse({"plugin": write_plugin(tmp_path, source)}), []
    for number in "454":
        (tmp_path / "n").write_text(number)
        found.append(fingerprints(options))
    assert found[0] == found[2] != found[1]


def test_a_constant_from_a_file_beside_it_is_in_the_fingerprint(tmp_path):
    (tmp_path / "my_weights.py").write_text("BONUS = 10")
    path = write_plugin(tmp_path, "import my_weights\ndef evaluate(node):\n    return my_weights.BONUS")
    before = fingerprints(Options.parse({"plugin": path}))
    (tmp_path / "my_weights.py").write_text("BONUS = 11  # edited")
    assert fingerprints(Options.parse({"plugin": path})) != before


@pytest.mark.parametrize("backend", BACKENDS)
def test_numpy_numbers_do_not_wrap_and_a_colour_is_an_index(tmp_path, backend):
    source = """
        import numpy as np
        TABLES = {1: (np.array([[100, 101], [102, 103]], np.int8),)}
        SIDES = np.array([[1, 2], [3, 4]])
        def evaluate(node):
            return TABLES[1][0][node.turn][1] * 10 + SIDES[node.turn, 1]
    """
    searcher = Searcher(depth=1, evaluation="material", backend=backend, plugin=write_plugin(tmp_path, source))
    assert searcher.search(chess.Board()).score == -(101 * 10 + 2)
