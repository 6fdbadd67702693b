"""Runs in which a tablebase adjudicates or judges."""

import shutil

import chess
import chess.syzygy
import pandas as pd
import pytest

import harness
from harness import InputError
from harness.cli import main
from harness.config import load_config
from harness.matches.judging import graded
from harness.matches.tablebase import Tablebase
from tests.runs import ROOT, contents, rows, write_config

BOOK = "4k3/2p5/8/3q4/8/8/3R4/3K4 w\n4k3/8/8/3r4/8/8/P2R4/3K4 w\n4k3/p7/8/3r4/8/8/3R4/3K4 b\n4k3/8/8/8/8/8/8/3KR3 b\n"
ENDINGS = ROOT / "configs" / "endings.epd"
ENTRANTS = [{"depth": [1, 2]}]


@pytest.fixture
def syzygy(public_data):
    return public_data / "syzygy"


def matches(folder, syzygy, **top):
    (folder / "book.epd").write_text(BOOK.replace("\n", " - -\n"))
    played = {"games": 6, "openings": "book.epd", "adjudication": {"tablebase": f"{syzygy}/"}}
    return write_config(folder, {"entrants": ENTRANTS, "matches": played, **top})


def judged(syzygy, **positions):
    return {"entrants": ENTRANTS, "positions": {"judge": {"tablebase": str(syzygy)}, **positions}}


def run(config, out, **flags):
    return harness.run(config, out, **{"workers": 1, "quiet": True, "report": False} | flags)


def test_games_end_with_the_tables_result_in_every_file(syzygy, tmp_path):
    done = run(matches(tmp_path, syzygy), tmp_path / "run", workers=2, report=True)
    assert done.manifest["notes"] == ["skipped 1 opening that the tablebase has decided already"]
    assert (set(done.games["termination"]), set(done.games["white_score"]), done.warnings) == (
        {"tablebase"},
        {0.5, 1},
        [],
    )
    with chess.syzygy.open_tablebase(syzygy) as library:
        for game_id, last in done.moves.groupby("game_id").last().iterrows():
            board = chess.Board(last["fen"])
            assert len(board.piece_map()) == 5
            board.push_uci(last["move"])
            white_wdl = library.probe_wdl(board) * (1 if board.turn else -1)
            assert done.games["white_score"][game_id - 1] == 0.5 + white_wdl / 4
    assert (done.folder / "games.pgn").read_text().count('[Termination "adjudication"]') == 6
    assert "Syzygy tablebase was given its result" in (done.folder / "report" / "index.html").read_text("utf-8")

    assert main(["export", str(done.folder), "--out", str(tmp_path / "out" / "moves.csv")]) == 0
    assert set(pd.read_csv(tmp_path / "out" / "moves.csv")["termination"]) == {"tablebase"}
    assert main(["import", str(done.folder / "games.pgn"), "--out", str(tmp_path / "imported")]) == 0
    assert {game["termination"] for game in rows(tmp_path / "imported", "games.csv")} == {"tablebase"}
    for path in (path for own in ("run", "out") for path in (tmp_path / own).rglob("*") if path.is_file()):
        assert path.suffix not in (".rtbw", ".rtbz")
        assert syzygy.parent.as_posix().encode() not in path.read_bytes()


def test_a_run_is_rebuilt_and_resumed_only_with_the_same_tables(syzygy, tmp_path):
    first = run(matches(tmp_path, syzygy), tmp_path / "run").folder
    with pytest.raises(InputError, match=r"needs the tablebase syzygy, and it is missing\. Link or copy"):
        run(first, tmp_path / "again")
    (tmp_path / "syzygy" / "dtz").mkdir(parents=True)
    (tmp_path / "syzygy" / "README").write_text("The same tables, laid out in another way.")
    for path in syzygy.iterdir():
        shutil.copyfile(path, tmp_path / "syzygy" / ("dtz" * (path.suffix == ".rtbz")) / path.name)
    assert contents(run(first, tmp_path / "again").folder) == contents(first)
    assert len(run(matches(tmp_path, "syzygy"), first).games) == 6
    for path in (tmp_path / "syzygy").rglob("KPvKP.*"):
        path.unlink()
    with pytest.raises(InputError, match="syzygy has changed"):
        run(matches(tmp_path, "syzygy"), first)
    with pytest.raises(InputError, match="holds other tables"):
        run(first, None)


def test_the_judge_grades_each_move_by_the_tables(syzygy, tmp_path):
    fens = [*ENDINGS.read_text().splitlines()[2::5], "k7/8/8/8/8/8/8/K6R b - - bm Kb8;"]
    config = judged(syzygy, fens=fens) | {"report": {"language": "id"}}
    done = run(config, tmp_path, report=True)
    words, kept = {2: "win", 0: "draw", -2: "loss"}, []
    with chess.syzygy.open_tablebase(syzygy) as library:
        for row in rows(tmp_path, "positions.csv"):
            board = chess.Board(row["fen"])
            before = library.probe_wdl(board)
            board.push_uci(row["move"])
            after = -library.probe_wdl(board)
            assert (row["tablebase_before"], row["tablebase_after"]) == (words[before], words[after])
            assert (row["solved"], row["loss_cp"]) == ("" if before < 0 else str(int(before == after)), "")
            kept += [before == after] * (before == 2 and row["entrant"] == "alphabeta-d1")
    table = done.tables["results_kept"]
    assert (table["positions"][0], table["wins_kept_percent"][0]) == (20, 10 * sum(kept))
    assert 0 < sum(kept) < 10
    page = (tmp_path / "report" / "index.html").read_text("utf-8")
    assert "menang di 10 posisi, remis di 10, dan kalah di 1" in page
    assert not (tmp_path / "judgements.csv").exists()


def test_the_judge_counts_the_clock_and_does_not_guess(syzygy):
    tables, fen = Tablebase.at(syzygy), "k7/8/1K6/8/8/8/8/7R w - - 99 90"
    grades = [list(graded(tables, fen, chess.Move.from_uci(move)).values()) for move in ("h1h8", "h1h7")]
    assert grades == [[1, "win", "win"], [0, "win", "draw"]]
    rounded = graded(tables, "8/2K5/4B3/3N4/8/8/4k3/8 b - - 47 90", chess.Move.from_uci("e2d3"))
    assert (rounded["solved"], rounded["tablebase_before"]) == (None, None)


def test_a_failed_search_keeps_nothing(syzygy, tmp_path):
    (tmp_path / "passes.py").write_text(
        "class Passes:\n    def play(self, board, limit):\n"
        "        return next(iter(board.legal_moves)) if board.pawns else None\n"
    )
    entrants = [{"python": f"{tmp_path / 'passes.py'}:Passes"}]
    run(judged(syzygy, fens="k7/8/8/8/8/8/8/K6R w - -") | {"entrants": entrants}, tmp_path / "run", report=True)
    (row,) = rows(tmp_path / "run", "positions.csv")
    assert (row["solved"], row["tablebase_before"], row["tablebase_after"]) == ("0", "win", "")


def test_the_judge_cannot_join_positions_that_are_searched(syzygy, tmp_path):
    run({"entrants": ENTRANTS, "positions": {"file": str(ENDINGS), "sample": 2}}, tmp_path)
    with pytest.raises(InputError, match=r"positions\.judge was unset"):
        run(judged(syzygy, file=str(ENDINGS), sample=2), tmp_path, extend=True)


def test_positions_outside_the_tables_are_refused_or_skipped(syzygy):
    fens = ["k7/8/8/8/8/8/8/K6R w - -", "4k3/8/8/8/8/8/8/4K2R w K -", chess.STARTING_FEN]
    with pytest.raises(
        InputError, match=r"not hold 2 of 3 positions, such as 4k3.* line 2; .* at most 4 .*skip_invalid"
    ):
        load_config(judged(syzygy, fens=fens))
    assert load_config(judged(syzygy, fens=fens, skip_invalid=True)).position_count == 1
    with pytest.raises(InputError, match="not hold 2 of 2"):
        load_config(judged(syzygy, fens=fens[1:], skip_invalid=True))
    with pytest.raises(InputError, match="every opening is in the tablebase"):
        load_config(
            {"entrants": ENTRANTS, "matches": {"openings": str(ENDINGS), "adjudication": {"tablebase": syzygy}}}
        )


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ("matches: {adjudication: {tablebase: nowhere}}", "line 2: tablebase: there is no folder"),
        ("matches: {adjudication: {tablebase: empty}}", "holds no Syzygy table"),
        ("matches: {adjudication: {tablebase: .}}", "the folder's name"),
        ("matches: {adjudication: {tablebase: [a, b]}}", "expected a file's path"),
        ("positions: {file: a.epd, judge: {tablebase: a, depth: 3}}", "judges alone"),
        ("positions: {from: matches, judge: {tablebase: a}}", "a file of endings"),
    ],
)
def test_a_wrong_use_is_refused(tmp_path, section, cause):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match=cause):
        load_config(write_config(tmp_path, f"entrants: [{{depth: 1}}]\n{section}\n"))
