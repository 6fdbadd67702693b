"""Interruptions are made by clocks that jump, so that no test depends on the machine's load."""

import itertools

import chess
import pytest

import engine.backends.compiled
from engine import Searcher, SearchResult
from engine.time_manager import Clock
from harness.config import load_config
from harness.players import retiming
from harness.players.retiming import Retimer
from tests.boards import NAMED

BOARD = chess.Board(NAMED["start"])


@pytest.fixture
def clocks(monkeypatch):
    """Each search takes the next of these wall times, and 50 µs of CPU time."""

    def set_to(*walls, coarse=False):
        readings = itertools.accumulate(step for wall in walls for step in (1, wall))
        monkeypatch.setattr(engine.backends.compiled, "perf_counter_ns", readings.__next__)
        monkeypatch.setattr(engine.backends.compiled, "thread_time_ns", itertools.count(0, 50_000).__next__)
        monkeypatch.setattr(engine.backends.compiled, "SHORTEST_CPU_NS", 10**12 * coarse)

    return set_to


def timing(found):
    return found.time_ns, found.waited_ns, found.repeats


def test_an_interrupted_search_has_its_cpu_time_and_says_what_it_waited(clocks):
    retimer, expected = Retimer(Searcher(depth=2, killer="on")), Searcher(depth=2, killer="on").search(BOARD)
    clocks(49_000, 4_050_000)
    quiet, interrupted = retimer.search(BOARD), retimer.search(BOARD)
    assert (timing(quiet), timing(interrupted)) == ((49_000, 0, 0), (50_000, 4_000_000, 0))
    assert (interrupted[:11], interrupted.pv, interrupted.killer_tries) == (
        expected[:11],
        expected.pv,
        expected.killer_tries,
    )


def test_without_a_cpu_clock_a_slow_search_is_repeated_with_the_same_counts(clocks):
    options = {"depth": 3, "killer": "on", "history": "on", "table": "on"}
    retimer, expected = Retimer(Searcher(**options)), Searcher(**options).search(BOARD)
    clocks(50_000, 9_000_000, 8_000_000, 55_000, *[7_000_000] * 4, 6_000_000, 60_000, coarse=True)
    found = [retimer.search(BOARD) for _ in range(4)]
    assert list(map(timing, found)) == [(50_000, 0, 0), (55_000, 0, 2), (6_000_000, 0, 4), (60_000, 0, 0)]
    assert {own[:11] for own in found} == {expected[:11]}


@pytest.mark.parametrize("options", [{"keep": "game", "history": "on"}, {"recall": "on"}])
def test_a_search_that_learns_is_never_repeated(clocks, options):
    retimer = Retimer(Searcher(depth=3, **options))
    clocks(50_000, 9_000_000, coarse=True)
    assert [timing(retimer.search(BOARD)) for _ in range(2)] == [(50_000, 0, 0), (9_000_000, 0, 0)]


@pytest.mark.parametrize(("entry", "clock"), [({"time_ms": 1}, None), ({"tc": "1+0"}, Clock(60))])
def test_a_timed_search_keeps_its_wall_time_and_says_what_it_waited(monkeypatch, entry, clock):
    (entrant,) = load_config({"entrants": [entry], "positions": {"fens": [BOARD.fen()]}}).entrants
    player = entrant.start()
    monkeypatch.setattr(retiming, "perf_counter_ns", iter([0, 50_100, 0, 4_050_000]).__next__)
    monkeypatch.setattr(retiming, "thread_time_ns", itertools.count(0, 50_000).__next__)
    monkeypatch.setattr(retiming, "SHORTEST_CPU_NS", 0)
    monkeypatch.setattr(
        Searcher, "search", lambda *_: SearchResult(chess.Move.null(), None, 0, 20, time_ns=7, cpu_ns=3)
    )
    assert [timing(player.play(BOARD, clock)) for _ in range(2)] == [(7, 0, None), (7, 4_000_000, None)]
