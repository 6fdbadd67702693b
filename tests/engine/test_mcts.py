"""MCTS keeps to docs/reference/mcts.md, node for node, and to its limits."""

import itertools
import math
import re
import signal
import threading
from decimal import Decimal
from time import perf_counter_ns

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harness
from engine import OptionError, Options, Searcher, signature
from engine.core.mcts import results
from engine.core.mcts.select import LOG_STEPS
from engine.core.mcts.simulate import MAX_SIMULATIONS
from engine.time_manager import Clock, share_ms
from engine.uci.go import plan
from tests.boards import MATES, NAMED, boards, played
from tests.engine.mcts_model import Model, W, result_for, splitmix64
from tests.engine.test_uci import results as uci_results
from tests.engine.test_uci import talk
from tests.runs import ROOT, contents

ENDLESS = 10**15


def mcts(**options):
    return Searcher(**{"algorithm": "mcts", "tree_mb": 1, **options})


def agreed(board, moves=None, room=32768, **options):
    """What the engine found, once the model has found the same."""
    searcher = mcts(**options)
    searcher._compiled._state.tree.size = room  # The model would take seconds to fill a megabyte.
    found, wanted = searcher.search(board, moves), Model(board, moves=moves, room=room, **options).search()
    assert {name: getattr(found, name) for name in wanted} == wanted
    return found


@settings(max_examples=30)
@given(
    boards(),
    st.integers(1, 1200),
    st.integers(-5, 2**70),
    st.sampled_from([0, 0.05, 0.3, 1.4]),
    st.sampled_from(["evaluation", "random"]),
)
def test_the_model_agrees_node_for_node(board, nodes, seed, exploration, playout):
    found = agreed(board, nodes=nodes, seed=seed, exploration=exploration, playout=playout)
    assert found.nodes == nodes or abs(found.score) > 29_000


@pytest.mark.parametrize("playout", ["evaluation", "random"])
@pytest.mark.parametrize(
    "board",
    [
        played("Kd1 Kd8 Ke1 Ke8 Kd1 Kd8 Ke1", "4k3/p7/P7/8/8/8/8/4K3 w - - 0 1"),
        played("Kd1 Kd8 Ke1", "4k2r/8/8/8/8/8/8/4K2R w Kk - 96 60"),
        chess.Board("7k/8/5K2/8/8/8/8/6R1 w - - 97 80"),
        chess.Board("k7/8/8/8/3p4/2KN4/8/7N w - - 0 1"),
        chess.Board("k6b/8/8/8/8/3p4/2KB4/8 w - - 0 1"),
    ],
    ids=["repetition", "castling rights", "mate on the fiftieth move", "two knights", "a bishop each"],
)
def test_the_model_agrees_on_draws(board, playout):
    assert agreed(board, nodes=2000, exploration=0.3, playout=playout).tree_draws


def test_the_model_agrees_on_stalemates_and_mates_in_playouts():
    found = agreed(chess.Board("k7/8/2K5/8/8/8/8/1Q6 b - - 60 70"), nodes=3000, playout="random", sure_mates=False)
    assert -2000 < found.score < 0


def test_the_model_agrees_on_a_full_tree_and_on_the_longest_line():
    assert agreed(chess.Board(NAMED["rook-ending"]), nodes=1500, room=200).tree_full
    deep = agreed(chess.Board("k7/8/p7/8/8/1K6/P7/8 b - - 1 2"), nodes=16_000, exploration=0, seed=3)
    assert deep.seldepth > deep.depth == 32


def test_the_tree_ends_at_64_plies():
    searcher = mcts(nodes=1_500_000, exploration=0, tree_mb=16, seed=3)
    assert searcher.search(chess.Board(NAMED["rook-ending"])).seldepth == 64


def test_it_chooses_among_the_given_moves():
    moves = [chess.Move.from_uci(text) for text in ("h7h6", "f7f6")]
    found = agreed(chess.Board(NAMED["back-rank"]).mirror(), moves, nodes=300)
    assert found.move in moves


def test_the_models_generator_gives_the_published_outputs():
    """The usual test vector of splitmix64.c."""
    assert list(itertools.islice(splitmix64(1234567), 2)) == [6457827717110365317, 3203168211198807973]


def test_no_rounding_hangs_on_a_machines_last_bits():
    exact = [W / (1 + Decimal(10) ** (Decimal(-score) / 400)) for score in range(2001)]
    assert min(abs(value % 1 - Decimal("0.5")) for value in exact) > 1e-6
    assert results._ELO_CURVE[2000:].tolist() == list(map(round, exact))
    assert result_for(400) == round(W * 10 / 11)
    # The whole number nearest to each step of the logarithm is many last bits (4e-15 each) away from it.
    factor, step = (Decimal(1) / LOG_STEPS).exp(), Decimal(1)
    while (step := step * factor) < MAX_SIMULATIONS:
        assert abs(round(step) / step - 1) > 2e-14


@pytest.mark.parametrize("playout", ["evaluation", "random"])
@pytest.mark.parametrize("fen", [MATES[2], MATES[3], "7k/8/6K1/8/8/8/8/R7 w - - 99 80"])
def test_a_mate_in_one_ends_the_search(fen, playout):
    board = chess.Board(fen)
    found = mcts(playout=playout).search(board)
    board.push(found.move)
    assert board.is_checkmate()
    assert (found.score, found.depth) == (29999, 1) and found.simulations <= found.legal_moves


def test_it_takes_a_queen_and_sees_a_mate_in_two():
    assert mcts().search(played("e4 e5 Nf3 Qh4")).move.uci() == "f3h4"
    assert mcts(exploration=0.3).search(chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")).move.uci() == "a1a6"


@pytest.mark.parametrize(
    ("fen", "score"),
    [("k7/8/2K5/8/8/8/8/7R w - - 0 1", 29_997), ("k7/8/1K6/8/8/8/8/7R b - - 0 1", -29_998)],
)
def test_it_proves_mates_as_the_model_does(fen, score):
    assert agreed(chess.Board(fen), nodes=5000, exploration=1.4).score == score
    assert abs(agreed(chess.Board(fen), nodes=1000, sure_mates=False).score) <= 2000


def test_a_proven_loss_is_not_played():
    board = chess.Board("3r2k1/5ppp/8/8/1b6/8/5PPP/1R4K1 w - - 0 1")  # Rxb4 Rd1#
    assert mcts(exploration=1.4, tree_mb=16, sure_mates=False).search(board).move.uci() == "b1b4"
    assert mcts(exploration=1.4, tree_mb=16).search(board).move.uci() != "b1b4"
    assert agreed(board, nodes=3000).move.uci() != "b1b4"


def test_memory_matters_only_once_it_is_full():
    def search(nodes, megabytes):
        searcher = mcts(nodes=nodes, tree_mb=megabytes)
        found, tree = searcher.search(chess.Board(NAMED["kiwipete"])), searcher._compiled._state.tree
        assert found.nodes == nodes and 32 * tree.used <= searcher._compiled._vertices.nbytes == megabytes << 20
        return found.tree_full > 0, found[:11]

    assert search(3000, 1) == search(3000, 16)
    assert (search(100_000, 1)[0], search(100_000, 16)[0]) == (True, False)


def test_the_seed_alone_decides():
    def line(searcher):
        found = searcher.search(chess.Board())
        return found[:11], found.pv, found.simulations

    one, other = (mcts(nodes=20_000, playout="random", seed=seed) for seed in (1, 2))
    assert line(one) == line(one) != line(other)
    other.new_game(1)
    assert line(other) == line(one)


@pytest.mark.parametrize("playout", ["evaluation", "random"])
def test_every_way_to_stop_holds(playout):
    board, searcher = chess.Board(), mcts(nodes=ENDLESS, playout=playout)
    searcher.stop()
    found = searcher.search(board)
    assert (found.move.uci(), found.score, found.depth, found.nodes) == ("a2a3", None, 0, 0)
    searcher.stop_at(moment := perf_counter_ns() + 10**7)
    assert searcher.search(board).move in board.legal_moves and perf_counter_ns() >= moment
    assert mcts(time_ms=10, playout=playout).search(board).move in board.legal_moves
    searcher.stop_at(0, perf_counter_ns() + 10**12)
    assert searcher.search(chess.Board("k7/8/8/8/8/8/6r1/1r5K w - - 0 1")).simulations == 1
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        searcher.search(board)


def test_under_a_clock_it_takes_its_share():
    time = plan(["wtime", "3030", "winc", "40"], chess.Board(), {}, 30, print, mcts=True).time
    assert time.soft_ms == share_ms(Clock(3030, 40)) == 130


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"depth": 3}, "mcts does not search to a depth; use nodes"),
        ({"killer": "on"}, "killer is for alpha-beta"),
        ({"table": "memo"}, "table is for alpha-beta"),
        ({"deepening": True}, "deepening is for alpha-beta"),
        ({"preset": "modern"}, "preset is for alpha-beta"),
        ({"backend": "reference"}, "the reference backend has no mcts"),
        ({"exploration": -1}, "exploration: must be from 0 to 100"),
        ({"exploration": "0,5"}, "write numbers without commas"),
        ({"exploration": math.nan}, "expected a number"),
        ({"algorithm": "pvs", "playout": "random"}, "for MCTS only; use algorithm: mcts"),
    ],
)
def test_what_means_nothing_is_refused(options, cause):
    with pytest.raises(OptionError, match=cause):
        Options.parse({"algorithm": "mcts", **options})


def test_a_name_has_its_options_and_plain_data_keeps_them():
    options = Options.parse({"algorithm": "MCTS", "exploration": "1e-5", "playout": "random", "evaluation": "rais"})
    assert options.name == "mcts+c0.00001+playouts-n100000"
    assert Options.parse(options.as_dict()) == options and not options.exact


def test_uci_gives_the_same_search_and_says_what_it_ignores():
    wanted = mcts(nodes=5000, exploration=0.25, seed=7).search(chess.Board())
    options = {"Algorithm": "mcts", "Exploration": 0.25, "TreeMb": 1, "Seed": 7, "Nodes": 5000, "Killer": "recent"}
    setting = [f"setoption name {name} value {value}" for name, value in options.items()]
    answers = talk(*setting, "go", "go mate 3", "go searchmoves h2h4", algorithm="mcts", tree_mb=1)
    plain, mate, among = uci_results(answers)
    for found in (plain, mate):
        assert (found["bestmove"], found["cp"], found["nodes"]) == (wanted.move.uci(), str(wanted.score), "5000")
    assert among["bestmove"] == "h2h4"
    assert {line.split()[3] for line in answers if line.startswith("info string ignoring")} == {"Killer:", "depth"}


def test_the_fingerprints_are_pinned():
    """A change of rules must come as a new option, or runs that are under way could not resume."""
    released = {"algorithm": "mcts", "playout": "random", "exploration": 1.4, "repetition": "second"}
    assert signature.fingerprints(Options.parse(released)) == {
        "mcts with playout: random": "300000-a408017a",
        "mcts with a full tree": "300000-e40ef88f",
        "all of mcts+playouts": "300000-a408017a",
    }
    filled = mcts(nodes=signature._FILLING_BUDGET, exploration=0.1, evaluation=signature._PLAIN_EVALUATION)
    assert filled.search(chess.Board(NAMED["kiwipete"])).tree_full


def test_a_run_that_is_extended_equals_one_that_is_not(tmp_path):
    entrants = [{"algorithm": "mcts", "nodes": 2000, "tree_mb": 1, "sweep": {"exploration": [0.5, 1.4]}}]
    for folder, games, grown in (("whole", 4, False), ("parts", 2, False), ("parts", 4, True)):
        matches = {"pairing": "round_robin", "games": games, "max_plies": 6, "openings": "start"}
        config = {"entrants": entrants, "matches": matches}
        run = harness.run(config, tmp_path / folder, workers=1, quiet=True, report=False, extend=grown)
    assert contents(tmp_path / "whole") == contents(tmp_path / "parts")
    assert run.entrants["exploration"].tolist() == [0.5, 1.4]
    assert set(run.moves["nodes"]) == {2000} and run.moves["simulations"].gt(0).all()


def test_the_manuals_example_prints_what_it_says(capsys):
    example = re.search(
        r"```python\n(.*?)```", (ROOT / "docs" / "reference" / "mcts.md").read_text("utf-8"), re.DOTALL
    )[1]
    exec(example)
    assert capsys.readouterr().out == example.rpartition("# ")[2]
