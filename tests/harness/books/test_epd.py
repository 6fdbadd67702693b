"""EPD lines as they are published and typed."""

import random
import re
import zipfile

import chess
import pytest

import harness
from harness import InputError
from harness.books import parse_epd_line, read_positions
from harness.books.fen import plain_board
from harness.config import load_config
from tests.harness.books.test_books import essence, read

F = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"
IMPOSSIBLE = "4k3/8/8/8/8/8/8/4R2K w - -"


def suite(tmp_path, text):
    notes = []
    return read(tmp_path, "a.epd", text).as_suite(notes), "\n".join(notes)


@pytest.mark.parametrize(
    "line",
    [
        *(f"{F} {rest}" for rest in ("- bm Ra8#;", "- - bm Ra8", "- 0 1 bm Ra8;", "- 1 bm Ra8;", "; bm Ra8 + ;")),
        *(f"{F} bm {rest}" for rest in ("Ra8 #;", "Ra8++", "Ra8 !!", "1. Ra8#", "1.Ra8", "♖a8", "Ra1–a8", "Ra8 #1")),
        *(f"{F} bm Ra8# {rest}" for rest in ("dm 1", 'c0 "mate"', 'c1 "mate"', "ce 32766 acd 3", "; # mate; am I?")),
        *(f"{F} {rest} bm Ra8" for rest in ("dm 1", 'c0 "mate"', "acd 3", "c0 my bm was slow;")),
        F.replace("- -", "- bm Ra8;"),
        F.replace("- -", "– – bm Ra8;"),
    ],
    ids=lambda line: ascii(line[24:]),
)
def test_slips_of_typing_give_the_clean_line(tmp_path, line):
    (position,), notes = suite(tmp_path, line)
    assert (position.fen, position.best, position.avoid, notes) == (f"{F} 0 1", ("a1a8",), (), "")


@pytest.mark.parametrize("rest", ['id "A – 1" bm Ra8', "id A – 1 bm Ra8", 'bm Ra8 id "A – 1"'])
def test_a_name_and_a_move_need_no_semicolon_between_them(rest):
    position = parse_epd_line(f"{F} {rest}", 1)
    assert (position.name, position.best) == ("A – 1", ("a1a8",))


def test_a_pawn_move_to_the_c_file_is_no_comment():
    assert parse_epd_line(f"{chess.STARTING_FEN} bm Nf3 c4 c3; id I am here", 1).best == ("g1f3", "c2c4", "c2c3")


@pytest.mark.parametrize("task", ["bm #2;", "bm # 2", "dm 2;", "dm #2"])
def test_a_distance_is_solved_by_a_mate_score_that_near(task):
    position = parse_epd_line(f"{F} {task}", 1)
    scores = {29_999: True, 29_997: True, 29_995: False, 900: False, -29_998: False, None: False}
    assert {score: position.solved_by("a1a2", score) for score in scores} == scores


def test_a_negative_distance_is_solved_by_seeing_the_loss():
    position = parse_epd_line(f"{F} bm #-2;", 1)
    assert [position.solved_by("a1a2", score) for score in (-29_996, -29_994, 29_997)] == [True, False, False]


def test_a_run_grades_by_the_move_if_there_is_one_and_else_by_the_score(tmp_path):
    two = "7k/8/8/8/8/8/R7/1R2K3 w - -"
    fens = [f"{F} dm 1;", f"{two} bm #2;", f"{two} dm 1;", f"{F} bm Ra7; dm 1;", f"{F} bm Ra8; dm -1;"]
    config = {"entrants": [{"depth": 4}], "positions": {"fens": fens}}
    found = harness.run(config, tmp_path, workers=1, quiet=True, report=False).positions
    assert list(found.sort_values("position_id")["solved"]) == [True, True, False, False, True]


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("bm Rax8#;", "bm Rax8# is not a move (is Ra8# meant?)"),
        ("bm Ra7 Rax8;", "Rax8 is not a move"),
        ("; Ra8; 100;", "Ra8 has no bm or am"),
        ("dm soon;", "dm needs a number"),
        ("c0 mate bm Ra8;", "'bm Ra8' has no semicolon"),
    ],
)
def test_a_solution_that_would_take_a_guess_is_named_and_grades_nothing(tmp_path, rest, said):
    (position,), notes = suite(tmp_path, f"\n{F} {rest}")
    assert position.solved_by("a1a8", 29_999) is None
    assert re.search(f"line 2: .*{re.escape(said)}.*solved is empty", notes)


@pytest.mark.parametrize("ending", ["\0\n", "\0\r\n", "\r\0\n", "\n\0"])
def test_lines_may_end_in_nul(tmp_path, ending):
    lines = [f"{F} bm Ra8; id a", f"{F} bm Ra7; id b"]
    found = read(tmp_path, "a.epd", ending.join(lines) + "\0").positions
    assert found == read(tmp_path, "b.epd", "\n".join(lines)).positions


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{F}\n" + "\0" * 40, "damaged text"),
        (f"{F} bm Ra8;{F} bm Ra7;", "a second position"),
        ("bbrkqnnr/pppppppp/8/8/8/8/PPPPPPPP/BBRKQNNR w KQkq -", "Chess960"),
        ("1r2k3/8/8/8/8/8/8/1R2K3 w Bb -", "Chess960"),
        (f"{F} bm Sf3;", "English algebraic notation; .*skip_invalid"),
        (f"{F}\n{IMPOSSIBLE}", "line 2: impossible.*skip_invalid"),
    ],
    ids=range(6),
)
def test_what_cannot_be_mended_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, "a.epd", text)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("r3k3/8/8/8/8/8/8/4K3 b k -", "r3k3/8/8/8/8/8/8/4K3 b - -"),
        ("r3k3/8/8/8/8/8/8/3K3R b KQkq -", "r3k3/8/8/8/8/8/8/3K3R b q -"),
        ("r3k3/8/8/8/8/8/8/4K3 b q e3", "r3k3/8/8/8/8/8/8/4K3 b q -"),
    ],
)
@pytest.mark.parametrize(("name", "form"), [("a.epd", "{} bm Ra1+;"), ("a.pgn", '[FEN "{} 0 1"]\n*')])
def test_a_right_that_the_board_rules_out_is_dropped_with_a_note(tmp_path, written, meant, name, form):
    notes = []
    assert [p.key for p in read(tmp_path, name, form.format(written)).as_openings(notes)] == [meant]
    assert "line 1: dropped" in notes[0]


@pytest.mark.parametrize("section", ["positions", "openings"])
def test_skip_invalid_counts_and_lists_the_bad_lines(tmp_path, section):
    (tmp_path / "a.epd").write_text("\n".join([F, *[IMPOSSIBLE] * 6, "junk", chess.STARTING_FEN]))
    source = {"file": tmp_path / "a.epd", "skip_invalid": "on"}
    sections = {"positions": source} if section == "positions" else {"matches": {"openings": source}}
    experiment = load_config({"entrants": [{"depth": [1, 2]}], **sections})
    assert [position.line for position in experiment.suite or experiment.book] == [1, 9]
    assert "skipped 7 of 9" in experiment.notes[0]
    assert "line 2: skipped: impossible position" in experiment.notes[1]
    assert experiment.notes[-1].endswith("2 more invalid, at lines 7, 8")


def test_skip_invalid_works_on_fens_and_needs_one_good_line():
    config = {"entrants": [{"depth": 1}]}
    assert len(load_config(config | {"positions": {"fens": [F, "junk"], "skip_invalid": True}}).suite) == 1
    with pytest.raises(InputError, match="no position is valid: impossible"):
        load_config(config | {"positions": {"fens": [IMPOSSIBLE], "skip_invalid": True}})
    with pytest.raises(InputError, match="skip_invalid goes with file"):
        load_config(config | {"matches": {"openings": {"random_plies": 4, "skip_invalid": True}}})


def test_only_a_long_check_shows_progress(tmp_path, capsys, monkeypatch):
    (tmp_path / "a.epd").write_text(f"{F}\n" * 3)
    config = {"entrants": [{"depth": 1}], "positions": {"file": tmp_path / "a.epd"}}
    monkeypatch.setattr("harness.books._SILENT_S", 3600)
    load_config(config)
    monkeypatch.setattr("harness.books._SILENT_S", 0)
    load_config(config, quiet=True)
    assert capsys.readouterr() == ("", "")
    load_config(config)
    assert re.search("checking a.epd: 100%.* 3/3 lines", capsys.readouterr().err)


def test_the_quick_board_is_python_chess_s_even_for_garbled_fens():
    rng, board, taken = random.Random(1), chess.Board(), 0
    while board.ply() < 150 and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
        garbled = list(board.epd())
        garbled[rng.choice([at for at, c in enumerate(garbled) if c != " "])] = rng.choice("pPkKqQ18/~-w")
        for fen in (board.epd(), "".join(garbled)):
            if quick := plain_board(*fen.split()):
                taken += 1
                assert (quick, quick.epd(), chess.Board(fen).is_valid()) == (chess.Board(fen), fen, True)
    assert taken > 100


@pytest.mark.parametrize(
    ("name", "count"),
    [("wacnew", 300), ("zugzwang", 30), ("mate_in_3", 1277), ("bratko-kopec-nul", 24), ("see", 74)],
)
def test_each_published_line_is_read_as_python_chess_reads_its_clean_part(public_data, name, count):
    path, expected = public_data / "published" / f"{name}.epd", []
    for line in filter(str.strip, path.read_text("latin-1").replace("\0", "").splitlines()):
        board = chess.Board(" ".join(line.replace(";", " ").split()[:4]))
        moves, label = re.search(r"bm ([^;]*);", line), re.search(r'; id "?([\w.]+)', line)
        best = [board.parse_san(san).uci() for san in moves[1].replace("+", "").split()] if moves else []
        expected.append((board.fen(), label[1] if label else "", tuple(best)))
    assert essence(read_positions(path)) == expected
    assert len(expected) == count


def test_the_published_book_is_read_from_its_zip(public_data):
    path = public_data / "published" / "2moves_v1.epd.zip"
    lines = zipfile.Path(path, "2moves_v1.epd").read_text().splitlines()
    found = [position.fen for position in read_positions(path, quiet=True).positions]
    assert len(found) == len(lines) == 40_457
    assert [fen for fen, line in zip(found, lines, strict=True) if fen != line and fen != chess.Board(line).fen()] == []


def test_the_public_perft_file_loses_only_its_impossible_check(public_data):
    book = read_positions(public_data / "perft" / "perft.epd", skip_invalid=True)
    assert [remark.line for remark in book.remarks] == [51]
