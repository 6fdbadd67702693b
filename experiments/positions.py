"""Test positions for the papers that name none. They follow from a seed and the engine alone."""

import itertools

import chess

import engine
from harness.seeds import Stream

SEED = 1
RANDOM_PLIES, FIRST_PLY, LAST_PLY = 4, 10, 60
METHOD = (
    f"Each position comes from a game of its own, with seed {SEED}: {RANDOM_PLIES} random plies, then the engine "
    f"against itself at depth 2 with quiescence, stopped at a random ply from {FIRST_PLY} to {LAST_PLY}."
)


def sample_positions(count: int) -> list[str]:
    """Distinct FENs of unfinished games. A larger sample starts with the smaller one."""
    player = engine.Searcher(depth=2, quiescence=True, captures="mvv_lva", repetition="second")
    found: dict[str, None] = {}
    games = itertools.count()
    while len(found) < count:
        stream, board = Stream(SEED, "papers", next(games)), chess.Board()
        for ply in range(FIRST_PLY + stream.below(LAST_PLY - FIRST_PLY + 1)):
            if not (moves := engine.legal_moves(board)):
                break
            board.push(moves[stream.below(len(moves))] if ply < RANDOM_PLIES else player.search(board).move)
        if not board.is_game_over():
            found[board.fen()] = None
    return list(found)
