"""When the game's history makes a draw."""

import random

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Searcher
from engine.evaluations.score import static_score
from engine.reference.rules import history_moves
from tests.boards import played, wander
from tests.engine import mcts_model, techniques_model
from tests.engine.test_search_properties import EXACT, SHARED_BY_BACKENDS, untimed

BACK_RANK = "3r2k1/1p3ppp/8/8/8/8/PP3PPP/4R1K1 b - - 0 30"
THERE_AND_BACK = "Rd7 Kf1 Rd8 Kg1"
ENDINGS = [
    "4k3/8/8/p7/P7/8/8/4K2R w K - 0 1",
    "k7/8/8/1p1p1p1p/1P1P1P1P/8/8/K7 w - - 80 1",
    "6k1/5ppp/8/8/8/8/2n2PPP/3R2K1 w - - 0 1",
    "8/8/4k3/8/2p5/8/1P2K3/8 w - - 90 70",
]
RULES = st.sampled_from(["third", "second"])


def shuffled(fen, plies, seed):
    """A game in which each side often takes its last move back, and that is not yet over."""
    board, rng = chess.Board(fen), random.Random(seed)
    for _ in range(plies):
        moves = sorted(board.legal_moves, key=str)
        back = [m for m in moves for own in board.move_stack[-2:-1] if m == chess.Move(own.to_square, own.from_square)]
        board.push(rng.choice(back if back and rng.random() < 0.8 else moves))
        if not any(board.legal_moves) or board.is_repetition(3) or board.halfmove_clock >= 100:
            board.pop()
    return board


GAMES = st.builds(shuffled, st.sampled_from(ENDINGS), st.integers(3, 14), st.integers(0, 10**6))


def times_after(board, move):
    """How often the position after the move has stood, by a replay of the game."""
    replay, keys = board.root(), [board.root().epd()]
    for own in [*board.move_stack, move]:
        replay.push(own)
        keys.append(replay.epd())
    return keys.count(keys[-1]), replay


@pytest.mark.parametrize("options", [{}, {"backend": "reference"}, {"draws": "tree"}, {"preset": "modern"}])
def test_a_move_that_allows_mate_is_no_draw_because_its_position_has_stood_once(options):
    board = played(THERE_AND_BACK, BACK_RANK)
    found = Searcher(depth=4, **options).search(board)
    assert found.move.uci() != "d8d7"
    if options != {"preset": "modern"}:
        assert found.score == Searcher(depth=4).search(chess.Board(BACK_RANK)).score < 0


@pytest.mark.parametrize("options", [{}, {"backend": "reference"}, {"draws": "tree"}])
@pytest.mark.parametrize(("moves", "rule"), [(THERE_AND_BACK, "second"), (f"{THERE_AND_BACK} " * 2, "third")])
def test_the_side_that_is_behind_takes_the_draw_that_its_rule_gives(options, moves, rule):
    found = Searcher(depth=3, repetition=rule, **options).search(played(moves, BACK_RANK))
    assert (found.move.uci(), found.score) == ("d8d7", 0)


def test_a_return_is_worth_its_search_but_no_more_than_a_draw():
    losing = Searcher(depth=4).search(played(THERE_AND_BACK, BACK_RANK), [chess.Move.from_uci("d8d7")])
    assert losing.score == 2 - 30_000
    winning = Searcher(depth=3, table="on").search(
        played("Rd7 Kf1 Rd8 Kg1 Rd7", BACK_RANK), [chess.Move.from_uci("g1f1")]
    )
    assert (winning.score, len(winning.pv)) == (0, 1)
    assert winning.nodes > 1


@pytest.mark.parametrize("options", [{"deepening": True}, {"deepening": True, "algorithm": "pvs", "table": "deep"}])
def test_a_drawing_move_is_one_node_of_each_iteration(options):
    board, move = played(f"{THERE_AND_BACK} " * 2, BACK_RANK), chess.Move.from_uci("d8d7")
    assert Searcher(depth=5, **{"table": "on"} | options).search(board, [move]).nodes == 5


@settings(max_examples=300)
@given(GAMES, RULES)
def test_the_moves_that_depend_on_history_equal_trying_every_move(board, rule):
    drawing, returning = set(), set()
    for move in board.legal_moves:
        times, after = times_after(board, move)
        if times >= (2 if rule == "second" else 3) or (after.halfmove_clock >= 100 and not after.is_checkmate()):
            drawing.add(move)
        elif times == 2:
            returning.add(move)
    assert tuple(map(set, history_moves(board, rule))) == (drawing, returning)


@pytest.mark.parametrize(
    ("fen", "moves", "move", "returns"),
    [
        ("4k3/8/8/8/8/8/8/4K2R w - - 0 1", "Rh2 Kd8 Rh1", "Ke8", True),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "Rh2 Kd8 Rh1", "Ke8", False),  # The right to castle is gone.
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "Rh2 Kd8 Rh1 Ke8 Rh2", "Kd8", True),
        ("4k3/8/8/8/8/8/8/4K2R w Qk - 0 1", "Rh2 Kd8 Rh1", "Ke8", True),  # Those rights were never real.
        ("3k4/8/8/8/8/8/8/4K2R w K - 0 1", "O-O Kc8 Kg2 Kd8", "Kg1", True),
        ("4k3/3p4/8/8/4P3/8/8/4K2R b - - 0 1", "d5 Rh2 Kd8 Rh1", "Ke8", True),
        ("4k3/3p4/8/4P3/8/8/8/4K2R b - - 0 1", "d5 Rh2 Kd8 Rh1", "Ke8", False),  # So is the capture en passant.
        ("2k1r3/3p4/8/4P3/8/8/8/4K2Q b - - 0 1", "d5 Qh2 Kb8 Qh1", "Kc8", True),  # A pinned pawn never had it.
        ("4k3/8/8/8/8/8/8/4K2R w - - 0 1", "-- Kd8 --", "Ke8", True),
    ],
)
def test_a_position_returns_only_with_the_same_rights(fen, moves, move, returns):
    board = played(moves, fen)
    move = board.parse_san(move)
    assert history_moves(board, "second").drawing.count(move) == returns
    assert (Searcher(depth=1, repetition="second").search(board, [move]).score == 0) == returns


def test_castling_in_chess960_is_never_taken_back():
    board = chess.Board("4k3/8/8/8/8/8/8/5KR1 w G - 0 1", chess960=True)
    searcher, scores = Searcher(depth=1, repetition="second"), []
    for san in ["O-O", "Kd8", "Kh1", "Ke8", "Kg1"]:
        move = board.parse_san(san)
        scores.append(searcher.search(board, [move]).score)
        board.push(move)
    assert [score == 0 for score in scores] == [False] * 4 + [True]


@settings(max_examples=200)
@given(GAMES, st.integers(1, 3), EXACT)
def test_every_exact_search_gives_the_score_of_the_rule_written_out(board, depth, options):
    searcher = Searcher(depth=depth, **options)

    def value(board, depth, ply):
        if board.is_checkmate():
            return ply - 30_000
        if depth == 0:
            return static_score(board, searcher.options.evaluation)
        found = (
            Searcher(algorithm="minimax", depth=depth).search(chess.Board(board.epd())).score
            if any(board.legal_moves)
            else 0
        )
        return found if abs(found) < 29_000 else found - ply if found > 0 else found + ply

    def worth(move):
        times, after = times_after(board, move)
        if times >= 3 or (after.halfmove_clock >= 100 and not after.is_checkmate()):
            return 0
        score = -value(after, depth - 1, 1)
        return min(score, 0) if times == 2 else score

    found = searcher.search(board)
    assert found.score == worth(found.move) == max(map(worth, board.legal_moves))


@settings(max_examples=60)
@given(GAMES, st.integers(1, 3), SHARED_BY_BACKENDS, RULES)
def test_the_backends_agree_in_games_that_repeat(board, depth, options, rule):
    compiled, reference = (
        Searcher(depth=depth, repetition=rule, backend=own, **options) for own in ("compiled", "reference")
    )
    assert untimed(compiled.search(board)) == untimed(reference.search(board))


@settings(max_examples=60)
@given(GAMES, st.integers(3, 4), RULES)
def test_draws_in_the_tree_equal_the_model(board, depth, rule):
    searcher = Searcher(depth=depth, draws="tree", repetition=rule)
    found = searcher.search(board)
    model = techniques_model.Model(board, searcher.options.evaluation, draws="tree", repetition=rule)
    assert (found.move, found.score, found.nodes) == model.search(depth)


def test_a_pinned_capture_en_passant_sets_a_position_apart_in_the_tree():
    board = played("d5 Qh2 Kb8", "2k1r3/3p4/8/4P3/8/8/8/4K2Q b - - 0 1")
    searcher = Searcher(depth=2, draws="tree", repetition="second")
    assert searcher.search(board, [board.parse_san("Qh1")]).score > 0  # Kc8 would else draw.


@settings(max_examples=20)
@given(GAMES, RULES)
def test_draws_in_mcts_equal_the_model(board, rule):
    found = Searcher(algorithm="mcts", nodes=1500, tree_mb=1, repetition=rule).search(board)
    expected = mcts_model.Model(board, nodes=1500, repetition=rule).search()
    assert {key: getattr(found, key) for key in expected} == expected


def test_a_kept_table_does_not_let_the_winning_side_walk_into_a_repetition():
    thrown = []
    for seed in range(20):
        board = chess.Board(wander(chess.STARTING_FEN, 4, seed).fen())
        strong, weak = (Searcher(preset="modern", depth=depth, table_mb=1) for depth in (7, 3))
        while not (board.is_game_over() or board.is_repetition(3) or board.ply() > 120):
            found = (strong if board.turn else weak).search(board)
            board.push(found.move)
            if not board.turn and found.score > 100 and history_moves(board, "third").drawing:
                thrown.append(board.fen())
    assert thrown == []
