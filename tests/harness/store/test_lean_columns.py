"""A file has only the counters that its entrants can raise, and `load` gives the others."""

import shutil

import chess
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import harness
from engine import Options, Searcher
from engine.options import LATER_COUNTERS, OPTIONS
from engine.options.counters import idle_counters
from harness import InputError
from tests.boards import NAMED, boards
from tests.engine.test_search_properties import without_clashes
from tests.harness.store.test_checksums import edit, load_strictly
from tests.harness.store.test_damage import files, run
from tests.plugins import write_plugin
from tests.runs import ROOT, mock, rows

pytestmark = pytest.mark.usefixtures("inline")
OPTIONAL = {*LATER_COUNTERS, "clock_ms", "clock_after_ms"}
SWITCHED = [(key, value) for key, own in OPTIONS.items() for value in own.variants if not own.traits().get("setting")]


def config(*entrants):
    return {
        "entrants": [{"depth": [2, 3]}, *entrants],
        "matches": {"pairing": "round_robin", "games": 2, "max_plies": 4},
        "positions": {"fens": [NAMED["italian"]]},
    }


def raised(options, board):
    found = Searcher(**vars(options)).search(board)
    return {counter for counter in LATER_COUNTERS if getattr(found, counter)}


@settings(max_examples=150)
@given(st.lists(st.sampled_from(SWITCHED), max_size=6), boards())
@example([("algorithm", "mcts")], chess.Board())
@example([("algorithm", "mcts"), ("playout", "random")], chess.Board())
def test_no_search_raises_a_counter_that_is_declared_idle(switched, board):
    options = Options.parse(without_clashes({"nodes": 20_000, "table_mb": 1, **dict(switched)}))
    if not board.is_game_over():
        assert not raised(options, board) & idle_counters(options.as_dict())


@pytest.mark.parametrize("hook", ["reduce", "prune", "order"])
def test_a_plug_in_raises_just_what_its_functions_are_declared_to(tmp_path, hook):
    answer = "move.to_square % 3 " + ("== 0" if hook == "prune" else "- 1")
    plugin = write_plugin(tmp_path, f"def {hook}(node, move):\n    return {answer}\n")
    options = Options.parse({"depth": 3, "plugin": str(plugin)})
    idle = idle_counters(options.as_dict(), options.plugin.hooks)
    assert raised(options, chess.Board(NAMED["italian"])) == set(LATER_COUNTERS) - idle


@pytest.mark.parametrize(
    ("entrant", "columns"),
    [
        ({"algorithm": "random"}, set()),
        ({"depth": 2, "killer": True, "captures": True}, {"killer_tries", "killer_cutoffs"}),
        ({"depth": 1, "tc": "10+0.1"}, {"clock_ms", "clock_after_ms"}),
        ({"depth": 2, "plugin": f"{ROOT}/configs/retreats.py"}, {"reductions", "researches", "extensions"}),
        ({"depth": 1, "python": f"{ROOT}/configs/countermove.py:Countermove"}, set(LATER_COUNTERS)),
    ],
)
def test_a_file_has_the_columns_that_an_entrant_can_fill(tmp_path, entrant, columns):
    done = run(tmp_path, config(entrant))
    assert OPTIONAL & rows(tmp_path, "moves.csv")[0].keys() == columns
    assert OPTIONAL & rows(tmp_path, "positions.csv")[0].keys() == columns & set(LATER_COUNTERS)
    assert set(done.moves) >= OPTIONAL and done.moves["tree_full"].tolist() == [0] * 24


def test_an_omitted_counter_is_0_for_a_built_in_entrant_and_empty_for_an_engine(tmp_path):
    done = run(tmp_path / "run", config({"name": "mock", "uci": mock("good", tmp_path / "log"), "depth": 1}))
    assert not OPTIONAL & rows(done.folder, "moves.csv")[0].keys()
    for frame in (done.moves, done.positions):
        expected = [pd.NA if name == "mock" else 0 for name in frame["entrant"]]
        assert frame["null_tries"].dtype == "Int64" and frame["null_tries"].tolist() == expected
        assert frame["null_tries"].hasnans


@pytest.mark.parametrize("writes", range(4))
def test_an_extension_adds_columns_wherever_it_is_killed(tmp_path, monkeypatch, writes):
    """The manifest and the two files are each put in place by one rename."""
    larger = config({"depth": 3, "killer": True}, {"depth": 1, "tc": "10+0.1"})
    before = run(tmp_path / "run", config())
    moves, positions, left, replace = before.moves, before.positions, [writes], type(tmp_path).replace

    def dying(path, target):
        replace(path, target)
        left[0] -= 1
        if left[0] < 0:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(tmp_path), "replace", dying)
        run(before.folder, larger, extend=True)
    pd.testing.assert_frame_equal(load_strictly(before.folder).moves, moves)
    after = load_strictly(run(before.folder, larger, extend=True).folder)
    pd.testing.assert_frame_equal(after.moves[: len(moves)], moves)
    pd.testing.assert_frame_equal(after.positions.merge(positions[["entrant"]]), positions)
    assert set(after.moves["entrant"][after.moves["killer_tries"] > 0]) == {"alphabeta+killer-d3"}
    assert rows(after.folder, "moves.csv")[0]["killer_tries"] == "0"
    assert after.moves["clock_ms"].count() == 12 and not list(before.folder.glob("set-aside"))

    saved = shutil.copytree(after.folder, tmp_path / "saved")
    (saved / "moves.csv").write_bytes((saved / "moves.csv").read_bytes().replace(b"\n", b"\r\n"))
    pd.testing.assert_frame_equal(load_strictly(saved).moves, after.moves)
    (saved / "positions.csv").write_bytes((saved / "positions.csv").read_bytes().replace(b"\n", b"\r\n"))
    assert files(run(saved, larger, repair=True).folder).items() >= {
        (name, data) for name, data in files(after.folder).items() if name.suffix == ".csv"
    }
    edit(after.folder, "moves.csv", "killer_tries")
    with pytest.raises(InputError, match="game 1 was edited"):
        run(after.folder, larger)
    with pytest.warns(UserWarning, match="game 1 was edited"):
        harness.load(after.folder)
