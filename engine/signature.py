"""A fingerprint of the search's behaviour: a fixed set of searches that touches every option."""

import functools
import zlib
from typing import Any, NamedTuple

import chess

from engine.searcher import Searcher

_POSITIONS = (
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
    "8/8/8/8/8/2K5/7R/1k6 w - - 97 80",
)
_TABLE = {"table": "on", "table_mb": 1}
_SEARCHES: tuple[dict[str, Any], ...] = (
    {"depth": 3},
    {"depth": 4, "killer": "weighted"},
    {"depth": 3, "killer": "shared", "cutoff": "strict", "evaluation": "novantara"},
    {"depth": 3, "root_sort": True, "recall": True, "evaluation": "karuniawan"},
    {"depth": 2, "algorithm": "minimax", "table": "memo", "keep": "game", "evaluation": "material"},
    {"depth": 4, "algorithm": "pvs", "killer": "recent", "captures": True, "history": True, "keep": "game", **_TABLE},
    {"depth": 3, "algorithm": "mtdf", "deepening": True, "captures": True, "evaluation": "rais", **_TABLE},
    {"depth": 3, "algorithm": "sss", "history": True, **_TABLE},
    {"nodes": 3000, "quiescence": True, "captures": True},
    {"algorithm": "random"},
)


class Bench(NamedTuple):
    nodes: int
    time_ns: int
    signature: str
    """The total of nodes, then a checksum of every move, score and counter."""


def bench() -> Bench:
    """Play three plies from each position with each set of options."""
    nodes = time_ns = checksum = 0
    for options in _SEARCHES:
        searcher = Searcher(**options)
        for fen in _POSITIONS:
            board = chess.Board(fen)
            searcher.new_game()
            while len(board.move_stack) < 3 and any(board.legal_moves):
                found = searcher.search(board)
                board.push(found.move)
                nodes, time_ns = nodes + found.nodes, time_ns + found.time_ns
                checksum = zlib.crc32(f"{found.move.uci()} {found[1:-2]}".encode(), checksum)
    return Bench(nodes, time_ns, f"{nodes}-{checksum:08x}")


@functools.cache
def search_signature() -> str:
    """Runs with different signatures searched differently, and their rows must not be mixed."""
    return bench().signature
