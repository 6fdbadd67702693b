"""Won endings are won, and dead ones are known. The tablebase is the judge."""

import random

import chess
import pytest
from chess import syzygy

from benchmarks.endings import play_out
from engine import Searcher
from engine.evaluations.presets import PRESETS
from tests.engine.techniques_model import Model

BOTH = pytest.mark.parametrize("preset", ["modern", "neural"])


@pytest.fixture
def tables(public_data):
    with syzygy.open_tablebase(str(public_data / "syzygy")) as own:
        yield own


@BOTH
@pytest.mark.parametrize("fen", ["8/7k/8/8/8/8/3P4/4K3 w - - 0 1", "8/2N5/1K6/8/8/3B4/8/6k1 w - - 0 1"])
def test_it_mates_no_later_than_it_announced(tables, preset, fen):
    board, kept = play_out(tables, chess.Board(fen), preset)
    assert board.is_checkmate() and kept


@BOTH
def test_it_does_not_take_into_the_wrong_bishop_s_draw(preset):
    assert Searcher(preset=preset, nodes=200_000).search("7k/8/7p/6P1/8/3B4/4K3/8 w - - 0 1").move.uci() == "g5g6"


def test_the_rules_are_those_of_the_manual():
    draw, searcher, tried = random.Random(1), Searcher(depth=1, endings=True), 0
    while tried < 1500:
        men = "Kk" + draw.choice(["", "", "", "p", "n", "b", "r", "q", "pp", "rbp"])
        men += draw.choice(["P", "PP", "N", "NN", "B", "BB", "BP", "BP", "BPP", "NP", "BN", "BNP", "R", "Q", "QNP"])
        squares = [own for own in chess.SQUARES if tried % 2 or chess.square_file(own) in (0, 1, 7)]
        board = chess.Board(None)
        board.set_piece_map(dict(zip(draw.sample(squares, len(men)), map(chess.Piece.from_symbol, men), strict=True)))
        board.turn = draw.random() < 0.5
        if board.is_valid() and any(board.legal_moves):
            board, tried = draw.choice([board, board.mirror()]), tried + 1
            expected = Model(board, PRESETS["standard"], endings="on").search(1)
            assert searcher.search(board)[:2] == expected[:2], board.fen()
