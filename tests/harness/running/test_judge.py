"""The judge of the test positions. Expected losses come from the mock's formula, or from Stockfish driven directly."""

import contextlib
import json
import shutil
import sys

import chess
import chess.engine
import pytest
import yaml

import harness
from harness import InputError
from harness.cli import main
from harness.config import shipped_folder
from tests import mock_judge
from tests.inline import Inline
from tests.release.test_runs import STUDY
from tests.runs import contents, rows, write_config

FENS = [line.partition(" id ")[0] for line in (shipped_folder() / "middlegames.epd").read_text().split("\n")[2:8]]
PLAYS = """
import chess

class Plays:
    def __init__(self, move):
        self.move = move

    def play(self, board, limit):
        return chess.Move.from_uci(self.move)
"""


@contextlib.contextmanager
def inline_judging():
    """As the fixture `inline`, but it ends the engines, and a module's fixture can use it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Inline, "close", lambda self: self.roster.close())
        patch.setattr("harness.running.setup.LocalPool", Inline)
        yield


def judge_in(folder, **more):
    return {"uci": [sys.executable, mock_judge.__file__, str(folder)], "depth": 7, **more}


def config_in(folder, depths=(1, 2), fens=FENS, **more):
    return {"entrants": [{"depth": list(depths)}], "positions": {"fens": fens, "judge": judge_in(folder, **more)}}


def run(config, folder, **flags):
    with inline_judging():
        return harness.run(config, folder / "out", quiet=True, report=False, **flags)


def after(fen, move):
    board = chess.Board(fen)
    board.push_uci(move)
    return board


def expected_loss(fen, move):
    best, own = (-mock_judge.value(after(fen, each)) for each in (mock_judge.choice(chess.Board(fen)), move))
    return max(0, sorted([-1000, best, 1000])[1] - sorted([-1000, own, 1000])[1])


def assert_all_judged(found):
    expected = {
        (row.position_id, row.entrant): expected_loss(row.fen, row.move) for row in found.positions.itertuples()
    }
    assert found.positions["loss_cp"].tolist() == list(expected.values())
    written = {(row["position_id"], row["entrant"]): int(row["loss_cp"]) for row in rows(found, "positions.csv")}
    assert written == expected


def searched(folder):
    """The positions since the last look, but for those of the trial before a run."""
    log = folder / "searches"
    lines = [line.split(";") for line in log.read_text().splitlines()] if log.exists() else []
    log.unlink(missing_ok=True)
    known = {*FENS, *(after(fen, move.uci()).fen() for fen in FENS for move in chess.Board(fen).legal_moves)}
    assert {limit for fen, limit in lines if fen in known} <= {"depth 7"}
    return sorted(fen for fen, _ in lines if fen in known)


def searches_needed(found):
    moves = {(row.fen, row.move) for row in found.positions.itertuples()}
    moves |= {(fen, mock_judge.choice(chess.Board(fen))) for fen, _ in moves}
    return sorted([*{fen for fen, _ in moves}, *(after(*pair).fen() for pair in moves)])


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A judged run, and the folder of its mock."""
    folder = tmp_path_factory.mktemp("judged")
    run(config_in(folder), folder)
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    searched(finished)
    return shutil.copytree(finished / "out", tmp_path / "out")


def test_each_move_is_judged_once_through_a_larger_sample_and_more_entrants(tmp_path):
    config = config_in(tmp_path, fens=[*FENS, FENS[0]])
    small = run(config | {"positions": config["positions"] | {"sample": 4}}, tmp_path)
    before = {name: (small.folder / name).read_bytes() for name in ("positions.csv", "judgements.csv")}
    grown = run(config_in(tmp_path, (1, 2, 3), [*FENS, FENS[0]]), tmp_path, extend=True)
    assert_all_judged(grown)
    assert len(grown.positions) == 21
    assert {0} < set(grown.positions["loss_cp"])
    assert searched(tmp_path) == searches_needed(grown)
    assert all((grown.folder / name).read_bytes().startswith(old) for name, old in before.items())
    assert any(name.endswith("mock_judge.py") for name in grown.manifest["files"]["the judge"])


def test_mates_and_moves_that_end_the_game(tmp_path):
    fen = "k7/8/1K6/8/8/8/8/2Q5 w - - 98 80"
    best = mock_judge.choice(chess.Board(fen))
    moves = {"mate": "c1c8", "stalemate": "c1c7", "slower": "c1c2", "mated": "c1c3", "worse": "c1c4", "huge": "c1c5"}
    script = {best: "mate -2", "c1c2": "mate -9", "c1c3": "mate 3", "c1c4": "cp -640", "c1c5": "cp -4000"}
    (tmp_path / "script").write_text(json.dumps({after(fen, move).fen(): score for move, score in script.items()}))
    (tmp_path / "plays.py").write_text(PLAYS)
    python = f"{tmp_path / 'plays.py'}:Plays"
    entrants = [{"name": name, "python": python, "options": {"move": move}} for name, move in moves.items()]
    fifty = fen.replace("98", "99")
    found = run({"entrants": entrants, "positions": {"fens": [fen, fifty], "judge": judge_in(tmp_path)}}, tmp_path)
    losses = found.positions.query("fen == @fen").set_index("entrant")["loss_cp"].to_dict()
    assert losses == {"mate": 0, "slower": 0, "huge": 0, "worse": 360, "stalemate": 1000, "mated": 2000}
    scores = found.judgements.set_index(["fen", "move"])["score"]
    plies_to_mate = {move: 30_000 - abs(scores[fen, move]) for move in ("c1c8", best, "c1c2", "c1c3")}
    assert plies_to_mate == {"c1c8": 1, best: 5, "c1c2": 19, "c1c3": 6}
    assert scores[fifty].to_dict() == dict.fromkeys([best, *moves.values()], 0) | {"c1c8": 29_999}


def test_stockfish_gives_the_losses_that_it_gives_when_driven_directly(tmp_path, stockfish):
    judge = {"uci": stockfish, "depth": 6, "options": {"Hash": 1}}
    found = run({"entrants": [{"depth": [1, 2]}], "positions": {"fens": FENS[:4], "judge": judge}}, tmp_path)
    with chess.engine.SimpleEngine.popen_uci(stockfish) as engine:
        engine.configure({"Hash": 1})

        def search(board):
            return engine.play(board, chess.engine.Limit(depth=6), game=object(), info=chess.engine.INFO_SCORE)

        def score(fen, move):
            mover = search(after(fen, move)).info["score"].pov(chess.Board(fen).turn)
            return sorted([-1000, mover.score(mate_score=100_000), 1000])[1]

        best = {fen: score(fen, search(chess.Board(fen)).move.uci()) for fen in FENS[:4]}
        expected = [max(0, best[row.fen] - score(row.fen, row.move)) for row in found.positions.itertuples()]
    assert found.positions["loss_cp"].tolist() == expected
    assert max(expected) > 200


def test_a_failure_costs_no_row_and_is_tried_again(tmp_path, capsys):
    config = config_in(tmp_path, timeout_s=30)
    plain = run(config | {"positions": {"fens": FENS}}, tmp_path / "plain")
    unlucky = plain.positions.query("fen == @FENS[1]")["move"].max()
    (tmp_path / "fatal").write_text(f"{FENS[0]}\n{after(FENS[1], unlucky).fen()}")
    partial = run(config, tmp_path).positions
    assert "the judge failed on 2 of 6 positions" in capsys.readouterr().err
    assert partial["move"].tolist() == plain.positions["move"].tolist()
    failed = (partial["fen"] == FENS[0]) | ((partial["fen"] == FENS[1]) & (partial["move"] == unlucky))
    assert partial["loss_cp"].isna().tolist() == failed.tolist()

    (tmp_path / "fatal").unlink()
    whole = run(config_in(tmp_path, timeout_s=90), tmp_path)
    assert_all_judged(whole)
    assert searched(tmp_path) == searches_needed(whole)


def test_a_missing_score_is_a_failure_and_no_zero(tmp_path, capsys):
    (tmp_path / "script").write_text(json.dumps({after(FENS[0], mock_judge.choice(chess.Board(FENS[0]))).fen(): ""}))
    assert run(config_in(tmp_path, fens=FENS[:1]), tmp_path).positions["loss_cp"].isna().all()
    assert "gave no score" in capsys.readouterr().err


@pytest.mark.parametrize("kept", [0.02, 0.5, 0.999])
def test_a_kill_while_judging_resumes_to_the_same_files(finished, copy, kept):
    whole = {name: (copy / name).read_bytes() for name in ("positions.csv", "judgements.csv")}
    header, *lines = (line.split(b",") for line in whole["positions.csv"].splitlines(keepends=True))
    for line in lines:
        line[header.index(b"loss_cp\n")] = b"\n"
    (copy / "positions.csv").write_bytes(b"".join(map(b",".join, [header, *lines])))
    cut = whole["judgements.csv"][: int(kept * len(whole["judgements.csv"]))]
    (copy / "judgements.csv").write_bytes(cut)
    opened = harness.load(copy)
    known = {tuple(line.split(",")[:2]) for line in cut.decode().split("\n")[1:-1]}

    run(config_in(finished), copy.parent)
    assert {name: (copy / name).read_bytes() for name in whole} == whole
    assert not {after(*pair).fen() for pair in known} & set(searched(finished))
    assert_all_judged(opened)  # It was opened before the losses moved every row.


def test_load_gives_the_losses_that_are_not_yet_in_the_file(copy):
    table = rows(copy, "positions.csv")
    lines = [",".join(table[0]), *(",".join((row | {"loss_cp": ""}).values()) for row in table), ""]
    (copy / "positions.csv").write_text("\n".join(lines), encoding="utf-8", newline="\n")
    loaded = harness.load(copy).positions
    assert loaded["loss_cp"].tolist() == [expected_loss(row.fen, row.move) for row in loaded.itertuples()]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [*lines, lines[1]], "repeats an earlier fen and move"),
        (lambda lines: [*lines[:2], lines[2].rsplit(",", 1)[0] + ",12345", *lines[3:]], "judgement of .* was edited"),
        (lambda lines: [*lines[:2], lines[2].rsplit(",", 1)[0] + ",", *lines[3:]], "best_score is empty"),
        (lambda lines: [line.replace(",", ";") for line in lines], "another program has saved"),
    ],
)
def test_damaged_judgements_are_refused_and_then_repaired(finished, copy, damage, cause):
    path = copy / "judgements.csv"
    whole = path.read_text().splitlines()
    path.write_text(damaged := "\n".join([*damage(whole), ""]), newline="\n")
    with pytest.raises(InputError, match=cause):
        run(config_in(finished), copy.parent)
    assert_all_judged(run(config_in(finished), copy.parent, repair=True))
    assert sorted(path.read_text().splitlines()) == sorted(whole)
    assert (copy / "backup-1" / "judgements.csv").read_text() == damaged


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"depth": 8}, "judge.depth was 7 and is now 8"), ({"options": {"Careful": False}}, "Careful was unset")],
)
def test_another_judge_is_another_run(finished, copy, change, cause):
    with pytest.raises(InputError, match=cause):
        run(config_in(finished, **change), copy.parent, extend=True)


def test_a_judge_is_added_to_a_finished_run_and_changes_no_other_cell(tmp_path):
    config = config_in(tmp_path) | {"entrants": [{"name": '=a,"b"', "depth": 1}]}
    before = rows(run(config | {"positions": {"fens": FENS}}, tmp_path), "positions.csv")
    assert not (tmp_path / "out" / "judgements.csv").exists()
    with pytest.raises(InputError, match=r"grew \(a judge\); --extend"):
        run(config, tmp_path)
    (tmp_path / "out" / "judgements.csv").write_text("mine")
    with pytest.raises(InputError, match="not this run's"):
        run(config, tmp_path, extend=True)
    (tmp_path / "out" / "judgements.csv").unlink()
    judged = rows(run(config, tmp_path, extend=True), "positions.csv")
    assert judged == [row | {"loss_cp": str(expected_loss(row["fen"], row["move"]))} for row in before]


def test_a_judge_is_added_to_a_released_run_whose_file_has_no_such_column(tmp_path):
    out = shutil.copytree(STUDY / "finished", tmp_path / "out")
    shutil.copy(STUDY / "guest.py", tmp_path)
    config = yaml.safe_load((STUDY / "study.yaml").read_text("utf-8"))
    config["positions"]["judge"] = judge_in(tmp_path)
    found = run(write_config(tmp_path, config), tmp_path, extend=True).positions
    assert found["loss_cp"].tolist() == [expected_loss(row.fen, row.move) for row in found.itertuples()]
    assert (out / "positions.csv").read_bytes() == (STUDY / "finished" / "positions.csv").read_bytes()
    assert contents(out)["moves.csv"] == contents(STUDY / "finished")["moves.csv"]


@pytest.mark.parametrize(
    ("judge", "cause"),
    [
        ("stockfish", "line 4: judge: give a program and a limit"),
        ("{depth: 3}", "give a program and a limit"),
        ("{uci: no-such-engine, depth: 3}", "line 4: judge: cannot find a program that runs at 'no-such-engine'"),
        ("{uci: x, dept: 3}", "unknown key 'dept'; did you mean 'depth'"),
        ("{uci: x, depth: 3, options: {Hash:16}}", "write 'Hash: 16'"),
        (json.dumps({"uci": [sys.executable, "-c", "pass"], "depth": 3}), "line 4: the judge cannot start"),
        (json.dumps(judge_in(".", options={"Hsh": 1})), "the judge cannot start: the engine has no option 'Hsh'"),
    ],
    ids=range(7),
)
def test_a_judge_that_cannot_work_is_refused_before_anything_is_written(tmp_path, capsys, judge, cause):
    path = write_config(tmp_path, f"entrants: [{{depth: 1}}]\npositions:\n  fens: {FENS[0]}\n  judge: {judge}\n")
    assert main(["check", str(path)]) == 2
    assert cause in capsys.readouterr().err
    assert main(["run", str(path), "--out", str(tmp_path / "out")]) == 2
    assert not (tmp_path / "out").exists()
