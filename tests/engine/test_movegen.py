import random

import chess
import chess.variant
import pytest

import engine
from engine.reference import base_order
from engine.searcher import transcribe
from tests.boards import NAMED


@pytest.mark.parametrize("name", NAMED)
def test_move_lists_equal_python_chess_over_random_games(name):
    rng = random.Random(name)
    for _ in range(15):
        board = chess.Board(NAMED[name])
        while board.ply() < 120:
            moves = engine.legal_moves(board)
            assert moves == base_order(board), board.fen()
            if not moves:
                break
            board.push(rng.choice(moves))


# Counts from the Chess Programming Wiki, "Perft Results".
@pytest.mark.parametrize(
    ("fen", "depth", "count"),
    [
        (NAMED["start"], 0, 1),
        (NAMED["start"], 1, 20),
        (NAMED["start"], 5, 4_865_609),
        (NAMED["kiwipete"], 4, 4_085_603),
        (NAMED["rook-ending"], 6, 11_030_083),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 5, 15_833_292),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
    ],
)
def test_perft_equals_published_counts(fen, depth, count):
    assert engine.perft(chess.Board(fen), depth) == count


def test_perft_equals_the_public_suite(public_data):
    checked = 0
    for line in (public_data / "perft" / "perft.epd").read_text().splitlines():
        fen, *cells = line.split(";")
        for depth, count in (cell.split() for cell in cells):
            if int(count) < 200_000_000:
                assert engine.perft(chess.Board(fen.strip()), int(depth[1:])) == int(count), line
                checked += 1
    assert checked > 700


def test_the_position_with_most_moves_fits():
    assert engine.perft(chess.Board("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"), 1) == 218


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("8/8/8/8/8/8/8/8 w - - 0 1", "empty"),
        ("8/8/8/8/8/8/8/K7 w - - 0 1", "king is missing"),
        ("kk6/8/8/8/8/8/8/K7 w - - 0 1", "too many kings"),
        ("k6P/8/8/8/8/8/8/K7 w - - 0 1", "pawn stands"),
        ("k6R/8/8/8/8/8/8/K7 w - - 0 1", "not to move is in check"),
        ("8/8/8/8/8/8/k7/K7 w - - 0 1", "not to move is in check"),
        ("k7/8/8/3P4/8/8/8/K7 w - e6 0 1", "en passant"),
        ("k7/pppp4/8/8/8/NNNNNNNN/NNNNNNNN/K7 w - - 0 1", "more than 16"),
    ],
)
@pytest.mark.parametrize("backend", ["compiled", "reference"])
def test_impossible_positions_are_refused_at_the_door(fen, cause, backend):
    with pytest.raises(engine.PositionError, match=cause):
        engine.Searcher(depth=2, backend=backend).search(chess.Board(fen))


def test_other_variants_are_refused():
    with pytest.raises(engine.PositionError, match="standard chess"):
        engine.perft(chess.variant.AtomicBoard(), 1)


@pytest.mark.parametrize("fen", [*NAMED.values(), "Q2Q3k/8/8/Q2Q4/8/2N1N3/8/K1N1N3 b - - 98 999"])
def test_transcripts_equal_python_chess_over_random_games(fen):
    rng = random.Random(fen)
    for _ in range(25):
        board, expected = chess.Board(fen), []
        while len(expected) < 120 and (moves := list(board.legal_moves)):
            move = rng.choice(moves)
            expected.append(f"{board.fen()},{move.uci()},{board.san(move)},{len(moves)}")
            board.push(move)
        assert transcribe(chess.Board(fen), board.move_stack) == expected


def test_a_transcript_names_both_file_and_rank_where_it_must_and_refuses_an_illegal_move():
    board = chess.Board("7k/8/8/8/Q2Q4/8/8/Q3K3 b - - 0 1")
    moves = [chess.Move.from_uci(move) for move in ("h8h7", "a4d1")]
    assert transcribe(board, moves)[1].split(",")[2] == "Qa4d1"
    with pytest.raises(engine.PositionError, match="not legal"):
        transcribe(board, moves[1:])
