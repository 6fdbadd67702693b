"""Lines of moves as they are published and typed."""

import random

import chess
import pytest

from harness import InputError
from harness.books import read_positions
from tests.boards import played
from tests.harness.books.test_books import read


def fens(book):
    return [position.fen for position in book.positions]


@pytest.mark.parametrize(
    "text",
    [
        *("1 e4 e5 2 Nf3", "1e4 e5 2Nf3", "1. e4 e5 2. Nf3*", "1. e4 e5 2. Nf31-0", "1. e4 e5 2. Nf3+- 1–0"),
        *("1. e4 1. e5 2. Nf3", "1. e4 1. ... e5 2. ♘f3 1/2", "1 e4 (1 d4 d5) 1... e5 (1... c5 *) 2 Nf3\n"),
    ],
    ids=ascii,
)
def test_ways_to_write_one_game(tmp_path, text):
    assert fens(read(tmp_path, "a.pgn", text)) == [played("e4 e5 Nf3").fen()]


@pytest.mark.parametrize("first", ["e4", "e4 e5", "e4 e5 Nf3"])
@pytest.mark.parametrize("between", ["\n\n1. ", " 1.", "\n1 ", '\n[Event "?"]\n1. '])
def test_games_need_no_result_between_them(tmp_path, first, between):
    assert fens(read(tmp_path, "a.pgn", f"1. {first}{between}d4 d5")) == [played(first).fen(), played("d4 d5").fen()]


@pytest.mark.parametrize("fault", ["-- Nc6", "Ke3", "Sf3", "Nf3 )", "Nf3 {open", "Nf3 (2. d4"])
def test_a_fault_counts_only_within_the_plies_that_are_used(tmp_path, fault):
    (path := tmp_path / "a.pgn").write_text(f'[Event "?"]\n1. e4 e5 2. {fault} *\n\n[Event "?"]\n1. d4 d5 *')
    assert fens(read_positions(path, 2)) == [played("e4 e5").fen(), played("d4 d5").fen()]
    assert fens(read_positions(path, 2, skip_invalid=True)) == [played("d4 d5").fen()]
    with pytest.raises(InputError):
        read_positions(path, 4)


@pytest.mark.parametrize("text", ["e4 e5 Nf3\ne4 c5", "1. e4 e5 2. Nf3 (2. d4 *\n1. d4 d5 *"])
def test_a_late_fault_that_hides_other_games_counts(tmp_path, text):
    (path := tmp_path / "a.pgn").write_text(text)
    with pytest.raises(InputError):
        read_positions(path, 2)


def test_games_that_cannot_be_told_apart_get_a_message(tmp_path):
    notes = []
    read(tmp_path, "a.pgn", "e4 e5\nd4 d5\n").as_openings(notes)
    assert "line 2: d4 is read as going on with the game above" in notes[0]
    with pytest.raises(InputError, match="line 3: the moves start again"):
        read(tmp_path, "a.pgn", f'[FEN "{played("a3 a6").fen()}"]\n1. e4 e5\n1. d4 d5')


@pytest.mark.parametrize(
    "bad",
    ["1. e4 e5 2. Ke3 Nc6 *", "1. e4 {open *", "1. e4 (1. d4 *", "1. e4 ) e5 *", '[Variant "Horde"] *', "[FEN x]\n*"],
)
def test_skip_invalid_drops_the_bad_game_alone(tmp_path, bad):
    games = ["1. e4 e5 *", bad, "1. c4 {good} c5 *"]
    (tmp_path / "a.pgn").write_text("".join(f'[Event "?"]\n{game}\n\n' for game in games))
    with pytest.raises(InputError, match="skip_invalid"):
        read_positions(tmp_path / "a.pgn")
    book = read_positions(tmp_path / "a.pgn", skip_invalid=True)
    assert (fens(book), len(book.remarks)) == ([played("e4 e5").fen(), played("c4 c5").fen()], 1)


@pytest.mark.parametrize("plies", [None, 2])
def test_games_that_share_moves_keep_their_own_ends(tmp_path, plies):
    rng, games = random.Random(1), []
    for _ in range(60):
        board = chess.Board()
        for _ in range(rng.randrange(1, 7)):
            board.push(rng.choice(list(board.legal_moves)[:2]))
        games.append(board.move_stack)
    text = "".join(f"{chess.Board().variation_san(moves)} *\n" for moves in games)
    expected = [played(" ".join(map(str, moves[:plies]))).fen() for moves in games]
    assert fens(read(tmp_path, "a.pgn", text, plies)) == expected


def test_a_repetition_is_seen_through_shared_moves(tmp_path):
    book = read(tmp_path, "a.pgn", ("Nf3 Nf6 Ng1 Ng8 " * 4 + "*\n") * 3)
    assert {position.over for position in book.positions} == {chess.Termination.FIVEFOLD_REPETITION}


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (['"Open', "b", "c"], ['"Open', "b", "c"]),
        (['"Open', "b", 'Shut"'], ['"Open', "b", 'Shut"']),
        (["a", "b", '"Open'], ["a", "b", '"Open']),
        (['"a, ""b"""', '"two \nlines"', 'c "d"'], ['a, "b"', "two lines", 'c "d"']),
    ],
)
def test_a_quote_in_a_tsv_swallows_no_row(tmp_path, cells, names):
    moves = ["e4", "d4", "c4"]
    text = "name\tpgn\n" + "".join(f"{cell}\t1. {move}\n" for cell, move in zip(cells, moves, strict=True))
    book = read(tmp_path, "a.tsv", text)
    assert ([p.name for p in book.positions], fens(book)) == (names, [played(move).fen() for move in moves])


def test_a_quote_in_the_last_column_swallows_no_row(tmp_path):
    book = read(tmp_path, "a.tsv", 'pgn\n"1. e4\n1. d4\n')
    assert fens(book) == [played("e4").fen(), played("d4").fen()]
