"""What a user would otherwise write or run."""

import contextlib
import subprocess
from time import perf_counter

import chess
import chess.engine

_VALUES = {chess.PAWN: 100, chess.KNIGHT: 300, chess.BISHOP: 300, chess.ROOK: 500, chess.QUEEN: 900}


class _Enough(Exception):
    pass


def python_chess_nodes_per_second(boards: list[chess.Board], depth: int, nodes_each: int) -> float:
    """A plain alpha-beta that counts material. It would take minutes, so each search is cut off early."""
    nodes = budget = 0

    def alphabeta(board: chess.Board, depth: int, alpha: int, beta: int) -> int:
        nonlocal nodes
        if nodes >= budget:
            raise _Enough
        if depth == 0:
            us, them = board.turn, not board.turn
            return sum(
                value * (board.pieces_mask(kind, us).bit_count() - board.pieces_mask(kind, them).bit_count())
                for kind, value in _VALUES.items()
            )
        for move in board.legal_moves:
            board.push(move)
            nodes += 1
            alpha = max(alpha, -alphabeta(board, depth - 1, -beta, -alpha))
            board.pop()
            if alpha >= beta:
                break
        return alpha

    start = perf_counter()
    for board in boards:
        budget = nodes + nodes_each
        with contextlib.suppress(_Enough):
            alphabeta(board.copy(), depth, -30_000, 30_000)
    return nodes / (perf_counter() - start)


def stockfish_perft(program: str, fen: str, depth: int) -> tuple[int, float]:
    """The count, and the seconds that `go perft` took. Start-up is not timed."""
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        print(f"position fen {fen}\nisready", file=process.stdin, flush=True)
        next(line for line in process.stdout if line.startswith("readyok"))
        start = perf_counter()
        print(f"go perft {depth}", file=process.stdin, flush=True)
        total = next(line for line in process.stdout if line.startswith("Nodes searched"))
        return int(total.split()[-1]), perf_counter() - start


def stockfish_loop_plies_per_second(program: str, boards: list[chess.Board]) -> float:
    """python-chess driving Stockfish at depth 1. It writes no file, and its start-up is not timed."""
    plies = 0
    with chess.engine.SimpleEngine.popen_uci(program) as stockfish:
        start = perf_counter()
        for opening in boards:
            board = opening.copy()
            while not board.is_game_over() and len(board.move_stack) < 300:
                board.push(stockfish.play(board, chess.engine.Limit(depth=1)).move or chess.Move.null())
                plies += 1
        return plies / (perf_counter() - start)
