"""The modern techniques, on positions whose answers are known from elsewhere."""

import threading

import chess
import numba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Options, Searcher
from engine.backends.compiled import CompiledSearch, encode_move
from engine.constants import MATE
from engine.core.board.checks import gives_check
from engine.core.board.exchange import exchange as compiled_exchange
from engine.core.board.movegen import legal_form
from engine.core.board.position import OTHER_VIEW
from engine.core.entry import STATES
from engine.core.jit import entry_point
from engine.core.jit.intrinsics import signed
from engine.errors import OptionError
from engine.evaluations.exchange import exchange
from engine.options import LATER_COUNTERS
from engine.result import mate_in
from harness.books import read_epd_line, read_positions
from tests.boards import NAMED, boards, played

STORM = "1r4n1/PPPPPPPP/8/2k5/5K2/8/pppppppp/1R4N1 w - - 0 1"
"""Depth 1 with quiescence takes 51 million nodes."""


def search(fen, **options):
    board = chess.Board(fen) if isinstance(fen, str) else fen
    found = Searcher(**options).search(board)
    return board.san(found.move), found


def test_a_node_budget_holds_inside_depth_1():
    san, found = search(STORM, nodes=5000, quiescence=True)
    assert (found.nodes, found.depth, found.score) == (5000, 0, None)
    assert search(STORM, nodes=1, quiescence=True)[0] == san == "a8=Q"  # The first in base order.


def test_an_unfinished_depth_1_plays_the_best_move_so_far():
    """In base order the pawn's two moves come first, and then the knight's, of which the second takes the queen."""
    fen = "7k/8/8/8/8/1q6/7P/N6K w - - 0 1"
    assert [search(fen, nodes=nodes, evaluation="material")[0] for nodes in (3, 4)] == ["h3", "Nxb3"]


def test_the_clock_and_stop_hold_inside_depth_1():
    assert search(STORM, time_ms=5, quiescence=True)[1].depth == 0
    searcher = Searcher(depth=1, quiescence=True)
    threading.Timer(0.005, searcher.stop).start()
    assert searcher.search(chess.Board(STORM)).depth == 0


def test_tree_draws_see_the_fiftieth_move_coming():
    fen = "7k/8/5K2/8/8/8/P7/1R6 w - - 98 120"
    assert search(fen, depth=4)[0] == "Kg6"
    assert search(fen, depth=4, draws="tree")[0] in ("a3", "a4")


def test_mate_on_the_fiftieth_move_stands():
    assert search("7k/8/6K1/8/8/8/8/1R6 w - - 99 120", depth=2, draws="tree")[1].score == MATE - 1


@pytest.mark.parametrize(
    ("pieces", "drawn"),
    [("KB6", True), ("KN6", True), ("KNN5", True), ("KB4n1", True), ("KBN5", False), ("KBB5", False), ("KR6", False)],
)
def test_tree_draws_know_what_cannot_force_mate(pieces, drawn):
    fen = f"8/4k3/8/8/8/8/8/{pieces} w - - 0 1"
    assert (search(fen, depth=3, draws="tree")[1].score == 0) == drawn


def test_tree_draws_find_a_perpetual_check():
    fen = "6k1/6p1/8/8/8/1r6/q5PP/4Q2K w - - 0 1"  # Qe8+ Kh7 Qh5+ Kg8 Qe8+
    assert search(fen, depth=6, evaluation="material")[1].score < 0
    san, found = search(fen, depth=6, evaluation="material", draws="tree")
    assert (san, found.score) == ("Qe8+", 0)


def test_tree_draws_know_the_positions_of_the_game():
    """Black's only reply to the check repeats a position of the game, which a bare FEN cannot tell."""
    board = played("Kg8 Qe8+ Kh7", "8/6pk/8/8/8/1r6/q5PP/4Q2K b - - 0 1")
    assert search(board, depth=3, evaluation="material", draws="tree", repetition="second")[1].score == 0
    assert search(board, depth=3, evaluation="material", draws="tree")[1].score < 0
    assert search(board.fen(), depth=3, evaluation="material", draws="tree")[1].score < 0


def test_full_quiescence_sees_stalemate_and_does_not_stand_pat_in_check():
    fen = "7k/5K2/6r1/8/8/8/8/1Q6 w - - 0 1"
    assert search(fen, depth=1, quiescence=True)[0] == "Qxg6"
    assert search(fen, depth=1, quiescence="full")[0] in ("Kxg6", "Qh1+")
    fork = "q3k3/8/8/3N4/8/8/7P/6K1 w - - 0 1"
    assert search(fork, depth=1, quiescence=True, evaluation="material")[1].score == -500
    san, found = search(fork, depth=1, quiescence="full", evaluation="material")
    assert (san, found.score) == ("Nc7+", 400)


def test_a_check_costs_no_depth():
    fen = "r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1"  # Qg8+ Rxg8 Nf7#
    assert mate_in(search(fen, depth=2)[1].score) is None
    san, found = search(fen, depth=2, check_extension=True)
    assert (san, mate_in(found.score)) == ("Qg8+", 2)


def test_a_shuffle_follows_its_seed_and_the_position_alone():
    def nodes(board, seed):
        return search(board, depth=3, base_order="shuffled", order_seed=seed)[1].nodes

    board = played("e4 e5 Nf3")
    assert nodes(board, 1) == nodes(board.fen(), 1) == nodes(chess.Board(board.fen()).mirror(), 1)
    assert len({nodes(board, seed) for seed in range(5)}) == 5


@pytest.mark.parametrize(
    ("option", "counters"),
    [
        ({"killer": "quiet"}, {"killer_tries", "killer_cutoffs"}),
        ({"countermove": True}, {"countermove_tries", "countermove_cutoffs"}),
        ({"captures": "see"}, {"losing_captures"}),
        ({"aspiration": 5}, {"aspiration_misses"}),
        ({"null_move": True}, {"null_tries", "null_cutoffs"}),
        ({"lmr": True}, {"reductions", "researches"}),
        ({"futility": True}, {"futility_prunes"}),
        ({"reverse_futility": True}, {"reverse_futility_prunes"}),
        ({"late_move_pruning": True}, {"late_move_prunes"}),
        ({"see_pruning": True}, {"see_prunes"}),
        ({"check_extension": True}, {"extensions"}),
        ({"iir": True}, {"internal_reductions"}),
        ({"singular": True, "singular_depth": 3, "deepening": True}, {"singular_trials", "multi_cuts", "extensions"}),
        ({"probcut": True, "probcut_depth": 4}, {"probcut_trials", "probcut_cutoffs"}),
    ],
)
def test_a_technique_moves_its_own_counters_and_no_others(option, counters):
    found = search(NAMED["italian"], **{"depth": 5, "captures": True} | option)[1]
    assert {name for name in LATER_COUNTERS if getattr(found, name)} == counters


@settings(max_examples=60)
@given(boards(), st.integers(1, 6), st.sampled_from(["pvs", "alphabeta", "mtdf"]))
def test_the_modern_search_gives_a_legal_line_and_a_mirror_the_same_counts(board, depth, algorithm):
    board, searcher = chess.Board(board.fen()), Searcher(preset="modern", depth=depth, algorithm=algorithm)
    found = searcher.search(board)
    searcher.new_game()
    assert found[1:11] == searcher.search(board.mirror())[1:11]
    for move in found.pv:
        assert board.is_legal(move)
        board.push(move)


def test_a_constant_of_the_preset_shows_in_the_name_only_if_it_is_changed_and_in_use():
    changes = [{}, {"futility_margin": 90}, {"futility": "off"}]
    entrants = [Options.parse({"preset": "neural", **own}) for own in changes]
    assert [own.family for own in entrants] == ["neural", "neural+futility_margin90", "neural+no-futility"]
    assert [Options.parse(own.given()) for own in entrants] == entrants


def test_an_option_overrides_the_preset_and_shows_in_the_name():
    def family(**options):
        return Options.parse({"preset": "modern", **options}).family

    assert [family(lmr=switch) for switch in ("on", "off")] == ["modern", "modern+no-lmr"]
    assert family(null_move=2, evaluation="material") == "modern+material+null2"
    assert (family(table="off"), family(table="on")) == ("modern+no-table", "modern+tt")
    with pytest.raises(OptionError, match="preset means nothing for random"):
        family(algorithm="random")
    assert Options.parse({"preset": "modern", "depth": 5, "deepening": "off"}).deepening is False


@pytest.fixture(scope="module")
def compiled_verdicts():
    """For a move: its exchange and whether it gives check, by the compiled functions."""

    @entry_point(STATES, numba.int64)
    def verdicts(states, identity):
        node = states[0].stack[0]
        move = legal_form(node, identity)
        return compiled_exchange(node.position, move, signed(-MATE), signed(MATE)), gives_check(node.position, move)

    holder = CompiledSearch(Options())

    def ask(board, move):
        holder.legal_moves(board)  # which sets the position up
        return verdicts(holder._states, encode_move(move) ^ (0 if board.turn else OTHER_VIEW))

    return ask


@settings(max_examples=150)
@given(boards([*NAMED.values(), "5k2/8/8/8/8/8/8/4K2R w K - 0 1", "8/8/8/RPp4k/8/8/8/4K3 w - c6 0 1"], plies=12))
def test_compiled_exchanges_and_checks_equal_those_of_python_chess(compiled_verdicts, board):
    for move in board.legal_moves:
        assert compiled_verdicts(board, move) == (exchange(board, move), board.gives_check(move))


def test_exchanges_have_their_published_values(public_data, compiled_verdicts):
    """A move like Nxd1, which two knights can play, stands for both."""
    wrong, lines = {}, (public_data / "published" / "see.epd").read_text("utf-8").splitlines()
    for line in lines:
        fen, san, value = (part.strip() for part in line.split(";")[:3])
        board = chess.Board(fen)
        for move in read_epd_line(f"{fen} bm {san};", 1)[0].best:
            if (found := compiled_verdicts(board, chess.Move.from_uci(move))[0]) != int(value):
                wrong[f"{san} {value}"] = found
    # In the first, two rooks can take back, and which goes first decides. In the second, the file lets a bishop take
    # back where a pawn would take and promote.
    assert (len(lines), wrong) == (74, {"Bxc2 -100": 100, "Nxd1 0": -800})


def test_the_null_move_sees_all_but_two_of_the_zugzwangs_that_a_plain_search_does(public_data):
    """It needs more depth, and for those two more than these nodes reach."""
    options = {"algorithm": "pvs", "table": "deep", "captures": "see", "killer": "quiet", "quiets": "on"}
    options |= {"quiescence": "full", "draws": "tree", "check_extension": True, "deepening": True}
    seen, missed = 0, []
    for position in read_positions(public_data / "published" / "zugzwang.epd").positions:

        def solves(**more):
            return position.solved_by(search(position.fen, **options | more)[1].move.uci())  # noqa: B023

        if solves(nodes=30_000) and solves(nodes=100_000):
            seen += 1
            if not any(solves(null_move=True, nodes=10**power) for power in (5, 6, 7)):
                missed.append(position.name)
    assert seen >= 10 and missed == ["ZPTS.10", "ZPTS.24"]


def test_mates_in_3_are_found_and_no_pruning_invents_a_quicker_one(public_data):
    positions = read_positions(public_data / "published" / "mate_in_3.epd").positions
    exact = Searcher(depth=5, algorithm="pvs", table="on", captures="see", killer="quiet", aspiration="on")
    modern, found = Searcher(preset="modern", nodes=300_000), 0
    for position in positions[::8]:
        board = chess.Board(position.fen)
        modern.new_game()
        truth, claim = (mate_in(searcher.search(board).score) for searcher in (exact, modern))
        assert truth in (1, 2, 3), position.fen
        assert claim is None or claim >= truth, position.fen
        found += claim is not None
    assert found >= 0.95 * len(positions[::8])
