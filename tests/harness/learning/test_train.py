"""`train`, from games to a file that the engine plays, and the mathematics of its steps."""

import chess
import numpy as np
import pytest
from scipy.special import expit

from benchmarks.training import numpy_gradient
from engine import Searcher
from engine.backends.features import pack
from engine.evaluations.network_arrays import decoded, inputs_of, quantised
from harness.cli import main
from harness.learning.sources.part import Recipe
from harness.learning.sources.runs import choose_games
from harness.learning.train import course, output
from harness.learning.train.kernels import BIASES, OUTPUT_BIAS, OUTPUTS, ROWS
from harness.learning.train.model import Model, outputs_of
from harness.learning.train.pictures import worth_tables


def train(*arguments):
    return main(["train", "--quiet", "--units", "20", "--epochs", "3", *map(str, arguments)])


@pytest.fixture
def undrawn(monkeypatch):
    """The drawings take most of the time."""
    for name in ("draw_losses", "draw_tables", "worth_tables"):
        monkeypatch.setattr(output, name, lambda *_: b"drawing")


@pytest.fixture(scope="module")
def boards(run):
    return list(map(chess.Board, run.moves["fen"][::97]))


def packed(boards):
    return pack([board.fen() for board in boards]).boards


def test_the_printed_loss_is_that_of_the_written_file_which_the_engine_plays(run, tmp_path, capsys):
    out = tmp_path / "new" / "mine.npz"
    assert train(run.folder, "--out", out, "--lambda", 1, "--epochs", 80) == 0
    printed, arrays = capsys.readouterr().out, decoded(out.read_bytes())
    assert sorted(own.name for own in out.parent.glob("mine*")) == ["mine.loss.png", "mine.npz", "mine.squares.png"]
    assert all(own.read_bytes().startswith(b"\x89PNG") for own in out.parent.glob("*.png"))

    games = choose_games([run], Recipe()).kept
    moves = run.moves.merge(games[games["held_out"]], on="game_id")
    moves = moves[pack(moves["fen"]).is_quiet & ~moves["san"].str.contains("[x=]")]
    points = expit((np.array([arrays.score(chess.Board(fen)) for fen in moves["fen"]]) + 0.5) / arrays.scale)
    loss = np.mean((np.where(moves["color"] == "white", points, 1 - points) - moves["white_score"]) ** 2)
    found = printed.split("\nheld out ")[1].split()[:3]
    assert list(map(float, found)) == pytest.approx([games["held_out"].sum(), len(moves), loss], abs=5e-5)
    assert "Warning: the network overfits" in printed  # These are very few games.
    queen_up = chess.Board("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    assert Searcher(depth=1, evaluation={"network": out}).search(queen_up).score > 100


@pytest.mark.usefixtures("undrawn")
def test_the_seed_alone_decides_the_file_and_a_stopped_training_resumes(run, tmp_path, capsys, monkeypatch):
    def trained(name, *flags):
        assert train(run.folder, "--out", tmp_path / name, *flags) == 0
        return (tmp_path / name).read_bytes()

    whole = trained("one.npz", "--workers", 1)
    assert whole == trained("three.npz", "--workers", 3) != trained("other.npz", "--seed", 2)

    step, steps = course.Course.step, []

    def stop_once(self, *arguments):
        steps.append(self.done)
        if len(steps) == 30:
            raise KeyboardInterrupt
        step(self, *arguments)

    monkeypatch.setattr(course, "SAVE_S", 0)
    monkeypatch.setattr(course.Course, "step", stop_once)
    assert train(run.folder, "--out", out := tmp_path / "mine.npz") == 130
    saved = (checkpoint := tmp_path / "mine.npz.checkpoint").read_bytes()
    (book := tmp_path / "one.epd").write_text("4k3/8/8/8/8/8/4P3/4K3 w - - [1.0]\n4k3/8/8/8/8/8/3P4/4K3 w - - [1.0]")
    for others, cause in [(["--units", 21], "other settings (--units 20 --epochs 3"), ([book], "other positions")]:
        assert train(run.folder, *others, "--out", out, "--overwrite") == 2
        assert cause in capsys.readouterr().err
    checkpoint.write_bytes(saved[:-100])
    assert train(run.folder, "--out", out) == 2
    assert "damaged" in capsys.readouterr().err
    checkpoint.write_bytes(saved)
    assert trained("mine.npz") == whole
    assert (steps[29:32], checkpoint.exists()) == ([29, 29, 30], False)


@pytest.mark.usefixtures("undrawn")
def test_fewer_positions_are_measured_on_the_same_held_out_games(run, tmp_path, capsys):
    def counts(name, *flags):
        assert train(run.folder, "--out", tmp_path / name, *flags) == 0
        printed = capsys.readouterr().out
        return [printed.split(f"\n{side} ")[1].split()[1] for side in ("training", "held out")]

    (_, held_out), some = counts("all.npz"), counts("some.npz", "--positions", 1000)
    assert some == ["1,000", held_out]


@pytest.mark.usefixtures("undrawn")
def test_no_file_of_the_users_is_lost(run, tmp_path, capsys):
    (mine := tmp_path / "mine.npz").write_bytes(b"from PyTorch")
    for out, cause in [(mine, "--overwrite"), (run.folder / "a.npz", "a run's folder"), (tmp_path / "a.pt", ".npz")]:
        assert train(run.folder, "--out", out) == 2
        assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [mine]
    assert train(run.folder, "--out", mine, "--overwrite", "--units", 1, "--epochs", 1) == 0
    assert (tmp_path / "mine.kept-1.npz").read_bytes() == b"from PyTorch"
    assert "no better than standard" in capsys.readouterr().out


def test_the_gradient_is_that_of_finite_differences_and_of_plain_numpy(boards):
    draw = np.random.default_rng(1)
    network = draw.normal(0.01, 0.15, (ROWS, 64)).astype(np.float32)
    targets, mirrored = draw.random(len(boards), np.float32), draw.random(len(boards)) < 0.5
    seen = [own.transform(chess.flip_horizontal) if flag else own for own, flag in zip(boards, mirrored, strict=True)]
    views = [[inputs_of(board, color) for color in (board.turn, not board.turn)] for board in seen]

    def loss(weights):
        hidden = np.array([[weights[view].sum(0) for view in both] for both in views]) + weights[BIASES]
        outputs = (hidden.clip(0, 1) ** 2 * weights[OUTPUTS:OUTPUT_BIAS]).sum((1, 2)) + weights[OUTPUT_BIAS, 0]
        return np.sum((expit(outputs) - targets) ** 2)

    outputs_of(network, packed(boards), mirrored, targets, gradient := np.zeros_like(network))
    assert gradient == pytest.approx(numpy_gradient(network, packed(seen), targets), abs=1e-4)
    for rows in (slice(BIASES), BIASES, OUTPUTS, OUTPUTS + 1, OUTPUT_BIAS):
        nudge = np.zeros(network.shape)
        nudge[rows] = draw.normal(0, 1e-8, nudge[rows].shape)
        assert np.sum(gradient * nudge) == pytest.approx((loss(network + nudge) - loss(network - nudge)) / 2, rel=1e-3)


def test_wild_steps_stay_within_the_files_limits_and_the_file_scores_as_the_model_does(boards):
    model, targets = Model(40, np.random.default_rng(1)), np.arange(len(boards)) % 2
    for number in range(1, 20):
        model.learn(number % 4, packed(boards), False, targets)
        model.step(number, rate=2, decay=0)
    arrays = model.arrays(100)
    assert (np.abs(arrays.hidden_weights).max(), np.abs(arrays.output_weights).max()) == (992, 128)
    scores = 100 * outputs_of(model.network, packed(boards))
    assert scores == pytest.approx([arrays.score(board) + 0.5 for board in boards], abs=0.52)


def test_the_drawn_worths_are_those_planted_in_a_network(boards):
    """With a small sum x of its own men in each view, (0.5 + x)² - (0.5 - x)² is 2x."""
    worths = np.zeros((12, 64))
    worths[:5] = np.array([2, 6, 6, 10, 18])[:, None]
    worths[1, chess.G6] += 2
    worths[5, chess.B1] = 1
    weights = np.stack([worths.ravel(), -worths.ravel()], 1).astype(int)
    planted = {"hidden_weights": weights, "hidden_biases": [127, 127], "output_weights": [[64, -64], [-64, 64]]}
    found = worth_tables(quantised(planted | {"output_bias": 0, "scale": 6400}), packed(boards)).opening
    assert found.pieces[:5] == pytest.approx([100, 300, 300, 500, 900], abs=2)
    assert found.squares[1][chess.G6 ^ 56] == pytest.approx(100, abs=3)
    assert found.squares[5][chess.B1 ^ 56] == pytest.approx(50, abs=3)
    assert np.count_nonzero(np.abs(found.squares) > 3) == 2


def test_a_square_is_not_credited_with_the_positions_in_which_it_is_free():
    """A queen is worth (1/3)² alone and (2/3)² - (1/3)² beside a pawn on e4, wherever she stands."""
    weights = np.zeros((12, 64), int)
    weights[4] = weights[0, chess.E4] = 85
    planted = {"hidden_weights": weights.reshape(-1, 1), "hidden_biases": [0], "output_weights": [[64], [0]]}
    boards = [chess.Board(f"4k3/8/8/8/{rank}/8/8/3QK3 w - - 0 1") for rank in ("8", "4P3")]
    found = worth_tables(quantised(planted | {"output_bias": 0, "scale": 900}), packed(boards)).ending
    assert (found.pieces[4], set(found.squares[4])) == (200, {0})
