"""The engine's speed, and the quality of its clock."""

import statistics
from collections.abc import Iterator
from functools import partial
from time import perf_counter
from typing import Any

import chess

import engine
from benchmarks import peers
from benchmarks.measure import Row, interleaved, middlegames, ratio_row
from harness.players.uci import find_executable

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
EVERYTHING: dict[str, Any] = {
    "algorithm": "pvs",
    "captures": "mvv_lva",
    "killer": "recent",
    "history": True,
    "root_sort": True,
    "table": "on",
    "deepening": True,
}
NO_STOCKFISH = "Stockfish is not installed"


def perft(rounds: int) -> Iterator[Row]:
    for name, fen, depth, count in (
        ("start", chess.STARTING_FEN, 6, 119_060_324),
        ("Kiwipete", KIWIPETE, 5, 193_690_690),
    ):
        measure, stockfish = f"perft, {name}, depth {depth}", find_executable("stockfish")
        if not stockfish:
            yield Row(measure, "", NO_STOCKFISH, "")
            continue
        contenders = partial(_our_perft, fen, depth), partial(peers.stockfish_perft, stockfish, fen, depth)
        ours, theirs = interleaved(rounds, *(partial(_checked_speed, contender, count) for contender in contenders))
        yield ratio_row(measure, f"{ours:.0f} M nodes/s", f"Stockfish: {theirs:.0f} M", ours / theirs)


def _our_perft(fen: str, depth: int) -> tuple[int, float]:
    engine.perft(chess.Board(fen), 1)
    start = perf_counter()
    return engine.perft(chess.Board(fen), depth), perf_counter() - start


def _checked_speed(contender: "partial[tuple[int, float]]", expected: int) -> float:
    count, seconds = contender()
    if count != expected:
        raise AssertionError(f"perft gave {count}, not {expected}")
    return count / seconds / 1e6


def _totals(boards: list[chess.Board], **options: Any) -> tuple[int, float]:
    """Nodes and seconds."""
    searcher = engine.Searcher(**options)
    found = [searcher.search(board) for board in boards]
    return sum(result.nodes for result in found), sum(result.time_ns for result in found) / 1e9


def speed(boards: list[chess.Board], **options: Any) -> float:
    nodes, seconds = _totals(boards, **options)
    return nodes / seconds


def alphabeta(rounds: int) -> Iterator[Row]:
    boards = middlegames(20)
    plain, killer, peer = interleaved(
        rounds,
        lambda: speed(boards, depth=5),
        lambda: speed(boards, depth=5, killer="weighted"),
        lambda: peers.python_chess_nodes_per_second(boards, 5, 8_000),
    )
    for measure, ours in (("alpha-beta, depth 5", plain), ("the same, `killer: weighted`", killer)):
        yield ratio_row(measure, f"{ours / 1e6:.1f} M nodes/s", f"python-chess: {peer / 1e6:.3f} M", ours / peer)


def everything(rounds: int) -> Iterator[Row]:
    boards = middlegames(20)
    ours, plain = interleaved(
        rounds, lambda: _totals(boards, depth=6, **EVERYTHING)[1], lambda: _totals(boards, depth=6)[1]
    )
    each = 1000 / len(boards)
    yield ratio_row(
        "everything exact, time to depth 6", f"{ours * each:.1f} ms", f"alpha-beta: {plain * each:.0f} ms", plain / ours
    )


def network(rounds: int) -> Iterator[Row]:
    searches = partial(speed, middlegames(20), preset="modern", nodes=100_000)
    ours, peer = interleaved(rounds, partial(searches, evaluation="neural"), searches)
    yield ratio_row("`evaluation: neural`", f"{ours / 1e6:.1f} M nodes/s", f"`tuned`: {peer / 1e6:.1f} M", ours / peer)


def clock(rounds: int) -> Iterator[Row]:
    from benchmarks.bare_search import BareSearch

    one_move, searcher = chess.Board("7k/8/8/8/8/8/6q1/7K w - - 0 1"), engine.Searcher(depth=1, **EVERYTHING)
    fixed = statistics.median(searcher.search(one_move).time_ns for _ in range(1000 * rounds)) / 1000
    yield Row("fixed cost in `time_ns`: a search of one node", f"{fixed:.2f} µs", "", "")

    # A few percent is at stake, so the two take turns on every position.
    bare, plain = BareSearch(5), engine.Searcher(depth=5)
    ours = peer = nodes = 0.0
    for board in middlegames(20):
        count = plain.search(board).nodes
        if bare.nodes_and_time(board)[0] != count:
            raise AssertionError("the bare search has another tree")
        times = interleaved(2 * rounds, lambda: plain.search(board).time_ns, lambda: bare.nodes_and_time(board)[1])  # noqa: B023
        ours, peer, nodes = ours + times[0], peer + times[1], nodes + count
    shown = f"{ours / nodes:.1f} ns a node", f"no switches: {peer / nodes:.1f} ns"
    yield Row("options that are off", *shown, f"{ours / peer - 1:+.0%}")
