"""One `go`, from its first `info` to its `bestmove`."""

import contextlib
import threading
from collections.abc import Callable
from time import perf_counter_ns

import chess

from engine.errors import PluginError, PositionError
from engine.options import Options
from engine.reference import ReferenceSearch
from engine.result import SearchResult, mate_in
from engine.searcher import Searcher
from engine.uci.go import Plan

_POLL_S = 0.002
_HEARTBEAT_NS = 10**9
_RESCUE_NODES = 20_000
_STALEMATE = "7k/5Q2/8/8/8/8/8/K7 b - - 0 1"


class _OnePly(ReferenceSearch):
    """The best that can be had without waiting for the compiler."""

    def __init__(self, among: list[chess.Move] | None) -> None:
        super().__init__(Options.parse({"depth": 1}))
        self._among = among

    def order(self, board: chess.Board, moves: list[chess.Move], ply: int) -> list[chess.Move]:
        return self._among or moves


class Thinking:
    """A worker thread searches. A second thread reports and keeps time, so nothing the worker waits for,
    not even the compiler, can make the answer late. A compiled search watches the deadline too, since a
    waiting thread wakes only every 15.6 ms on Windows.
    """

    def __init__(
        self,
        board: chess.Board | None,
        plan: Plan,
        searcher: Callable[[], Searcher],
        say: Callable[[str], bool],
        after: "Thinking | None",
        heard: int,
    ) -> None:
        """`heard` is when the `go` came, by `perf_counter_ns`."""
        self.plan = plan
        self._board, self._get_searcher, self._say, self._after = board, searcher, say, after
        self._started = self._clock_started = heard
        self._pondering = plan.ponder
        self._stopped, self._searched, self._answered = threading.Event(), threading.Event(), threading.Event()
        self._lock = threading.Lock()
        self._active: Searcher | None = None
        self._result: SearchResult | None = None
        self._has_alphabeta = False
        threading.Thread(target=self._answer, daemon=True).start()

    @property
    def answered(self) -> bool:
        return self._answered.is_set()

    @property
    def needs_stop(self) -> bool:
        """Whether the protocol forbids an answer until the GUI asks for one."""
        return self.plan.infinite or self._pondering

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()
            if self._active:
                self._active.stop()

    def ponderhit(self) -> None:
        with self._lock:
            self._clock_started, self._pondering = perf_counter_ns(), False
            self._set_deadline()

    def wait(self) -> None:
        while not self._answered.wait(0.1):  # In steps, since Windows delivers no Ctrl-C to an endless wait.
            pass

    def _set_deadline(self) -> None:
        """Call it with the lock held."""
        if self._active and not self._pondering:
            self._active.stop_at(*self.plan.time.moments(self._clock_started))

    def _is_out_of_time(self) -> bool:
        return not self._pondering and perf_counter_ns() - self._clock_started >= self.plan.time.hard_ms * 1e6

    def _answer(self) -> None:
        if self._after:
            self._after.wait()
            self._after, self._started = None, perf_counter_ns()
            self._clock_started = self._started
        move = "(none)"
        try:
            if self._board and any(self._board.generate_legal_moves()):
                move = self._think(self._board).uci()
            elif self._board:
                self._say(f"info depth 0 score {'mate' if self._board.is_check() else 'cp'} 0")
            while self.needs_stop and not self._stopped.wait(0.01):
                pass
        finally:
            self._say(f"bestmove {move}")
            self._answered.set()

    def _think(self, board: chess.Board) -> chess.Move:
        threading.Thread(target=self._search, args=(board.copy(),), daemon=True).start()
        self._follow(board)
        result = self._result
        cut_short = self._stopped.is_set() or self._is_out_of_time()
        if result is None or (result.score is None and cut_short):
            # No iteration finished. A glance still beats whichever move happens to come first.
            if self._has_alphabeta:
                result = Searcher(nodes=_RESCUE_NODES, captures="mvv_lva", quiescence=True).search(
                    board, self.plan.moves
                )
            else:
                result = _OnePly(self.plan.moves).search(board)
            self._say("info string no iteration finished, so this move is from a shallow search")
        self._report(result)
        return result.move

    def _follow(self, board: chess.Board) -> None:
        """Report and keep time until the search ends, or is stopped before it began."""
        depth, heard = 0, perf_counter_ns()
        while not self._searched.wait(_POLL_S):
            now = perf_counter_ns()
            if self._is_out_of_time():
                self.stop()
            with self._lock:
                if self._stopped.is_set() and not self._active and not self._result:
                    return
                found = self._active.progress(board) if self._active else None
            if found and found.depth > depth:
                depth, heard = found.depth, now
                self._report(found)
            elif now - heard >= _HEARTBEAT_NS:
                heard = now
                if not self._say(f"info {self._effort(found)}"):
                    self.stop()  # Nobody is listening any more.

    def _search(self, board: chess.Board) -> None:
        try:
            searcher = self._get_searcher()
            with self._lock:
                options = searcher.options
                self._has_alphabeta = options.backend == "compiled" and options.algorithm not in ("random", "mcts")
                if self._stopped.is_set():
                    return
                self._active = searcher
                self._set_deadline()
            try:
                self._result = searcher.search(board, self.plan.moves)
            finally:
                with self._lock, contextlib.suppress(PositionError):
                    self._active = None
                    # A refused search wipes this one's progress, and any stop that came a moment too late.
                    searcher.search(chess.Board(_STALEMATE))
        except MemoryError as error:
            self._say(f"info string out of memory: {error}")
        except PluginError as error:
            self._say(f"info string {' '.join(str(error).split())}")
        finally:
            self._searched.set()

    def _report(self, result: SearchResult) -> None:
        score = ""
        if result.score is not None:
            mate = mate_in(result.score)
            score = f"score cp {result.score} " if mate is None else f"score mate {mate} "
        seldepth = result.depth if result.seldepth is None else result.seldepth
        line = " ".join(move.uci() for move in result.pv or [result.move])
        self._say(f"info depth {result.depth} seldepth {seldepth} {score}{self._effort(result)} pv {line}")

    def _effort(self, result: SearchResult | None) -> str:
        seconds = (perf_counter_ns() - self._started) / 1e9
        counts = ""
        if result:
            counts = f"nodes {result.nodes} nps {int(result.nodes / max(result.time_ns / 1e9 or seconds, 1e-6))} "
        return f"{counts}time {int(seconds * 1000)}"
