"""A network in the search gives the scores of plain NumPy, and its file is read strictly."""

import io
import pickle
import zipfile

import chess
import numpy as np
import pytest
from hypothesis import given, settings

from engine import OptionError, Searcher
from engine.evaluations.score import static_score
from tests.boards import NAMED, boards
from tests.engine.test_chess960 import back_ranks
from tests.networks import random_arrays, write_network
from tests.plugins import BACKENDS, outcome, write_plugin


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    return write_network(tmp_path_factory.mktemp("network") / "mine.npz", units=70)


def static(board, path):
    return static_score(board, Searcher(backend="reference", evaluation={"network": path}).options.evaluation)


def test_real_weights_give_the_score_of_the_manuals_formula_but_for_rounding(tmp_path):
    arrays = random_arrays(32)
    np.savez(tmp_path / "real.npz", **arrays)
    scores = []
    for fen in NAMED.values():
        board, views = chess.Board(fen), []
        for seen in (board, board.mirror())[:: 1 if board.turn else -1]:
            planes = [seen.pieces(kind, color).tolist() for color in chess.COLORS for kind in chess.PIECE_TYPES]
            views.append(np.clip(np.ravel(planes) @ arrays["hidden_weights"] + arrays["hidden_biases"], 0, 1) ** 2)
        scores.append(arrays["scale"] * ((views * arrays["output_weights"]).sum() + arrays["output_bias"]))
        assert static(board, tmp_path / "real.npz") == pytest.approx(scores[-1], abs=12)
    assert np.std(scores) > 80


@settings(max_examples=20)
@given(boards())
def test_the_backends_agree_node_for_node_through_a_game(network, board):
    options = {"depth": 2, "null_move": 1, "root_sort": True, "evaluation": {"network": network, "mop_up": True}}
    searchers = [Searcher(backend=backend, **options) for backend in BACKENDS]
    for _ in range(2 * any(board.legal_moves)):
        compiled, plain = (searcher.search(board) for searcher in searchers)
        assert outcome(compiled) == outcome(plain)
        board.push(compiled.move)
        if not any(board.legal_moves):
            break


@pytest.mark.parametrize("units", [1, 64, 1024])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_weights_overflow_nothing(tmp_path, units, sign):
    arrays = {"hidden_weights": np.full((768, units), 992), "hidden_biases": np.full(units, 992), "scale": 1}
    np.savez(tmp_path / "full.npz", **arrays, output_weights=np.full((2, units), sign * 128), output_bias=0)
    assert (
        Searcher(depth=1, evaluation={"network": tmp_path / "full.npz"}).search(chess.Board()).score
        == -sign * 4 * units
    )


def test_one_searcher_scores_unrelated_positions_chess960_and_a_plugins_term(network, tmp_path):
    plugin = write_plugin(tmp_path, "def evaluate(node):\n    return node.static_score % 7")
    searchers = [Searcher(depth=1, backend=own, plugin=plugin, evaluation={"network": network}) for own in BACKENDS]
    for board in map(back_ranks, range(60)):
        assert len({str(outcome(searcher.search(board))) for searcher in searchers}) == 1, board.fen()


@pytest.mark.parametrize("algorithm", ["minimax", "pvs", "mtdf", "sss"])
def test_every_exact_algorithm_finds_the_references_score(network, algorithm):
    board, options = chess.Board(NAMED["promotions"]), {"depth": 3, "evaluation": {"network": network}}
    assert (
        Searcher(algorithm=algorithm, **options).search(board).score
        == Searcher(backend="reference", **options).search(board).score
    )


def test_mcts_plays_the_move_that_a_network_prefers(tmp_path):
    weights = np.zeros((768, 1))
    weights[64 + chess.H3] = 1  # An own knight on h3.
    arrays = {"hidden_weights": weights, "hidden_biases": [0.0], "output_weights": [[1.0], [-1.0]], "output_bias": 0.0}
    np.savez(tmp_path / "rim.npz", **arrays, scale=400)
    found = Searcher(algorithm="mcts", nodes=30, evaluation={"network": tmp_path / "rim.npz"}).search(chess.Board())
    assert found.move.uci() == "g1h3"


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the file was unpickled",)


def saved(**changes):
    arrays = {key: own for key, own in (random_arrays(8) | changes).items() if own is not None}
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def zipped(name, data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


BAD_FILES = {
    "expected a .npz file": pickle.dumps(Trap()),
    "other formats are not read": b"",
    "not a zip file": saved()[:-300],
    "Bad CRC": saved()[:500] + b"damage" + saved()[506:],
    "torch.save": zipped("model/data.pkl", pickle.dumps(Trap())),
    "more than a network's arrays": zipped("scale.npy", bytes(9_000_000)),
    "limit of 8 MB": b"PK" + bytes(8_000_000),
    "Object arrays cannot be loaded": saved(scale=np.array([Trap()])),
    "expected the arrays hidden_weights, .* but it has hidden_weights": saved(scale=None),
    r"shape \(768, 8\), but has \(8, 768\); transpose it": saved(hidden_weights=np.zeros((8, 768))),
    r"output_weights must have the shape \(2, 8\)": saved(output_weights=np.zeros(8)),
    "1 to 1,024 hidden units": saved(hidden_biases=np.zeros(2000)),
    "output_weights must stay within ±2, but holds -2.5": saved(output_weights=np.full((2, 8), -2.5)),
    "hidden_biases must stay within ±992, but holds 993": saved(hidden_biases=np.full(8, 993)),
    "scale must stay within ±10,000, but holds 10,001": saved(scale=10_001),
    "like 400, but is 0.0025": saved(scale=1 / 400),
    "like 400, but is -400": saved(scale=-400),
    "holds nan": saved(output_bias=np.nan),
    "must hold numbers": saved(scale="400"),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, cause):
    (tmp_path / "bad.npz").write_bytes(BAD_FILES[cause])
    with pytest.raises(OptionError, match=rf"bad\.npz: .*{cause}"):
        Searcher(evaluation={"network": tmp_path / "bad.npz"})


@pytest.mark.parametrize(
    ("evaluation", "cause"),
    [
        ("mine.npz", r"write \{network: mine.npz\}"),
        ({"file": "mine.npz"}, "write network in place of file"),
        ({"network": "absent.npz"}, "absent.npz: No such file"),
        ({"network": "mine.npz", "base": "tuned"}, "give base or network, not both"),
    ],
)
def test_a_network_under_the_wrong_key_is_pointed_to_the_right_one(evaluation, cause):
    with pytest.raises(OptionError, match=cause):
        Searcher(evaluation=evaluation)
