"""`tune`, from a run's games to a file, and the mathematics of its fit."""

import dataclasses
import shutil
from types import SimpleNamespace

import chess
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy.sparse import csr_array
from scipy.special import expit

import harness
from engine.backends.features import pack
from engine.evaluations.presets import PRESETS
from engine.evaluations.score import static_score
from engine.evaluations.spec import parse_evaluation
from harness.cli import main
from harness.learning.fit import fit
from harness.learning.penalty import penalty_matrix
from harness.learning.samples import Batch, Samples, weights_of
from harness.learning.sources.part import Recipe
from harness.learning.sources.runs import choose_games
from harness.learning.targets import fit_steepness, targets_of
from tests.boards import NAMED
from tests.runs import ROOT

STANDARD = PRESETS["standard"]


def tune(*arguments):
    return main(["tune", "--quiet", *map(str, arguments)])


def test_the_printed_errors_are_those_of_the_written_file_and_a_second_fit_is_the_same(run, tmp_path, capsys):
    out = tmp_path / "new" / "fit.yaml"
    assert tune(run.folder, "--out", out) == 0
    printed, text = capsys.readouterr().out, out.read_text("utf-8")
    assert out.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    assert np.shape(yaml.safe_load(text)["ending"]["squares"]["king"]) == (8, 8)

    games = choose_games([run], Recipe()).kept
    moves = run.moves.merge(games[games["held_out"]], on="game_id")
    moves = moves[pack(moves["fen"]).is_quiet & ~moves["san"].str.contains("[x=]")]
    boards, ten_to_one = list(map(chess.Board, moves["fen"])), int(printed.split("A lead of ")[1].split()[0])
    errors = []
    for evaluation in (STANDARD, parse_evaluation({"file": out})):
        scores = np.array([static_score(board, evaluation) * (1 if board.turn else -1) for board in boards])
        errors.append(np.mean((1 / (1 + 10 ** (-scores / ten_to_one)) - moves["white_score"]) ** 2))
    training, held_out = (printed.split(f"\n{row} ")[1].split()[:4] for row in ("training", "held out"))
    assert list(map(float, held_out)) == pytest.approx([games["held_out"].sum(), len(boards), *errors], abs=3e-4)
    assert float(training[3]) < float(training[2])

    assert tune(run.folder, "--out", out) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert tune(run.folder, "--out", out, "--overwrite") == 0
    assert out.read_text("utf-8") == text
    assert not list(out.parent.glob("*.kept-*"))
    assert run.folder.parent.name not in text

    out.write_text(edited := text + "# My note.\n", "utf-8")
    out.with_suffix(".png").write_bytes(b"my drawing")
    assert tune(run.folder, "--out", out, "--overwrite") == 0
    kept = out.with_stem(f"{out.stem}.kept-1")
    assert (kept.read_text("utf-8"), kept.with_suffix(".png").read_bytes()) == (edited, b"my drawing")
    assert (out.read_text("utf-8"), capsys.readouterr().err.count("Kept")) == (text, 2)


def test_no_input_is_overwritten(run, tmp_path, capsys):
    (config := tmp_path / "mine.yaml").write_text("entrants: [{depth: 1}]")
    for out, cause in [
        (config, "tune did not write it"),
        (run.folder / "report" / "fit.yaml", "never written into a run's folder"),
        (tmp_path, "must name a YAML file"),
        (config / "fit.yaml", "a file, not a folder"),
    ]:
        assert tune(run.folder, "--out", out, "--overwrite") == 2
        assert cause in capsys.readouterr().err
    assert (list(tmp_path.iterdir()), config.read_text()) == ([config], "entrants: [{depth: 1}]")


def test_runs_that_cannot_teach_are_refused(run, tmp_path, capsys):
    config = {"entrants": [{"depth": 1}], "positions": {"fens": [NAMED["start"]]}}
    gameless = harness.run(config, tmp_path / "gameless", workers=1, quiet=True, report=False)
    example = shutil.copytree(ROOT / "results" / "example", tmp_path / "example")
    for folders, cause in [
        ([run.folder, gameless.folder], "gameless: this run has no games"),
        ([example], "at least 100 different games"),
        ([run.folder, run.folder], "given twice"),
        ([tmp_path / "nowhere"], "nowhere"),
    ]:
        assert tune(*folders, "--out", tmp_path / "fit.yaml") == 2
        assert cause in capsys.readouterr().err
    assert not (tmp_path / "fit.yaml").exists()


def invented(count, openings, **columns):
    """A stand-in for a run. Games 2n and 2n + 1 are a pair."""
    ids = np.arange(count)
    games = {"game_id": ids, "pair_id": ids // 2, "white_score": ids % 3 / 2, "termination": "checkmate"}
    games |= {"opening_fen": [f"{at // 2 % openings} w - - 0 1" for at in ids], "moves_hash": [f"h{at}" for at in ids]}
    return SimpleNamespace(games=pd.DataFrame(games | columns))


@pytest.mark.parametrize("openings", [1, 200])
def test_pairs_and_repeats_stay_on_one_side_and_forfeits_on_neither(openings):
    first = invented(400, openings, termination=["crash", "time_forfeit", *["checkmate"] * 398])
    second = invented(400, openings, moves_hash=[f"h{at}" if at % 2 else f"new{at}" for at in range(400)])
    games = choose_games([first, second], Recipe())
    assert (games.forfeited, games.repeated, len(games.kept)) == (2, 199, 599)
    sides = games.kept.groupby(games.kept["game_id"] // 2)["held_out"]
    assert (sides.nunique().max(), sides.first().sum()) == (1, 20)
    assert not games.kept.equals(choose_games([first, second], Recipe(seed=2)).kept)


@pytest.mark.parametrize(
    ("fen", "quiet"),
    [
        (NAMED["start"], True),
        ("4k3/8/8/3p4/8/8/8/3RK3 w", False),  # A free pawn.
        ("4k3/8/4p3/3p4/4P3/8/8/3RK3 b", False),  # Black takes one, and White takes none back.
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w", True),  # A guarded one.
        ("4k3/P7/8/8/8/8/8/4K3 w", False),
        ("4k3/8/8/8/8/8/8/r3K3 w", False),
    ],
)
def test_which_positions_are_quiet(fen, quiet):
    assert pack([fen]).is_quiet.tolist() == [quiet]


def test_the_fit_finds_planted_weights_and_leaves_unseen_ones_alone():
    planted = {"base": "standard", "bishop_pair": 40, "ending": {"bishop_pair": 70, "pieces": {"rook": 600}}}
    weights, draw, size = weights_of(parse_evaluation(planted)), np.random.default_rng(1), 2000
    counts = (draw.integers(-1, 2, (size, weights.shape[1])) * (weights != weights_of(STANDARD)).any(0)).astype(
        np.int16
    )
    share, divisors = draw.random(size), draw.choice([1, 2], (2, size))
    scores = share * (counts @ weights[0]) + (1 - share) * (counts @ weights[1]) + 10
    points = expit(0.005 * scores / np.where(scores > 0, *divisors))
    samples = Samples([Batch(csr_array(counts), share, np.full(size, 10), *divisors, points, points)])
    start = dataclasses.replace(STANDARD, drawish=True)
    assert (weights_of(fit(samples, start, 0.005, penalty_matrix(10**7, 1), quiet=True)) == weights).all()
    assert fit_steepness(scores, expit(0.005 * scores)) == pytest.approx(0.005, rel=1e-4)


def test_a_target_mixes_later_scores_with_the_result():
    moves = {
        "game": np.array([0, 0, 0, 0, 1, 1]),
        "black": np.array([False, True] * 3),
        "score": np.array([0, 29_990, np.nan, 0, 0, 29_990]),  # For White, half a point or none.
        "result": np.array([1.0, 0, 1, 0, 0, 1]),
        "held_out": np.arange(6) == 1,
    }
    assert targets_of(moves, 1, True).tolist() == [1, 0, 1, 0, 0, 1]
    assert targets_of(moves, 0.5, True).tolist() == pytest.approx([0.4375, 0.625, 0.75, 0.25, 0.25, 1])


@pytest.mark.parametrize("unit", [0.01, 1, 30])
def test_scores_in_any_unit_give_their_points_and_a_filler_gives_none(unit):
    scores = np.arange(-500.0, 500)
    moves = {"score": scores * unit, "result": expit(scores / 200), "black": scores < 0, "held_out": scores == 7}
    assert targets_of(moves, 0, False) == pytest.approx(moves["result"], abs=1e-4)
    assert (targets_of(moves | {"score": scores * 0}, 0, False) == moves["result"]).all()
