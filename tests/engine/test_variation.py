"""The principal variation, `seldepth`, and searches among some of the moves."""

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import OptionError, PositionError, Searcher
from engine.evaluations.score import static_score
from engine.reference import base_order
from engine.reference.rules import history_moves
from tests.boards import NAMED, played
from tests.engine.test_search_properties import DEEP, EXACT, SHALLOW

MEMO = {"algorithm": "minimax", "table": "memo"}


@settings(max_examples=400)
@given(SHALLOW | DEEP, EXACT | st.sampled_from([{"algorithm": "minimax"}, MEMO]), st.booleans())
def test_the_line_is_legal_reaches_the_horizon_and_ends_where_the_score_comes_from(case, options, again):
    board, depth = case
    searcher = Searcher(depth=depth, **options | {"keep": "game" if again else "move", "table_mb": 16})
    found = searcher.search(board)
    if again:  # Now the table answers at once, and holds the whole line.
        found = searcher.search(board)
    assert found.pv[0] == found.move
    drawing, returning = history_moves(board, "third")
    if found.move in drawing or (found.move in returning and (len(found.pv), found.score) == (1, 0)):
        assert (len(found.pv), found.score) == (1, 0)
        return
    for move in found.pv:
        assert board.is_legal(move)
        board.push(move)
    plies = len(found.pv)
    if board.is_checkmate():
        value = plies - 30_000
    elif plies < depth:
        assert board.is_stalemate()
        value = 0
    else:
        value = static_score(board, searcher.options.evaluation)
    assert found.score == value * (-1) ** plies


def test_seldepth_is_the_deepest_ply_of_this_search_alone():
    searcher = Searcher(depth=1, quiescence=True, evaluation="material")
    # 1. Rxd5 Rxd5 2. Rxd5 is the only line of captures.
    fens = "3rk3/8/8/3n4/8/8/3R4/3RK3 w - - 0 1", "8/8/4k3/8/8/8/8/4K3 w - - 0 1"
    assert [searcher.search(chess.Board(fen)).seldepth for fen in fens * 2] == [3, 1, 3, 1]
    assert Searcher(depth=5).search(chess.Board()).seldepth == 5
    unfinished = Searcher(nodes=200, algorithm="minimax").search(chess.Board())
    assert (unfinished.depth, unfinished.seldepth, len(unfinished.pv)) == (1, 2, 1)


@settings(max_examples=60)
@given(SHALLOW, EXACT, st.randoms(use_true_random=False))
def test_a_search_among_some_moves_finds_the_best_of_them(case, options, rng):
    board, depth = chess.Board(case[0].epd()), max(case[1], 2)
    moves = rng.sample(base_order(board), min(3, board.legal_moves.count()))

    def worth(move):
        after = board.copy()
        after.push(move)
        if not any(after.legal_moves):
            return 29_999 if after.is_check() else 0
        reply = Searcher(algorithm="minimax", depth=depth - 1).search(chess.Board(after.epd())).score
        return -reply + (0 if abs(reply) < 29_000 else -1 if reply < 0 else 1)

    searcher = Searcher(depth=depth, **options | {"keep": "game"})
    searcher.search(board)
    found = searcher.search(board, moves)
    assert found.move in moves
    assert found.score == worth(found.move) == max(map(worth, moves))


def test_a_recalled_move_yields_to_the_moves_given():
    searcher, board = Searcher(depth=3, recall=True), chess.Board(NAMED["italian"])
    for move in searcher.search(board).pv[:2]:
        board.push(move)
    only = base_order(board)[0]
    assert searcher.search(board, [only])[::2][:2] == (only, 3)


def test_moves_that_cannot_be_searched_are_refused():
    for moves in ([], [chess.Move.from_uci("e2e4")]):
        with pytest.raises(PositionError, match="some of the legal moves"):
            Searcher().search(played("e4"), moves)
    with pytest.raises(OptionError, match="backend: compiled"):
        Searcher(backend="reference").search(chess.Board(), [chess.Move.from_uci("e2e4")])


def test_a_mate_that_the_table_knows_has_its_whole_line():
    searcher = Searcher(preset="modern", nodes=10**6, sure_mates=False)  # So it stops short of the mate's depth.
    board = chess.Board("8/8/8/8/8/2k5/8/K2Q3R w - - 0 1")
    first = searcher.search(board)
    again = searcher.search(board)
    for move in again.pv:
        board.push(move)
    assert again.depth < len(again.pv) == 30_000 - first.score and board.is_checkmate()
