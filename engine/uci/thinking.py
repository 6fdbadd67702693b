"""One `go`, from its first `info` to its `bestmove`."""

import contextlib
import threading
from collections.abc import Callable
from time import perf_counter_ns

import chess

from engine.errors import PluginError, PositionError
from engine.options import Options
from engine.reference import ReferenceSearch
from engine.result import SearchResult
from engine.searcher import Searcher
from engine.uci.go import Plan
from engine.uci.lines import shown
from engine.uci.multipv import rounds
from engine.uci.searchers import Searchers

_POLL_S = 0.002
_HEARTBEAT_NS = 10**9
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
        player: Callable[[], Searcher],
        searchers: Searchers,
        say: Callable[[str], bool],
        after: "Thinking | None",
        heard: int,
    ) -> None:
        """`heard` is when the `go` came, by `perf_counter_ns`."""
        self.plan = plan
        self._board, self._get_player, self._searchers, self._say, self._after = board, player, searchers, say, after
        self._started = self._clock_started = heard
        self._pondering = plan.ponder
        self._stopped, self._searched, self._answered = threading.Event(), threading.Event(), threading.Event()
        self._lock = threading.Lock()
        self._active: Searcher | None = None
        self._results: list[SearchResult] = []
        """One for each line, the best first."""
        threading.Thread(target=self._answer, daemon=True).start()

    @property
    def answered(self) -> bool:
        with self._lock:  # Or a GUI could hear `bestmove` and ask again before this is true.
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
            hard, soft = self.plan.time.moments(self._clock_started)
            self._active.stop_at(hard, soft if self.plan.lines == 1 else 0)

    def _has_spent(self, ms: float) -> bool:
        return not self._pondering and perf_counter_ns() - self._clock_started >= ms * 1e6

    def _is_cut_short(self) -> bool:
        return self._stopped.is_set() or self._has_spent(self.plan.time.hard_ms)

    def _answer(self) -> None:
        if self._after:
            self._after.wait()
            self._after, self._started = None, perf_counter_ns()
            self._clock_started = self._started
        move = "(none)"
        try:
            board = self._board
            results = self._think(board) if board and any(board.generate_legal_moves()) else []
            if board and self.needs_stop and not self._stopped.is_set():
                self._report(results, board)
            while self.needs_stop and not self._stopped.wait(0.01):
                pass
            if board and (line := self._report(results, board)):  # A GUI drops what it heard before `ponderhit`.
                move = " ponder ".join(each.uci() for each in line[:2])
        finally:
            with self._lock:
                self._say(f"bestmove {move}")
                self._answered.set()

    def _think(self, board: chess.Board) -> list[SearchResult]:
        threading.Thread(target=self._search, args=(board.copy(),), daemon=True).start()
        self._follow(board)
        results = self._results
        if not results or (results[0].score is None and self._is_cut_short()):
            # No iteration finished. A glance still beats whichever move happens to come first.
            spare, moves = self._searchers.spare, self.plan.moves
            results = [spare.search(board, moves) if spare else _OnePly(moves).search(board)]
            self._say("info string no iteration finished, so this move is from a shallow search")
        return results

    def _follow(self, board: chess.Board) -> None:
        """Report and keep time until the search ends, or is stopped before it began."""
        reported, heard = 0, perf_counter_ns()
        while not self._searched.wait(_POLL_S):
            now = perf_counter_ns()
            if self._is_cut_short():
                self.stop()
            with self._lock:
                if self._stopped.is_set() and not self._active and not self._results:
                    return
                progress = self._active.progress(board) if self._active and self.plan.lines == 1 else None
            found = [progress] if progress else self._results
            reached = progress.depth if progress else found[0].nodes if found and self.plan.lines > 1 else 0
            if reached > reported:
                reported, heard = reached, now
                self._report(found, board)
            elif now - heard >= _HEARTBEAT_NS:
                heard = now
                if not self._say(f"info {self._effort(found[0] if found else None)}"):
                    self.stop()  # Nobody is listening any more.

    def _search(self, board: chess.Board) -> None:
        try:
            searcher = self._get_player()
            with self._lock:
                if self._stopped.is_set():
                    return
                self._active = searcher
                self._set_deadline()
            try:
                if self.plan.lines == 1 or searcher.options.algorithm == "random":
                    self._results = [searcher.search(board, self.plan.moves)]
                else:
                    self._search_lines(searcher, board)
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

    def _search_lines(self, searcher: Searcher, board: chess.Board) -> None:
        def search(moves: set[chess.Move], depth: int, nodes: int) -> SearchResult:
            with self._lock:
                self._set_deadline()  # Each search clears it.
            return searcher.search_within(board, moves, depth, nodes)

        moves = self.plan.moves or list(board.legal_moves)
        for results in rounds(search, self._is_cut_short, searcher.options, moves, self.plan.lines):
            self._results = results
            if self._has_spent(self.plan.time.soft_ms):
                return

    def _report(self, results: list[SearchResult], board: chess.Board) -> list[chess.Move]:
        """Returns the best line, as it was shown. A finished game has no results, and no line."""
        if not results:
            self._say(f"info depth 0 score {'mate' if board.is_check() else 'cp'} 0")
            return []
        is_late = len(results) > 1 and self._has_spent(self.plan.time.hard_ms)
        lines = [shown(result, board, None if is_late else self._searchers.spare) for result in results]
        for rank, (result, (score, line)) in enumerate(zip(results, lines, strict=True), 1):
            depths = f"depth {result.depth} seldepth {result.depth if result.seldepth is None else result.seldepth}"
            place = f"multipv {rank} " * (self.plan.lines > 1)
            self._say(f"info {depths} {place}{score}{self._effort(result)} pv {' '.join(map(str, line))}")
        return lines[0][1]

    def _effort(self, result: SearchResult | None) -> str:
        seconds = (perf_counter_ns() - self._started) / 1e9
        counts = ""
        if result:
            counts = f"nodes {result.nodes} nps {int(result.nodes / max(result.time_ns / 1e9 or seconds, 1e-6))} "
        return f"{counts}time {int(seconds * 1000)}"
