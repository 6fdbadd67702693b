"""Chess960 in the engine, against python-chess and published counts."""

import random
import re

import chess
import pytest

import engine
from engine.reference import base_order
from engine.searcher import transcribe
from tests.plugins import BACKENDS, outcome, write_plugin


def back_ranks(seed):
    """Kings and rooks anywhere on their first ranks, with a few other pieces about them."""
    rng = random.Random(seed)
    while True:
        board = chess.Board(None, chess960=True)
        for color, rank in ((chess.WHITE, 0), (chess.BLACK, 56)):
            for file, piece in zip(sorted(rng.sample(range(8), 3)), "rkr", strict=True):
                board.set_piece_at(rank + file, chess.Piece(chess.PIECE_SYMBOLS.index(piece), color))
        board.castling_rights, board.turn = board.rooks, rng.random() < 0.5
        for square in rng.sample([*range(16), *range(48, 64)], 5):
            if not board.piece_at(square):
                board.set_piece_at(square, chess.Piece.from_symbol(rng.choice("PNBRRQpnbrrq")))
        board.castling_rights &= ~rng.choice([0, 0, *(1 << own for own in chess.scan_forward(board.rooks))])
        if board.is_valid() and any(board.legal_moves):
            return board


def test_perft_equals_the_published_counts_of_all_960_positions(public_data):
    suite = (public_data / "chess960" / "chess960.perft").read_text()
    cases = re.findall(r"^epd (.*)\n(?:perft [123] .*\n)*perft 4 (\d+)", suite, re.MULTILINE)
    assert len(cases) == 960
    assert [fen for fen, count in cases if engine.perft(chess.Board(fen, chess960=True), 4) != int(count)] == []


def test_moves_and_their_text_equal_python_chess_in_games_that_castle_when_they_can():
    castled = set()
    for seed in range(600):
        board, rng, expected = back_ranks(seed), random.Random(seed), []
        while len(expected) < 6 and (moves := base_order(board)):
            assert engine.legal_moves(board) == moves, board.fen()
            move = rng.choice([*filter(board.is_castling, moves)] or moves)
            castled |= {move.uci()} if board.is_castling(move) else set()
            expected.append(f"{board.fen()},{move.uci()},{board.san(move)},{len(moves)}")
            board.push(move)
        assert transcribe(board.root(), board.move_stack) == expected
    assert {"g1h1", "f1g1", "c8a8", "b8a8", "b1d1", "e1h1", "e1g1"} <= castled


SEEING = """
    COUNTERS = ("sum",)

    def note(node, *numbers):
        for number in numbers:
            node.counters.sum = (node.counters.sum * 31 + number % 1000003) % 10**9

    def order(node, move):
        note(node, move.to_square, node.is_capture(move), node.gives_check(move), node.see(move), node.static_score)
        for color in (False, True):
            note(node, node.has_kingside_castling_rights(color), node.has_queenside_castling_rights(color))
        note(node, node.move_count(not node.turn))
        return 0
"""


@pytest.mark.parametrize("options", [{}, {"killer": "recent", "captures": "see", "history": True}])
def test_a_plugin_sees_the_same_in_both_backends(tmp_path, options):
    plugin = write_plugin(tmp_path, SEEING)
    searchers = [engine.Searcher(depth=2, backend=backend, plugin=plugin, **options) for backend in BACKENDS]
    for board in map(back_ranks, range(40)):
        compiled, plain = (outcome(searcher.search(board)) for searcher in searchers)
        assert compiled == plain, board.fen()


@pytest.mark.parametrize("options", [{"depth": 3}, {"preset": "modern"}, {"algorithm": "mcts", "nodes": 2000}])
def test_one_searcher_mates_by_castling_in_both_spellings(options):
    searcher = engine.Searcher(**options)
    fen = "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1"
    for chess960, spelled in ((True, "e1h1"), (False, "e1g1")):
        move = chess.Move.from_uci(spelled)
        found = searcher.search(chess.Board(fen, chess960=chess960), [move])
        assert (found.move, found.score) == (move, 29_999)


def test_a_fen_is_read_as_chess960_if_its_castling_rights_need_that():
    fen = "k7/8/8/8/8/8/8/5KR1 w K - 0 1"
    assert engine.Searcher(depth=1).search(fen).legal_moves == chess.Board(fen).legal_moves.count() + 1


def test_rights_left_over_after_castling_make_no_chess960():
    fen = "r5k1/8/8/8/8/8/8/R5K1 w KQkq - 0 1"
    assert engine.Searcher(depth=1).search(fen).legal_moves == chess.Board(fen).legal_moves.count() == 17
