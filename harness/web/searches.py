"""The searches that the play page may ask for, each capped in depth and time."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import chess

from engine import Options, Searcher
from engine.options import OPTIONS
from harness.viewer.records import shown_score

T = TypeVar("T")

MOVE_LIMIT_S = 60
COMPARISON_LIMIT_S = 10
_POLL_S = 0.03


class Algorithm(NamedTuple):
    label: str
    max_depth: int
    options: dict[str, Any]
    plugin: str = ""
    """Its entry in the menu of plug-ins."""

    @property
    def compared(self) -> bool:
        """It returns minimax's score, so its cost can be set beside minimax's."""
        return Options.parse(self.options).exact

    @property
    def by_nodes(self) -> bool:
        """MCTS has no depth to search to, so its "depth" is a power of ten of nodes."""
        return self.options.get("algorithm") == "mcts"

    def searcher(self, depth: int) -> Searcher:
        return Searcher(**self.options | ({"nodes": 10**depth} if self.by_nodes else {"depth": depth}))


def _declared() -> Iterator[tuple[str, Algorithm]]:
    """Each value whose declaration has a `menu` label, alone."""
    for key, option in OPTIONS.items():
        for value in option.variants:
            if label := option.traits(value).get("menu"):
                yield option.tag(value), Algorithm(label, 6 if value == "minimax" else 8, {key: value})


_ORDERED = {"killer": "recent", "captures": "mvv_lva", "history": True, "table": "on", "deepening": True}
ALGORITHMS = dict(_declared()) | {
    "ordered": Algorithm("PVS, all ordering", 12, {"algorithm": "pvs", **_ORDERED}),
    "strongest": Algorithm("PVS + quiescence", 12, {"algorithm": "pvs", **_ORDERED, "quiescence": True}),
    "modern": Algorithm("Modern", 20, {"preset": "modern"}),
    "neural": Algorithm("Neural", 20, {"preset": "neural"}),
    "mcts": Algorithm("MCTS", 7, {"algorithm": "mcts"}),
}
MAX_COMPARISON_DEPTH = 8


def in_background(work: Callable[[], T]) -> "Future[T]":
    """Unlike an executor's, this thread does not keep Ctrl-C waiting for the compiler."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def search(
    board: chess.Board, algorithm: Algorithm, depth: int, comparing: bool, cancelled: Callable[[], bool]
) -> dict[str, Any]:
    """Search from a clean state until done, cancelled or out of time. Raises `ValueError` on a bad request."""
    most = MAX_COMPARISON_DEPTH if comparing and not algorithm.by_nodes else algorithm.max_depth
    if not 1 <= depth <= most:
        raise ValueError(f"depth must be from 1 to {most} here")
    searcher, turn = algorithm.searcher(depth), board.turn
    deadline = monotonic() + (COMPARISON_LIMIT_S if comparing else MOVE_LIMIT_S)
    future = in_background(lambda: searcher.search(board))
    stopped = False
    while not wait([future], _POLL_S).done:
        if stopped := stopped or cancelled() or monotonic() > deadline:
            searcher.stop()
    result = future.result()
    return {
        "move": result.move.uci(),
        "san": board.san(result.move),
        "depth": result.depth,
        "score": shown_score(result.score, turn),
        "nodes": result.nodes,
        "time_ns": result.time_ns,
        "capped": stopped and (result.nodes < 10**depth if algorithm.by_nodes else result.depth < depth),
    }
