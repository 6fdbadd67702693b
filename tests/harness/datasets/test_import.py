"""`import`, on small files in each program's style. python-chess and counts by hand give the expected values."""

import bz2
import gzip
import io
import random
import re
import zipfile

import chess
import chess.pgn
import pandas as pd
import pytest

import harness
from engine.constants import MATE
from harness.cli import main
from harness.datasets import importing
from harness.datasets.importing import import_games
from harness.datasets.importing.comments import Comment, read_comment
from harness.errors import InputError
from harness.report.analysis import study
from harness.report.contents import page_of
from harness.web.live import LiveRun
from tests.runs import ROOT, write_config

FOOLS_MATE = "1. f3 e5 2. g4 Qh4#"


def game(moves="1. e4 e5", result="1-0", white="a", black="b", **tags):
    tags = {"Event": "test", "White": white, "Black": black, "Result": result} | tags
    return "".join(f'[{key} "{value}"]\n' for key, value in tags.items()) + f"\n{moves} {result}\n\n"


@pytest.fixture
def imported(tmp_path):
    def load(*games, name="games.pgn"):
        (tmp_path / name).write_bytes(b"".join(own if isinstance(own, bytes) else own.encode() for own in games))
        load.summary = import_games([tmp_path / name], out := tmp_path / f"run-{len(list(tmp_path.iterdir()))}")
        return harness.load(out)

    return load


def cells(frame, column):
    return [None if pd.isna(own) else own for own in frame[column]]


def page(run):
    """Its paragraphs as one text, and the ids of its tables and charts."""
    made = page_of(study.RunStudy(run))
    items = [item for section in made.sections for item in section.items]
    return " ".join(own for own in items if type(own) is str), {own.id for own in items if hasattr(own, "id")}


def random_moves(seed, plies=12, comment=""):
    board, rng, sans = chess.Board(), random.Random(seed), []
    while len(sans) < plies:
        move = rng.choice([own for own in board.legal_moves if not board.gives_check(own)])
        sans.append(board.san_and_push(move) + comment)
    return " ".join(sans)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '+0.31/12 0.250s, tl=9.850s, latency=0.001s, n=51234,\nsd=17, nps=7, pv="e2e4 e7e5", White mates',
            Comment(31, 12, 17, 51234, 250_000_000, "e2e4 e7e5", 9850),
        ),
        ("-1.29/11 0.17s", Comment(-129, 11, time_ns=170_000_000)),
        ("0.00/10 12s", Comment(0, 10, time_ns=12 * 10**9)),
        ("0s", Comment(time_ns=0)),
        ("+M5/77 0.014s", Comment(MATE - 5, 77, time_ns=14_000_000)),
        ("-M4/4 0s", Comment(4 - MATE, 4, time_ns=0)),
        ("+M3/6 70 nodes 0.412 ms", Comment(MATE - 5, 6, nodes=70, time_ns=412_000)),
        ("-M2 1.000 ms [%clk 1:02:03.500]", Comment(4 - MATE, time_ns=10**6, clock_after_ms=3_723_500)),
        ("+999.99/1 1s", Comment(29_000, 1, time_ns=10**9)),
        (" [%eval 0.17,25] [%emt 0:00:04] ", Comment(time_ns=4 * 10**9, analysis=-17)),
        ("[%eval #-1]", Comment(analysis=MATE - 1)),
        ("[%eval #2]", Comment(analysis=4 - MATE)),
        ("(0.32 → -1.10) Mistake. Nf3 was best.", Comment()),
        ("1/2-1/2 was agreed in the 1970s", Comment()),
        ("1970s theory", Comment()),
        ("1.5/2 so far for Black", Comment()),
        ("[%eval 31,18]", Comment(analysis=-31)),
        ("d=32, sd=50, mt=96132, tl=1706868,", Comment(seldepth=50)),
    ],
)
def test_a_comment_after_a_move_of_white(text, expected):
    assert read_comment(text, white_moved=True) == expected


def test_lichess_scores_go_to_the_position_that_they_are_of(imported):
    run = imported(
        game(
            "1. f3 { [%eval -0.65] [%clk 0:01:00] } 1... e5 { [%eval -0.55] [%clk 0:00:59] } 2. g4?? $4 { Blunder. } "
            "{ [%eval #-1] [%clk 0:00:51] } (2. e4 { [%eval 9.99] } (2. d4)) 2... Qh4# { [%clk 0:00:57] }",
            "0-1",
            TimeControl="60+0",
        )
    )
    assert cells(run.moves, "score") == [None, 65, -55, MATE - 1]
    assert cells(run.moves, "clock_ms") == [None, None, 60_000, 59_000]
    assert cells(run.moves, "clock_after_ms") == [60_000, 59_000, 51_000, 57_000]
    assert run.moves[["time_ns", "depth", "nodes"]].isna().all(axis=None)
    assert run.games[["host", "cpu"]].isna().all(axis=None)
    assert "scores of 3 moves are an analysis" in imported.summary
    assert page(run)[1] == {"results", "terminations", "time_use"}


def test_book_moves_are_the_opening(imported):
    run = imported(game("1. e4 {book} e5 {book} 2. Nf3 {book} Nc6 {-0.20/9 0.5s} 3. Bb5 {book}"))
    board = chess.pgn.read_game(io.StringIO("1. e4 e5 2. Nf3")).end().board()
    assert cells(run.games, "opening_fen") == [board.fen()]
    assert (cells(run.moves, "move"), cells(run.moves, "entrant")) == (["b8c6", "f1b5"], ["b", "a"])


def test_pairs_are_found_in_any_order(imported):
    def played(first, round, white, black):
        return game(f"1. {first} {{book}} a6 {{+0.10/5 1s}}", white=white, black=black, Round=round)

    run = imported(
        played("e4", 1, "a", "b"),
        played("e4", 2, "b", "a"),  # The book has come round again.
        played("d4", 3, "a", "b"),  # Its partner is missing.
        played("e4", 1, "b", "c"),
        played("e4", 2, "a", "b"),
        played("e4", 1, "b", "a"),
        played("c4", 5, "b", "a"),  # Each game of this pair has a round of its own.
        played("c4", 4, "a", "b"),
        played("g3", 6, "a", "b").replace("a6", "Ke5"),
        played("g3", 6, "b", "a"),
        game(Round=7),  # Two people meet twice.
        game("1. d4 d5", white="b", black="a", Round=8),
    )
    assert cells(run.games, "pair_id") == [1, 2, 3, 4, 2, 1, 5, 5, 6, 7, 8]
    assert "Of the 11 games, 6 form pairs" in page(run)[0]


@pytest.mark.parametrize(
    ("moves", "result", "tag", "termination", "plies"),
    [
        (FOOLS_MATE, "0-1", "Normal", "checkmate", 4),
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "1/2-1/2", "", "threefold_repetition", 8),
        ("1. e4 e5", "1-0", "", "unknown_win", 2),
        ("1. e4 e5", "1/2-1/2", "", "unknown_draw", 2),
        ("1. e4 e5", "1-0", "Normal", "resignation", 2),
        ("1. e4 e5", "1/2-1/2", "Normal", "agreement", 2),
        ("1. e4 e5", "0-1", "Time forfeit", "time_forfeit", 2),
        ("1. e4 {[%clk 0:02:58]}", "0-1", "Time forfeit", "time_forfeit", 1),
        ("1. e4 e5", "1/2-1/2", "Time forfeit", "time_without_material", 2),
        ("1. e4 e5 {+0.10/5 9s, Black loses on time (5ms overrun)}", "1-0", "time forfeit", "time_forfeit", 1),
        ("1. e4 e7e4 {+0.10/5 1s, Black makes an illegal move}", "1-0", "illegal move", "illegal_move", 1),
        ("1. e4 {0.1s, Black's connection stalls}", "1-0", "stalled connection", "timeout", 1),
        ("{White disconnects}", "0-1", "abandoned", "crash", 0),
        ("1. e4", "1-0", "Abandoned", "forfeit", 1),
        ("1. e4 {0.1s, Draw by adjudication: SyzygyTB}", "1/2-1/2", "adjudication", "tablebase", 1),
        ("1. e4 {+0.10/1 20 nodes 0.010 ms}\n{max_plies}", "1/2-1/2", "adjudication", "max_plies", 1),
        ("1. e4 {Black had no time}", "1/2-1/2", "", "unknown_draw", 1),
        ("1. e4 {time}", "1-0", "", "time_forfeit", 1),
    ],
)
def test_how_a_game_ended(imported, moves, result, tag, termination, plies):
    run = imported(game(moves, result, Termination=tag))
    assert (cells(run.games, "termination"), cells(run.games, "plies")) == ([termination], [plies])


def test_bad_games_are_counted_and_the_rest_are_kept(imported):
    run = imported(
        game(result="*"),
        game("1. e4 e4"),
        game(Variant="Antichess"),
        game(FEN="nbbrknrq/pppppppp/8/8/8/8/PPPPPPPP/NBBRKNRQ w KQkq - 0 1"),
        game(FOOLS_MATE, "1-0"),
        game(Result="0-1"),
        game(""),
        game("1. d4 {never closed"),
        game("1. c4 c5"),
        game("1. e4 e5 2. Nf3 Nc6")[:-8],
    )
    assert cells(run.moves, "san") == ["c4", "c5"]
    assert run.manifest["imported"]["skipped"] == {"unfinished": 1, "invalid": 4, "variant": 2, "empty": 1, "cut": 1}
    assert "games.pgn, line 13: the move e4 is not legal" in imported.summary
    assert "left out: 1 without a result, 4 with an error in the record, 2 of a variant" in page(run)[0]


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("week.pgn", data)
    return file.getvalue()


def test_archives_and_encodings(imported):
    text = game(white='Réti, \\"R\\"', black="=Grünfeld").replace("\n", "\r\n")
    files = {
        "joined.pgn": text.encode("cp1252") + text.encode("utf-8-sig"),
        "wide.pgn": (2 * text).encode("utf-16"),
        "a.pgn.gz": gzip.compress(2 * text.encode()),
        "a.pgn.bz2": bz2.compress(2 * text.encode()),
        "a.zip": zipped(2 * text),
    }
    for name, data in files.items():
        run = imported(data, name=name)
        assert (cells(run.games, "white"), run.entrant_names[1]) == (2 * ['Réti, "R"'], "=Grünfeld"), name


def test_a_part_of_a_download_gives_its_first_games(imported):
    data = gzip.compress("".join(game(random_moves(seed, 4), Site=seed) for seed in range(400)).encode())
    run = imported(data[: len(data) // 2], name="month.pgn.gz")
    assert 100 < len(run.games) < 200
    assert "ends too soon" in imported.summary


def test_our_own_games_come_back(tmp_path):
    original = harness.load(ROOT / "results/example")
    import_games([original.folder / "games.pgn"], tmp_path / "back")
    back = harness.load(tmp_path / "back")
    ids = [int(own) for own in re.findall(r'Round "(\d+)"', (original.folder / "games.pgn").read_text())]
    games = original.games.set_index("game_id").loc[ids].reset_index()
    columns = ["white", "black", "opening_fen", "white_score", "termination", "white_nodes", "black_nodes"]
    pd.testing.assert_frame_equal(back.games[columns], games[columns])
    assert cells(back.games, "pair_id") == list(pd.factorize(games["pair_id"])[0] + 1)
    moves = original.moves.set_index("game_id").loc[ids].reset_index()
    columns = ["ply", "entrant", "fen", "move", "san", "legal_moves", "depth", "score", "nodes", "phase"]
    pd.testing.assert_frame_equal(back.moves[columns], moves[columns])
    assert (back.moves["time_ns"] - moves["time_ns"]).abs().max() <= 500


def test_nothing_is_overwritten_and_no_half_run_is_left(tmp_path, monkeypatch):
    (file := tmp_path / "a.pgn").write_text(game() + game("1. d4"))
    (junk := tmp_path / "junk.pgn").write_text("<html>Not found</html>")
    for files, out, message in (
        ([file], tmp_path, "overwrites nothing"),
        ([file], file, "overwrites nothing"),
        ([file, file], tmp_path / "run", "would count twice"),
        ([file, tmp_path / "absent.pgn"], tmp_path / "run", "absent.pgn"),
        ([junk], tmp_path / "run", "no game to import"),
    ):
        with pytest.raises(InputError, match=message):
            import_games(files, out)

    def interrupt(*_):
        assert not (tmp_path / "run").exists()
        raise KeyboardInterrupt

    monkeypatch.setattr(importing, "write_manifest", interrupt)
    assert main(["import", str(file), "--out", str(tmp_path / "run")]) == 130
    assert sorted(tmp_path.iterdir()) == [file, junk]


def test_an_imported_run_can_be_watched_but_not_played_into(imported, tmp_path, capsys):
    run = imported(game(FOOLS_MATE, "0-1"))
    state = LiveRun(run.folder).state(None)
    assert (state["complete"], len(state["game"]["plies"])) == (True, 4)
    config = write_config(tmp_path, {"entrants": [{"depth": [1, 2]}], "matches": {"games": 2}})
    assert main(["run", str(config), "--out", str(run.folder)]) == 2
    assert "holds imported games" in capsys.readouterr().err


def test_a_run_without_costs_gets_a_report_of_its_results(imported):
    results = 6 * ["1-0"] + 2 * ["0-1"] + 2 * ["1/2-1/2"]
    run = imported(*(game(random_moves(seed), own) for seed, own in enumerate(results)), game(black="a"))
    text, exhibits = page(run)
    assert "a won 6, drew 2 and lost 2. The Elo of a against b is +147" in text
    assert "In 1 game both sides have the same name" in text
    assert exhibits == {"results", "pairings", "terminations", "self_play"}
    assert not [word for word in ("seed", "signature", "Nodes", "wall-clock", "random", "None", "nan") if word in text]
    assert main(["report", str(run.folder), "--quiet", "--language", "id"]) == 0
    assert cells(pd.read_csv(run.folder / "report/results.csv"), "games") == [10, 10]


def test_times_that_are_mostly_0_are_no_measure(imported):
    quick = [game(random_moves(seed, comment=" {+0.10/3 0.000s, n=50}")) for seed in range(3)]
    text, exhibits = page(imported(*quick, game("1. e4 {+0.10/3 0.001s, n=50} e5 {+0.10/3 0.002s, n=50}")))
    assert "The times of a and b are left out" in text
    assert "summary" in exhibits
    assert "strength_by_cost" not in exhibits


def test_a_crowd_gets_scores_and_no_ratings(imported, monkeypatch, tmp_path):
    monkeypatch.setattr(study, "MOST_RATED", 10)
    run = imported(*(game(random_moves(n, comment=" {1s}"), white=f"w{n}", black=f"b{n // 2}") for n in range(12)))
    text, exhibits = page(run)
    assert "White won 12 of the games, Black won 0, and 0 were drawn. No ratings" in text
    assert exhibits == {"results", "terminations"}
    assert main(["compare", str(run.folder), str(imported(game()).folder), "--out", str(tmp_path / "both")]) == 2


def test_the_report_gives_what_fastchess_printed(public_data, tmp_path):
    assert main(["import", str(public_data / "matches/fastchess-depths.pgn"), "--out", str(tmp_path)]) == 0
    tables = page_of(study.RunStudy(harness.load(tmp_path))).tables()
    row, results = tables["pairings"].data.iloc[0], tables["results"].data.set_index("entrant")
    assert (row["entrant"], row["pentanomial"]) == ("sf-d3", "9 3 7 0 1")
    assert (round(row["elo"], 2), round(row["normal_margin"], 2)) == (-179.45, 116.86)
    assert results.loc["sf-d3", ["wins", "losses", "draws"]].tolist() == [9, 28, 3]


@pytest.mark.parametrize("name", ["chessbase-empty-line", "kasparov-deep-blue-1997", "uci-moves", "utf8-bom"])
def test_public_games_have_the_moves_that_python_chess_reads(public_data, imported, name):
    path = public_data / f"pgn/{name}.pgn"
    with path.open(encoding="utf-8-sig") as file:
        games = [own for own in iter(lambda: chess.pgn.read_game(file), None) if own.headers["Result"] != "*"]
    moves = [move.uci() for own in games for move in own.mainline_moves()]
    assert cells(imported(path.read_bytes(), game("1. a3")).moves, "move") == [*moves, "a2a3"]
