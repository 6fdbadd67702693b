"""Positions for tests."""

import random

import chess
from hypothesis import strategies as st

NAMED = {
    "start": chess.STARTING_FEN,
    "kiwipete": "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "italian": "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/2P2N2/PP1P1PPP/RNBQK2R b KQkq - 0 4",
    "rook-ending": "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "promotions": "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "back-rank": "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1",
}
ALL_MOVES_LOSE = "5Q2/8/8/4K2k/4P2P/3b4/8/6R1 b - - 0 1"
MATES = [ALL_MOVES_LOSE, "7k/8/5K2/8/8/8/8/6R1 w - - 0 1", "k7/8/1K6/8/8/8/8/2Q5 w - - 0 1", NAMED["back-rank"]]
ENDINGS = [NAMED["rook-ending"], NAMED["promotions"], "8/8/4k3/8/2p5/8/1P2K3/8 w - - 95 70"]
MIDDLEGAMES = [NAMED["kiwipete"], NAMED["italian"], NAMED["start"]]


def wander(fen, plies, seed):
    """The board after up to `plies` random moves. It always has a legal move."""
    board, rng = chess.Board(fen), random.Random(seed)
    for _ in range(plies):
        board.push(rng.choice(sorted(board.legal_moves, key=str)))
        if not any(board.legal_moves):
            board.pop()
    return board


def boards(fens=(*MIDDLEGAMES, *ENDINGS, *MATES), plies=24):
    return st.builds(wander, st.sampled_from(list(fens)), st.integers(0, plies), st.integers(0, 10**6))


def played(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    for san in moves.split():
        board.push_san(san)
    return board


CASTLINGS = {
    f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/{rank.upper()} w {rights} -": san
    for rank, rights, san in [
        ("1r4kr", "KQkq", "O-O"),
        ("r4kr1", "KQkq", "O-O"),
        ("rk5r", "Qq", "O-O-O"),
        ("r3k2r", "KQkq", "O-O"),
        ("rr2k3", "Bb", "O-O-O"),
    ]
}
"""In Chess960: the king stays, swaps with the rook, steps away from it, moves as usual, or takes the inner rook."""
