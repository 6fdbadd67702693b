"""Checksums of how the search behaves, so that rows from searches that differ are never mixed.

The search signature covers a fixed set of searches, and names a version of the engine. A fingerprint covers one set of
options, so that a run depends only on the techniques that its own entrants use.
"""

import functools
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import chess

from engine.evaluations.presets import NO_EVALUATION, PRESETS
from engine.evaluations.spec import evaluation_spec
from engine.options import LIMITS, OPTIONS, Options
from engine.options.resolved import UCB1_EXPLORATION
from engine.searcher import Searcher

PLUGIN_TABLES = "the tables of "
"""How the name of a plug-in's fingerprint starts."""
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
_DEPTHS = (3, 2, 5, 3, 5)
"""For a fingerprint, by position: enough for every technique to show, and a few milliseconds in all."""
_BUDGET = 3000
_MCTS_BUDGET, _FILLING_BUDGET = 20_000, 100_000
"""Enough for random playouts to try every move of the root, and for a megabyte of tree to run out."""
_NO_TECHNIQUES = (*LIMITS, "algorithm", "evaluation", "backend", "table_mb", "preset", "plugin", "params", "repetition")
_THERE_AND_BACK = "3r2k1/1p3ppp/8/8/8/8/PP3PPP/4R1K1 b - - 0 30", "d8d7 g1f1 d7d8 f1g1 d8d7 g1f1 d7d8"
_PLAIN_EVALUATION = {"pieces": {"knight": 310}, "squares": {"knight": list(range(64)), "pawn": list(range(64, 0, -1))}}


class Bench(NamedTuple):
    nodes: int
    time_ns: int
    signature: str
    """The total of nodes, then a checksum of every move, score and counter."""


def bench() -> Bench:
    searchers = [Searcher(**options) for options in _SEARCHES]
    return _play(([searcher], fen) for searcher in searchers for fen in _POSITIONS)


@functools.cache
def search_signature() -> str:
    """It stays the same when an option or a counter is added, and changes when a released one does."""
    return bench().signature


def fingerprints(options: Options) -> dict[str, str]:
    """By name: a checksum of each of the options' parts alone, and one of them all together.

    Those are taken under `repetition: second`, so that every run has the same. `third` is then one more part.
    """
    if options.plugin:  # The hash of its source covers the rest of it.
        from engine.plugins.loading import tables_checksum

        tables = {PLUGIN_TABLES + options.plugin.name: tables_checksum(options.plugin)}
        evaluation = PRESETS["material"] if options.evaluation == NO_EVALUATION else options.evaluation
        return fingerprints(replace(options, plugin=None, params=None, evaluation=evaluation)) | tables
    found = _mcts_fingerprints(options) if options.algorithm == "mcts" else _minimax_fingerprints(options)
    if options.repetition == "third" and options.algorithm != "random":
        short = {"nodes": _BUDGET, "tree_mb": 1} if options.algorithm == "mcts" else {"depth": 2, "table_mb": 1}
        unlimited = replace(options, depth=None, nodes=None, time_ms=None)
        name = f"repetitions in {options.family}" + " with a budget" * options.budgeted
        found[name] = _repetition_fingerprint(Options.parse(vars(unlimited) | short))
    return found


def _minimax_fingerprints(options: Options) -> dict[str, str]:
    algorithm, evaluation = options.algorithm, options.evaluation
    plain: dict[str, object] = {"algorithm": algorithm, "evaluation": _PLAIN_EVALUATION}
    techniques = {key: getattr(options, key) for key in options.changed() if key not in _NO_TECHNIQUES}
    techniques |= {"nodes": _BUDGET} if options.budgeted else {}
    trials = {algorithm: plain}
    for key, value in techniques.items():
        part = "a budget" if key == "nodes" else key if value is True else f"{key}: {value}"
        need = OPTIONS[key].traits(value).get("needs")
        alone = plain | {key: value} | ({need.key: need.value} if need else {})
        trials[f"{algorithm} with {part}"] = alone
        if options.keep == "game" and key != "keep":  # Alone, there is nothing to keep.
            trials[f"{algorithm} with {part}, kept"] = alone | {"keep": "game"}
    if options.backend == "reference":
        trials["backend: reference"] = {"backend": "reference", "evaluation": _PLAIN_EVALUATION}
    if algorithm != "random":
        name = evaluation.name + ", as given" * (evaluation_spec(evaluation) != evaluation.name)
        trials[f"evaluation: {name}"] = {"algorithm": "minimax", "evaluation": evaluation}
        whole = f"all of {options.family}" + " with a budget" * options.budgeted
        trials[whole] = {"algorithm": algorithm, "evaluation": evaluation, **techniques}
    fixed = {"table_mb": 1, "repetition": "second"}
    return {name: _fingerprint(Options.parse(fixed | trial)) for name, trial in trials.items()}


@functools.cache
def _fingerprint(options: Options) -> str:
    fewer = (options.algorithm == "minimax") + bool(options.quiescence) + 2 * (options.backend == "reference")
    depths = {depth: max(depth - fewer, 1) for depth in _DEPTHS}
    searchers = {depth: [Searcher(**vars(options) | {"depth": own}) for _ in "wb"] for depth, own in depths.items()}
    return _play((searchers[depth], fen) for depth, fen in zip(_DEPTHS, _POSITIONS, strict=False)).signature


def _mcts_fingerprints(options: Options) -> dict[str, str]:
    plain = {"algorithm": "mcts", "evaluation": _PLAIN_EVALUATION, "sure_mates": False}
    rules = Options.parse({**plain, "exploration": UCB1_EXPLORATION, "playout": options.playout})
    filled = Options.parse({**plain, "exploration": 0.1})
    return {
        f"mcts with playout: {options.playout}": _mcts_fingerprint(rules, _MCTS_BUDGET, _POSITIONS),
        "mcts with a full tree": _mcts_fingerprint(filled, _FILLING_BUDGET, _POSITIONS[1:2]),
        f"all of {options.family}": _mcts_fingerprint(options, _MCTS_BUDGET, _POSITIONS),
    }


@functools.cache
def _mcts_fingerprint(options: Options, nodes: int, fens: tuple[str, ...]) -> str:
    searcher = Searcher(**vars(replace(options, nodes=nodes, time_ms=None, tree_mb=1, repetition="second")))
    return _play(([searcher], fen) for fen in fens).signature


@functools.cache
def _repetition_fingerprint(options: Options) -> str:
    """A search after each move of a game that returns to its positions, once and then twice."""
    (fen, moves), searcher, checksum = _THERE_AND_BACK, Searcher(**vars(options)), 0
    board = chess.Board(fen)
    for move in moves.split():
        board.push_uci(move)
        found = searcher.search(board)
        checksum = zlib.crc32(f"{found.move} {found.score} {found.nodes}".encode(), checksum)
    return f"{checksum:08x}"


def _play(games: Iterable[tuple[list[Searcher], str]]) -> Bench:
    """Three plies from each FEN, by searchers in turn. A later counter is left out, so adding one changes nothing."""
    nodes = time_ns = checksum = 0
    for searchers, fen in games:
        board = chess.Board(fen)
        for searcher in searchers:
            searcher.new_game()
        while len(board.move_stack) < 3 and any(board.legal_moves):
            found = searchers[len(board.move_stack) % len(searchers)].search(board)
            board.push(found.move)
            nodes, time_ns = nodes + found.nodes, time_ns + found.time_ns
            checksum = zlib.crc32(f"{found.move.uci()} {found[1:11]}".encode(), checksum)
    return Bench(nodes, time_ns, f"{nodes}-{checksum:08x}")
