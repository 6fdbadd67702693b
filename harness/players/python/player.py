"""A Python class as the referee sees it."""

import math

import chess

from engine.system.cpu_clock import SHORTEST_CPU_NS
from engine.time_manager import Clock
from harness.players.entrant import Entrant
from harness.players.outside import OutsidePlayer, Patience, legal_move
from harness.players.protocol import Forfeit, Limit, Reply
from harness.players.python.host import Host
from harness.players.python.instance import Answer
from harness.players.termination import Termination


class PythonPlayer(OutsidePlayer):
    def __init__(self, entrant: Entrant, timeout_s: float | None) -> None:
        super().__init__(entrant)
        self.host = Host.open()
        self._timeout_s = timeout_s or math.inf
        self._board: chess.Board | None = None
        self._sent: list[chess.Move] = []

    def new_game(self, seed: int) -> None:
        entrant, self._board = self.entrant, None
        patience = Patience(self._timeout_s, why=" (timeout_s) from its import or constructor")
        self.host.call(patience, "new_game", entrant.name, entrant.player, entrant.options, seed)

    def play(self, board: chess.Board, clock: Clock | None = None) -> Reply:
        answer = self.ask(board, self.entrant.limit, clock, self.patience(clock, self._timeout_s))
        self.spent_ns = answer.time_ns
        move = legal_move(board, answer.move)
        if not move:
            raise Forfeit(Termination.ILLEGAL_MOVE, f"played {answer.move} in {board.fen()}")
        counts = self.possible_counts(answer.counts)
        if counts.setdefault("time_ns", answer.time_ns) >= SHORTEST_CPU_NS:
            counts.setdefault("cpu_ns", answer.cpu_ns)
        return Reply(move, answer.score, pv=self.legal_line(board, move, answer.pv), **counts)

    def ask(self, board: chess.Board, limit: Limit, clock: Clock | None, patience: Patience) -> Answer:
        """Within a game only the new moves travel, as a board with its history takes longer than many a search."""
        moves, known = list(board.move_stack), len(self._sent)
        news = moves[known:] if board is self._board and known and moves[:known] == self._sent else board
        self._board, self._sent = board, moves
        answer: Answer = self.host.call(patience, "play", self.entrant.name, news, limit, clock)
        return answer

    def stop(self) -> None:
        self.host.kill()

    def close(self) -> None:
        self.host.close()
