"""`every` takes positions from all through a file's games. python-chess's own PGN reader says which."""

import io
import random

import chess
import chess.pgn
import pytest

from harness import InputError
from harness.books.position import game_of
from harness.config import load_config

STARTS = [
    chess.STARTING_FEN,
    "r3k2r/1p4P1/8/2P5/5p2/8/1p2P1P1/R3K2R b KQkq - 3 20",
    "8/8/8/3k4/8/2n5/1R6/K7 w - - 90 70",
]


def random_games(count):
    chooser, games = random.Random(3), []
    for number in range(count):
        board = chess.Board(STARTS[number % 3])
        while len(board.move_stack) < 40 and (moves := list(board.legal_moves)):
            special = [move for move in moves if board.is_castling(move) or board.is_zeroing(move)]
            few = moves[:2] if board.ply() < 4 else special if special and chooser.random() < 0.5 else moves
            board.push(chooser.choice(few))
        games.append(str(chess.pgn.Game.from_board(board)))
    return "\n\n".join(games)


def experiment(folder, text, name="games.pgn", **keys):
    (folder / name).write_text(text)
    return load_config({"entrants": [{"depth": 1}], "positions": {"file": folder / name, **keys}})


@pytest.mark.parametrize(("every", "plies"), [(1, None), (7, None), (3, 12)])
def test_the_positions_are_those_that_python_chess_goes_through(tmp_path, every, plies):
    text, expected = random_games(18), {}
    file = io.StringIO(text)
    for number, game in enumerate(iter(lambda: chess.pgn.read_game(file), None), 1):
        board = game.board()
        for ply, move in enumerate(list(game.mainline_moves())[:plies], 1):
            board.push(move)
            if ply % every == 0 and not board.is_game_over() and board.halfmove_clock < 100:
                expected.setdefault(board.epd(), (f"game{number}-ply{ply}", board.fen(), number))
    suite = experiment(tmp_path, text, every=every, plies=plies).suite
    assert [(position.name, position.fen, game_of(position.name)) for position in suite] == list(expected.values())


def test_a_bad_game_keeps_its_number_and_the_notes_count_what_is_left_out(tmp_path):
    text = "1. f3 e5 2. g4 Qh4# 0-1\n1. d4 d5 2. Ke5 *\n1. f3 e5 2. Kf2 d5 *\n"
    found = experiment(tmp_path, text, every=2, skip_invalid=True)
    assert [position.name for position in found.suite] == ["game1-ply2", "game3-ply4"]
    notes = "\n".join(found.notes)
    assert "skipped 1 game as invalid" in notes
    assert "gives 2 positions, leaving out 1 repeated and 1 finished" in notes
    assert "one side to move" in notes


def test_a_table_of_openings_has_lines_of_moves_too(tmp_path):
    found = experiment(tmp_path, "eco\tname\tpgn\nC20\tOpen\t1. e4 e5\nB20\tSicilian\t1. e4 c5\n", "a.tsv", every=1)
    assert [position.name for position in found.suite] == ["game1-ply1", "game1-ply2", "game2-ply2"]


@pytest.mark.parametrize(
    ("name", "text", "keys", "cause"),
    [
        ("a.epd", chess.STARTING_FEN, {}, "a .epd file holds none"),
        ("a.bin", "", {}, "a .bin file holds none"),
        ("a.pgn", "1. e4 e5 *", {}, "no game goes on after 5 plies"),
        ("a.pgn", "1. e4 e5 *", {"plies": 4}, "no position within plies: 4"),
        ("a.pgn", "", {"file": None, "from": "matches"}, "every goes with a file of games"),
    ],
)
def test_where_it_can_give_nothing_it_says_why(tmp_path, name, text, keys, cause):
    with pytest.raises(InputError, match=cause):
        experiment(tmp_path, text, name, every=5, **keys)
