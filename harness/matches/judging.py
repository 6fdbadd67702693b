"""What a move is worth by a judge's search, and what it loses against the judge's own move.

The judge's score at the root is never used. Its own move is scored as any other is, by a search of the position after
it, so the two scores of a loss come from searches of the same limit with the same side to move.
"""

from typing import NamedTuple

import chess

from engine import SearchResult
from engine.constants import MATE
from engine.result import mate_in
from harness.books.position import Position, ending
from harness.matches.referee import make_reply
from harness.matches.tablebase import DRAW, LOSS, WIN, Tablebase
from harness.players.protocol import Forfeit, RefereedPlayer, Reply
from harness.players.termination import Termination

CAP_CP = 1000
"""A score beyond this, or a mate, counts as this: a game is no more won at +20 than at +10."""
BLUNDER_CP = 200
"""The least loss that is a blunder."""
_WORDS = {WIN: "win", DRAW: "draw", LOSS: "loss", None: None}


class Worth(NamedTuple):
    score: int
    """For the side that makes the move. A mate's distance counts from before it."""
    depth: int | None = None
    nodes: int | None = None


def own_move(judge: RefereedPlayer, position: Position) -> str:
    """Raises `Forfeit`."""
    return _search(judge, position.board()).move.uci()


def worth(judge: RefereedPlayer, position: Position, move: str) -> Worth:
    """The rules score a move that ends the game. Raises `Forfeit`."""
    board = position.board()
    try:
        board.push_uci(move)
    except ValueError:
        raise Forfeit(Termination.ILLEGAL_MOVE, f"the row's move {move} is not legal; was it edited?") from None
    if over := ending(board):
        return Worth(MATE - 1 if over is chess.Termination.CHECKMATE else 0)
    reply = _search(judge, board)
    if reply.score is None:
        raise Forfeit(Termination.EXCEPTION, f"it gave no score after {move}")
    score = -reply.score
    if mate_in(score) is not None:
        score += -1 if score > 0 else 1
    return Worth(score, reply.depth, reply.nodes)


def graded(judge: Tablebase, fen: str, move: chess.Move | None) -> dict[str, object]:
    """A search's cells by a tablebase. A move solves a position if it keeps the result, and a lost one sets no task."""
    board = chess.Board(fen)
    before, after = judge.result(board), None
    solved = None if before in (LOSS, None) else 0
    if move:
        board.push(move)
        after = (theirs := judge.result(board)) and -theirs
        solved = None if before is None or before == LOSS or after is None else int(after >= before)
    return {"solved": solved, "tablebase_before": _WORDS[before], "tablebase_after": _WORDS[after]}


def capped(score: int) -> int:
    return max(-CAP_CP, min(CAP_CP, score))


def loss_cp(best_score: int, score: int) -> int:
    """A move that proves better than the judge's own loses nothing.

    Measuring from the best of all the judged moves instead would make one entrant's loss depend on who else took part.
    """
    return max(0, capped(best_score) - capped(score))


def _search(judge: RefereedPlayer, board: chess.Board) -> Reply | SearchResult:
    """A new game clears the engine's tables, so that no score depends on what its worker judged before."""
    judge.new_game(0)
    return make_reply(judge, board.copy())
