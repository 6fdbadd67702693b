"""The clock that the compiled search reads, and the CPU clock that may be too coarse."""

import sys
import time

import chess
import pytest

from engine import Searcher
from tests.boards import NAMED, played


def test_a_time_limit_is_spent_in_full_and_needs_no_thread(monkeypatch):
    searcher = Searcher(time_ms=20)
    monkeypatch.delattr("threading.Thread.start")
    for _ in range(2):
        start = time.perf_counter_ns()
        assert searcher.search(chess.Board(NAMED["kiwipete"])).depth >= 1
        assert time.perf_counter_ns() - start >= 20_000_000


def test_stop_at_ends_one_search_even_in_its_first_iteration():
    searcher = Searcher(algorithm="minimax", depth=12)
    moment = time.perf_counter_ns() + 20_000_000
    searcher.stop_at(moment)
    assert searcher.search(chess.Board(NAMED["kiwipete"])).depth == 0
    assert time.perf_counter_ns() >= moment
    assert searcher.search(chess.Board("7k/8/8/8/8/8/8/R3K3 w - - 99 80")).depth == 12


def test_no_iteration_begins_after_its_moment_nor_a_second_for_a_forced_move():
    searcher, never = Searcher(depth=4, deepening=True), 2**62
    for fen, moment, depth in [
        (NAMED["start"], time.perf_counter_ns(), 1),
        (NAMED["start"], never, 4),
        ("k7/8/8/8/8/8/1r6/K7 w - - 0 1", never, 1),
    ]:
        searcher.stop_at(never, moment)
        assert searcher.search(chess.Board(fen)).depth == depth
    assert searcher.search(chess.Board(fen)).depth == 4


def test_best_move_time_goes_on_with_a_close_choice_and_ends_a_clear_one():
    def depth(board, hours, **options):
        searcher, soft = Searcher(preset="modern", depth=12, **options), time.perf_counter_ns() + hours * 3600 * 10**9
        searcher.stop_at(soft + 10**17, soft)
        return searcher.search(board).depth

    close, clear = chess.Board(), played("e4 e5 Qh5 Qg5 d3 Qxh5 Be2 Nf6")
    assert depth(close, 0) == 1 < depth(close, 0, best_move_time=True)
    assert depth(clear, 1) == 12 > depth(clear, 1, best_move_time=True)


@pytest.mark.parametrize(
    ("module", "options"),
    [
        ("backends.compiled", {"depth": 2}),
        ("reference.search", {"depth": 1, "backend": "reference"}),
        ("searcher", {"algorithm": "random"}),
    ],
)
@pytest.mark.parametrize("wall_ns", [1_000, 1_000_000_000])
def test_only_a_short_search_on_windows_has_no_cpu_time(monkeypatch, module, options, wall_ns):
    searcher = Searcher(**options)
    monkeypatch.setattr(f"engine.{module}.perf_counter_ns", iter([0, wall_ns]).__next__)
    monkeypatch.setattr(f"engine.{module}.thread_time_ns", iter([0, 700]).__next__)
    found = searcher.search(chess.Board())
    assert (found.time_ns, found.cpu_ns) == (wall_ns, None if (sys.platform, wall_ns) == ("win32", 1_000) else 700)
