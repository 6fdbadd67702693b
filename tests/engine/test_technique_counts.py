"""The counts of the modern techniques are those that the manual's rules give."""

import chess
import pytest

from engine import Searcher
from engine.evaluations.presets import PRESETS
from engine.options import OPTIONS
from engine.options.kinds import Constant
from tests.engine.techniques_model import Model

OPENING = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"
ROOKS = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1"
NEARLY_FIFTY = "8/1P3k2/5n2/8/2N5/8/1p3K1p/6N1 b - - 95 1"
BACK_RANK = "6k1/5ppp/2r2n2/8/8/2N2B2/5PPP/3R2K1 b - - 0 1"
PROMOTIONS = "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1"
PIECES = "3r2k1/p4ppp/2r2n2/3p4/1P6/2N2B2/5PPP/2RR2K1 w - - 0 1"
BLOCKED = "8/8/4k3/2p1p1p1/2P1P1P1/4K3/8/8 w - - 0 1"
MODERN = {"algorithm": "pvs", "captures": "see", "quiets": "continuation", "table": "deep", "draws": "tree"}
MODERN |= {"quiescence": "full", "aspiration": "on", "null_move": "on", "lmr": "on", "check_extension": "on"}
MODERN |= {"futility": "on", "reverse_futility": "on", "late_move_pruning": "on", "see_pruning": "on"}
LATER = dict.fromkeys(["singular", "probcut", "correction_history", "capture_history", "sure_mates", "endings"], "on")


def counts(fen, **options):
    found = Searcher(**options).search(chess.Board(fen))
    return found.move, found.score, found.nodes


@pytest.mark.parametrize(
    ("fen", "depth", "options"),
    [
        (OPENING, 3, {"futility": "on", "quiescence": "on"}),
        (OPENING, 3, {"see_pruning": "on", "quiescence": "on"}),
        (BACK_RANK, 4, {"reverse_futility": "on", "aspiration": "on"}),
        (BACK_RANK, 4, {"quiets": "butterfly"}),
        (PROMOTIONS, 3, {"quiets": "butterfly", "captures": None}),
        (ROOKS, 5, {"late_move_pruning": "on", "iir": "on", "table": "deep"}),
        (NEARLY_FIFTY, 4, {"draws": "tree", "check_extension": "on"}),
        (BACK_RANK, 7, MODERN | {"killer": "quiet", "countermove": "on", "iir": "on"}),
        (OPENING, 3, {"capture_history": "on", "quiescence": "on"}),
        (ROOKS, 4, {"correction_history": "on"}),
        (BACK_RANK, 4, {"probcut": "on", "probcut_depth": 4, "check_extension": "on"}),
        (ROOKS, 8, MODERN | LATER | {"prune_principal": "on", "prune_checks": "on"}),
        ("8/8/8/8/8/2K5/7R/1k6 b - - 0 1", 8, MODERN | LATER),
    ],
)
def test_techniques_follow_the_manual_node_for_node(fen, depth, options):
    options = {"captures": "see"} | options
    expected = Model(chess.Board(fen), PRESETS["standard"], **options).search(depth)
    assert counts(fen, depth=depth, **options) == expected


@pytest.mark.parametrize(("fen", "depth"), [(OPENING, 6), (ROOKS, 7), (NEARLY_FIFTY, 5), (BLOCKED, 12)])
def test_the_preset_is_these_techniques_with_the_tuned_evaluation(fen, depth):
    preset = MODERN | {"algorithm": "alphabeta", "quiescence": "on", "check_extension": None}
    preset |= {"sure_mates": "on", "endings": "on"}
    expected = Model(chess.Board(fen), PRESETS["tuned"], **preset).search(depth)
    assert counts(fen, preset="modern", depth=depth) == expected


OTHER_CONSTANTS = {
    "history_bonus": 450, "history_bonus_max": 1000, "null_move_depth": 3, "null_move_base": 1, "null_move_divisor": 3,
    "null_move_verify_pieces": 1, "null_move_verify_depth": 4, "lmr_depth": 4, "lmr_move": 5, "lmr_base": 3000,
    "lmr_divisor": 31_000, "lmr_history": 700, "futility_depth": 1, "futility_base": 5, "futility_margin": 30,
    "delta_margin": 20, "reverse_futility_depth": 2, "reverse_futility_margin": 41, "late_move_depth": 1,
    "late_move_base": 6, "see_depth": 2, "see_quiet_margin": 160, "see_capture_margin": 10, "iir_depth": 2,
    "singular_depth": 4, "singular_margin": 13, "singular_double": 3, "correction_weight": 90, "probcut_depth": 4,
    "probcut_margin": 30,
}  # fmt: skip


def test_every_constant_changes_the_tree_as_the_manual_says():
    assert OTHER_CONSTANTS.keys() == {key for key, option in OPTIONS.items() if isinstance(option, Constant)}
    options = MODERN | LATER | {"iir": "on"} | OTHER_CONSTANTS
    found = counts(PIECES, depth=7, **options)
    assert found == Model(chess.Board(PIECES), PRESETS["standard"], **options).search(7)
    assert [key for key in OTHER_CONSTANTS if counts(PIECES, depth=7, **options | {key: None}) == found] == []


def test_the_preset_follows_the_manual_in_chess960():
    board = chess.Board("1r2k1r1/1p3ppp/2n5/8/8/2N5/1PP2P1P/1R3KR1 w GBgb - 0 1", chess960=True)
    found = Searcher(depth=5, **MODERN).search(board)
    assert (found.move, found.score, found.nodes) == Model(board, PRESETS["standard"], **MODERN).search(5)


def test_a_search_that_is_stopped_in_a_trial_counts_no_extension_for_it():
    board, options = chess.Board(), {"preset": "modern", "singular": True, "singular_depth": 3, "table_mb": 1}
    counts = [Searcher(nodes=nodes, **options).search(board).extensions for nodes in range(500, 3000, 20)]
    assert counts == sorted(counts) and counts[-1]
