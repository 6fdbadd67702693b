"""Short searches with a plug-in, before game 1: whether it works, and whether both backends agree on it."""

import contextlib
import io
from collections.abc import Iterator
from time import perf_counter_ns

import chess

from engine import Options, PluginError, Searcher, SearchResult
from engine.options import LIMITS, OPTIONS
from harness.players import trial

_POSITIONS = {
    trial.POSITION: 3,
    "r3k2r/1p3p2/8/2pP4/8/8/5PP1/R3K2R w KQkq c6 0 20": 3,
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1": 3,
    "8/8/4k3/2p3p1/4P1P1/4K3/8/8 b - - 0 1": 5,
}
"""With the depth to compare them at: a middlegame, castling and en passant, promotions, and pawns alone."""
_NODES, _REFERENCE_DEPTH = 20_000, 2
_PATIENCE_NS = 3 * 10**9


def try_plugin(options: Options) -> None:
    """Raises `PluginError`."""
    short = {"depth": _REFERENCE_DEPTH} if options.backend == "reference" else {"nodes": _NODES, "table_mb": 1}
    with contextlib.redirect_stdout(io.StringIO()):
        searcher = Searcher(**vars(options) | short)
        for fen in _POSITIONS:
            _search(searcher, fen)


def compare_backends(options: Options) -> tuple[int, int]:
    """The positions and nodes compared, under those of the options that the reference has. Raises `PluginError`."""
    assert options.plugin
    left_out = {*options.beyond_reference(), *LIMITS, "backend", "preset"}
    shared = {key: getattr(options, key) for key in OPTIONS if key not in left_out}
    fewer = (options.algorithm == "minimax") + bool(options.quiescence)
    nodes = []
    for fen, depth in _POSITIONS.items():
        with contextlib.redirect_stdout(io.StringIO()):
            compiled, plain = (
                _search(Searcher(**shared, depth=depth - fewer, backend=backend), fen)
                for backend in ("compiled", "reference")
            )
        if compiled.depth and plain.depth:
            for difference in _differences(compiled, plain, options.plugin.columns):
                raise PluginError(options.plugin.name, None, f"{difference} (searching {fen})")
            nodes.append(compiled.nodes)
    return len(nodes), sum(nodes)


def _differences(compiled: SearchResult, plain: SearchResult, columns: tuple[str, ...]) -> Iterator[str]:
    for name in ("nodes", "score", "move", *columns):
        if getattr(compiled, name) != getattr(plain, name):
            yield f"{name} is {getattr(compiled, name)} when it is compiled, and {getattr(plain, name)} as plain Python"


def _search(searcher: Searcher, fen: str) -> SearchResult:
    searcher.new_game()
    searcher.stop_at(perf_counter_ns() + _PATIENCE_NS)
    try:
        return searcher.search(chess.Board(fen))
    except PluginError as error:
        raise PluginError(error.file, error.line, f"{error.cause} (searching {fen})") from None
