"""Whether the presets win won endings of three and four men, against the defence of the Syzygy tables."""

import os
import random
from collections.abc import Iterator
from pathlib import Path

import chess
from chess import syzygy

from benchmarks.measure import Row
from engine import Searcher
from engine.result import mate_in

_NODES, _GAMES = 200_000, 200


def endings(rounds: int) -> Iterator[Row]:
    """The games do not vary, so `rounds` is not used."""
    measure = f"won endings that it wins, at {_NODES:,} nodes"
    folder = Path(os.environ.get("PLYGROUND_TEST_DATA", ""), "syzygy")
    if not folder.is_dir():
        yield Row(measure, "", "", "needs syzygy/ in PLYGROUND_TEST_DATA")
        return
    with syzygy.open_tablebase(str(folder)) as tables:
        for preset in ("modern", "neural"):
            games = [play_out(tables, board, preset) for board in won_positions(tables, _GAMES)]
            missed = [syzygy.calc_key(board.root()) for board, _ in games if not board.is_checkmate()]
            late = sum(not kept for _, kept in games)
            verdict = f"missed: {' '.join(missed) or 'none'}; mates later than announced: {late}"
            yield Row(f"`{preset}`: {measure}", f"{_GAMES - len(missed)} of {_GAMES}", "", verdict)


def won_positions(tables: syzygy.Tablebase, count: int) -> Iterator[chess.Board]:
    """Each ending is as likely to be drawn as any other. A draw counts if White, who is to move, wins."""
    draw, names = random.Random(1), sorted(syzygy.tablenames(piece_count=4))
    while count:
        white, black = draw.sample(draw.choice(names).split("v"), 2)
        board, men = chess.Board(None), white + black.lower()
        board.set_piece_map(
            dict(zip(draw.sample(chess.SQUARES, len(men)), map(chess.Piece.from_symbol, men), strict=True))
        )
        if board.is_valid() and tables.probe_wdl(board) == 2:
            count -= 1
            yield board


def play_out(tables: syzygy.Tablebase, board: chess.Board, preset: str) -> tuple[chess.Board, bool]:
    """The game, and whether it ended no later than each mate that was announced."""
    searcher, promised = Searcher(preset=preset, nodes=_NODES), []
    while not (board.is_game_over() or board.is_repetition() or board.halfmove_clock >= 100):
        if board.turn == chess.WHITE:
            found = searcher.search(board)
            if moves := found.score and mate_in(found.score):
                promised.append(board.ply() + 2 * moves - 1)
        board.push(found.move if board.turn == chess.WHITE else _defence(tables, board))
    return board, all(board.is_checkmate() and board.ply() <= own for own in promised)


def _defence(tables: syzygy.Tablebase, board: chess.Board) -> chess.Move:
    """The best result, and then the most plies until the winner can capture, move a pawn or mate."""

    def worth(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), after.halfmove_clock + tables.probe_dtz(after)

    return max(board.legal_moves, key=worth)
