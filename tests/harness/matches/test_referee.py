import chess
import pytest

from harness import Reply
from harness.matches.referee import Rules, play_game


class Script:
    """Plays both sides from a list of SAN moves, with White's view of the score beside each."""

    declines_finished_games = False
    spent_ns = None

    def __init__(self, moves, scores=None):
        self.moves, self.scores = moves.split(), scores

    def new_game(self, seed):
        pass

    def play(self, board):
        at = len(board.move_stack)
        score = self.scores[at] if self.scores else None
        return Reply(board.parse_san(self.moves[at]), score if score is None or board.turn else -score)


def play(moves, fen=chess.STARTING_FEN, scores=None, **rules):
    script = Script(moves, scores)
    game = play_game(script, script, fen, Rules(**rules), 0)
    return len(game.plies), game.white_score, game.termination


def test_an_illegal_en_passant_capture_does_not_make_a_position_different():
    fen = "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1"
    assert play("h5 Rh6 Rh7 Re6 Rg7 Rh6 Rh7 Re6 Rg7 Rh6", fen) == (9, 0.5, "threefold_repetition")


@pytest.mark.parametrize(
    ("fen", "moves", "expected"),
    [
        (chess.STARTING_FEN, "f3 e5 g4 Qh4#", (4, 0, "checkmate")),
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 " * 3, (8, 0.5, "threefold_repetition")),
        ("k7/8/1K6/8/8/8/8/2Q5 w - - 0 1", "Qc7", (1, 0.5, "stalemate")),
        ("k7/8/8/8/8/8/r7/KN6 w - - 0 1", "Kxa2", (1, 0.5, "insufficient_material")),
        ("7k/8/8/8/8/8/8/R3K3 w - - 98 80", "Ra2 Kg8 Ra3", (2, 0.5, "fifty_moves")),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8#", (1, 1, "checkmate")),
    ],
)
def test_games_end_by_the_laws_when_it_has_happened(fen, moves, expected):
    assert play(moves, fen) == expected


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        ("4r1k1/8/8/8/8/8/4R3/4K3 w - - 0 1", "e2d2"),
        ("4r1k1/8/8/8/8/8/P7/4K3 w - - 0 1", "a2a3"),
        ("8/8/8/8/8/4k3/P7/4K3 w - - 0 1", "e1e2"),
        ("5rk1/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1"),
        ("4r1k1/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1"),
        ("6k1/8/8/K2pP2r/8/8/8/8 w - d6 0 1", "e5d6"),
    ],
)
def test_a_move_that_exposes_the_king_loses_and_is_not_recorded(fen, move):
    script = Script("")
    script.play = lambda board: Reply(chess.Move.from_uci(move))
    game = play_game(script, script, fen, Rules(), 0)
    assert (game.plies, game.white_score, game.termination) == ([], 0, "illegal_move")
    assert game.detail == f"white: played {move} in {chess.Board(fen).fen()}"


def test_the_ply_limit_draws_unless_the_last_move_mates():
    assert play("f3 e5 g4 Qh4#", max_plies=3) == (3, 0.5, "max_plies")
    assert play("f3 e5 g4 Qh4#", max_plies=4) == (4, 0, "checkmate")


QUIET = "a3 a6 b3 b6 c3 c6 d3 d6"


@pytest.mark.parametrize(
    ("scores", "rule", "expected"),
    [
        ([0, -950, -950, -950, 0, 0, 0, 0], {"resign": (3, 900)}, (4, 0, "adjudicated_resign")),
        ([950, 950, 100, 950, 950, 950, 0, 0], {"resign": (3, 900)}, (6, 1, "adjudicated_resign")),
        ([950, -950] * 4, {"resign": (2, 900)}, (8, 0.5, "max_plies")),
        ([950, None] * 4, {"resign": (2, 900)}, (8, 0.5, "max_plies")),
        ([5] * 8, {"draw": (5, 2, 10)}, (5, 0.5, "adjudicated_draw")),
        ([5, 5, 50, 5, -5, 5, 5, 5], {"draw": (0, 3, 10)}, (6, 0.5, "adjudicated_draw")),
    ],
)
def test_adjudication_needs_both_sides_to_agree_for_a_streak(scores, rule, expected):
    assert play(QUIET, scores=scores, max_plies=8, **rule) == expected
