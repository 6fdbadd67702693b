"""Trace a search, after a quick untraced one has shown that it fits."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

import chess

from engine import OptionError, Options
from engine.backends.compiled import CompiledSearch
from engine.backends.traced import TracedSearch
from engine.constants import MAX_DEPTH
from engine.reference.rules import require_sound
from harness.errors import InputError
from harness.traces.nodes import Trace
from harness.traces.reading import read_log
from harness.traces.settings import Line, after_moves

MAX_NODES = 500_000
MAX_SEARCHED = 50_000_000
"""Around a subtree, and in the earlier searches of a game."""
_RECORDS_A_NODE = 12

Search = TypeVar("Search", bound=CompiledSearch)


def record(
    board: chess.Board,
    options: Options,
    under: Line = (),
    earlier: Mapping[int, int] = {},
    cancelled: Callable[[], bool] = lambda: False,
) -> Trace:
    """Raises `InputError` for a tree that is too large, and the engine's own errors.

    `earlier` has the node counts of the searches that came before in the game, by the length of its move stack.
    `cancelled` can end the untraced search, and with it a plug-in's endless loop.
    """
    require_sound(board)
    if options.algorithm in ("mcts", "random") or options.backend != "compiled":
        raise OptionError("only the compiled minimax and alpha-beta searches can be traced", "algorithm")
    if options.time_ms:
        raise OptionError("a search that is limited by time cannot be traced; use depth or nodes", "time_ms")
    if sum(earlier.values()) > MAX_SEARCHED:
        raise InputError(f"the game's earlier searches would have to be made again, with over {MAX_SEARCHED:,} nodes")
    line = after_moves(board.copy(stack=False), under, "under").move_stack
    most = MAX_SEARCHED if line else MAX_NODES
    budget = min(options.nodes, most + 1) if options.nodes and options.node_limit == "hard" else most + 1
    with _stopping(untraced := CompiledSearch(options), cancelled):
        nodes = _after(untraced, board, earlier).search_within(board, budget).nodes
    if nodes > most:
        raise InputError(_too_large(board, options, most))
    log = _after(TracedSearch(options), board, earlier).trace(
        board, min(budget, most), line, _RECORDS_A_NODE * MAX_NODES
    )
    if log is None or len(log.sans) > MAX_NODES:
        raise InputError(
            f"this subtree has over {MAX_NODES:,} nodes; make the line under it longer, or lower the depth"
        )
    trace = read_log(board.copy(), options, log, line)
    if line and all(node.ply < len(line) for node in trace.nodes):
        raise InputError(f"the search never reached {board.variation_san(line)}: it was pruned, or lies too deep")
    return trace


@contextlib.contextmanager
def _stopping(search: CompiledSearch, cancelled: Callable[[], bool]) -> Iterator[None]:
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.1):
            if cancelled():
                search.stop()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
    if cancelled():
        raise InputError("the search was stopped")


def _after(search: Search, board: chess.Board, earlier: Mapping[int, int]) -> Search:
    for length, nodes in sorted(earlier.items()):
        then = board.copy()
        while len(then.move_stack) > length:
            then.pop()
        search.search_within(then, nodes)
    return search


def _too_large(board: chess.Board, options: Options, most: int) -> str:
    fitting, best = "", ""
    for depth in range(1, options.depth or MAX_DEPTH):
        found = CompiledSearch(replace(options, depth=depth)).search_within(board, MAX_NODES + 1)
        if found.nodes > MAX_NODES:
            break
        fitting, best = f"depth {depth} has {found.nodes:,}. Use that", board.san(found.move)
    subtree = f", or trace the subtree under one move, such as {best}, with 'under'" * bool(best and most == MAX_NODES)
    return f"this search has over {most:,} nodes, too many to trace; {fitting or 'set a limit with nodes'}{subtree}"
