"""Exports and labelled positions, as `tune` and `train` read them."""

import gzip

import chess
import numpy as np
import pandas as pd
import pytest

from engine.backends.features import men_of, pack
from harness import InputError
from harness.books.position import fen_key
from harness.cli import main
from harness.datasets.exporting import export
from harness.learning.sources import read_sources
from harness.learning.sources.part import Recipe, boards_of
from tests.boards import NAMED

WORDS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}
FORMS = {
    "zurichess": '{key} c9 "{word}";',
    "opcodes": '{fen} id "a c9 b"; c9 "{word}"; ce 3;',
    "lichess-big3": "{fen} [{points:.1f}]",
    "ethereal": "{fen} [{points:.1f}] {white}",
    "bullet": "{fen} | {white} | {points:.1f}",
    "mover's score": "{fen}|{score}|{points:g}",
    "bare": "{fen}; {word}",
    "comma": "{key},{points:.1f}",
}


@pytest.fixture(scope="module")
def exported(run, tmp_path_factory):
    export([run.folder], out := tmp_path_factory.mktemp("export") / "moves.parquet")
    return out


@pytest.fixture(scope="module")
def moves(exported):
    return pd.read_parquet(exported)


def lines(moves, form):
    for row in moves.itertuples():
        points, white = (row.result, row.score) if row.color == "white" else (1 - row.result, -row.score)
        yield form.format(
            fen=row.fen, key=fen_key(row.fen), points=points, word=WORDS[points], white=white, score=row.score
        )


def saved(folder, lines, name="book.epd"):
    (folder / name).write_text("\n".join(lines), "utf-8")
    return folder / name


def boards(fens):
    return pack(list(fens)).boards.tolist()


def test_a_packed_board_has_the_men_as_the_mover_sees_them(moves):
    fens = moves["fen"][::20]
    for fen, men in zip(fens, men_of(pack(fens).boards), strict=True):
        board = chess.Board(fen) if " w " in fen else chess.Board(fen).mirror()
        found = {square: "PNBRQKpnbrqk"[man] for square, man in enumerate(men) if man >= 0}
        assert found == {square: man.symbol() for square, man in board.piece_map().items()}
    broken = ["", None, "k7/8/8/8/8/8/8/K7K w", "k7/8/8/8/8/8/8/K6é w", "k7" + "/8" * 500 + "K w"]
    assert not pack(broken).is_sound.any()


@pytest.mark.parametrize("form", FORMS)
def test_each_usual_form_gives_the_movers_result_and_score(moves, tmp_path, form):
    rows = read_sources([saved(tmp_path, lines(moves, FORMS[form]))], Recipe(decay=0)).rows
    assert boards_of(rows).tolist() == boards(moves["fen"])
    assert rows["result"].tolist() == moves["result"].tolist()
    has_scores = "{white}" in FORMS[form] or "{score}" in FORMS[form]
    assert (np.sign(rows["target"] - 0.5) == np.sign(moves["score"] if has_scores else moves["result"] - 0.5)).all()
    assert 0.08 < rows["held_out"].mean() < 0.12
    assert rows.groupby(moves["fen"].map(fen_key))["held_out"].nunique().max() == 1
    assert rows["held_out"].diff().sum() < 30  # Neighbouring lines stay together.


def test_a_packed_file_from_windows_is_fitted_and_lambda_mixes_in_its_scores(moves, tmp_path, capsys):
    text = "\r\n".join(["# Mine.", "", *lines(moves, FORMS["bullet"]), ""])
    (book := tmp_path / "mine.txt.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    assert main(["tune", str(book), "--out", str(tmp_path / "fit.yaml"), "--quiet"]) == 0
    _, _, before, after = capsys.readouterr().out.split("\ntraining ")[1].split()[:4]
    assert float(after) < float(before)
    level = read_sources([book], Recipe(decay=0.25)).rows[(moves["score"] == 0) & (moves["result"] == 1)]
    assert set(level["target"]) == {0.25 * 1 + 0.75 * 0.5}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (NAMED["start"], "expected a position and White's result"),
        (NAMED["start"] + " [2.0]", "from 0 to 1"),
        (NAMED["start"] + " | 0.5 | 35", "from 0 to 1"),
        (NAMED["start"] + ' c9 "*";', "expected"),
        ("8/8/8/8/8/8/8/K7 w - - [0.5]", "impossible position"),
        ("k7/8/8/8/8/8/8/K6 w - - [0.5]", "impossible position"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"book.epd, line 3: .*{cause}"):
        read_sources([saved(tmp_path, [NAMED["start"] + " [0.5]", "", line])])


def test_files_that_cannot_teach_are_refused(moves, tmp_path):
    for text, name, cause in [
        ([f"{row.fen} [{row.result}]" for row in moves.itertuples()], "a.book", "seem to be the mover's"),
        ([f"{fen} [0.5]" for fen in moves["fen"]], "a.book", "at least 20 games that were won"),
        (list(lines(moves[:990], FORMS["bare"])), "a.book", "there are 99, where 10 labelled positions count as one"),
        (["# Nothing."], "a.book", "has no positions"),
        (["1. e4 *"], "a.pgn", "harness import"),
        (["fen,result", f"{NAMED['start']},1"], "a.csv", "it has no split"),
        (["fen,result,split", f"{NAMED['start']},-1,train"], "a.csv", "in row 1, result must be from 0 to 1"),
        (["text"], "a.parquet", "cannot read it as a table"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_sources([saved(tmp_path, text, name)])


def test_an_export_keeps_its_splits_and_its_quiet_rows_are_those_of_its_run(run, exported, moves, tmp_path):
    wanted = moves[moves["quiet"] & (moves["split"] != "test")]
    moves.sample(frac=1, random_state=1).to_csv(shuffled := tmp_path / "shuffled.csv", index=False)
    found = [read_sources([path], Recipe(seed, 0.9)).rows for seed, path in enumerate([exported, shuffled])]
    for rows in found:
        assert (boards_of(rows).tolist(), rows["result"].tolist()) == (boards(wanted["fen"]), wanted["result"].tolist())
        assert rows["held_out"].tolist() == (wanted["split"] == "validation").tolist()
    assert found[0]["target"].tolist() == found[1]["target"].tolist() != wanted["result"].tolist()
    played = boards_of(read_sources([run.folder]).rows.query("quiet")).tolist()
    assert sorted(played) == sorted(boards(moves.query("quiet")["fen"]))

    moves[["fen", "result", "split"]].to_parquet(bare := tmp_path / "bare.parquet")
    assert len(read_sources([bare]).rows) == (moves["split"] != "test").sum()


def test_no_other_source_brings_in_what_an_export_holds_back(run, exported, moves, tmp_path):
    book = saved(tmp_path, [*lines(moves, FORMS["bare"]), NAMED["start"] + " [0.5]"])
    alone, together = read_sources([exported]), read_sources([book, run.folder, exported])
    assert boards_of(together.rows).tolist() == boards_of(alone.rows).tolist() + boards([NAMED["start"]])
    assert together.overlap > len(moves)
