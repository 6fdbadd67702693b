"""What users of a release can see, as plain data.

`tests/data/release-1` holds what these functions gave at commit 5119dd2, and is never recorded again. To pin a later
release, run this file in a checkout of it: `python -m tests.release.observe FOLDER`.
"""

import contextlib
import csv
import importlib
import inspect
import io
import itertools
import json
import random
import re
import sys
from pathlib import Path

import chess

import engine
from engine.errors import CombinationError
from engine.uci.session import Session
from harness.cli import main
from tests.harness.web.apps import app_on

MODULES = ("engine", "harness", "experiments")
BESIDE_THEM = {
    "engine.reference": ("ReferenceSearch",),
    "engine.presets": ("Evaluation",),
    "harness.plots": (
        *("nodes_by_depth", "time_by_depth", "saving_by_depth", "nodes_by_ply"),
        *("cost_by_entrant", "ladder", "strength_by_cost", "llr_path"),
    ),
}
"""The names that the manual shows."""
COMMANDS = ("run", "check", "report", "reproduce", "init", "perft", "bench", "watch", "play", "uci")
MEASURED = (
    *("score", "depth", "legal_moves", "nodes", "leaves", "cutoffs", "first_move_cutoffs"),
    *("table_hits", "table_probes", "qnodes"),
)
MAPPING = {"pieces": {"knight": 325, "bishop": 335}, "mobility": {"rook": 3}}
VALUES = {
    "algorithm": ["alphabeta", "minimax", "pvs", "mtdf", "sss"],
    "killer": ["off", "weighted", "recent", "shared"],
    "captures": ["off", "mvv_lva"],
    "root_sort": [False, True],
    "history": [False, True],
    "table": ["off", "on", "memo"],
    "deepening": [False, True],
    "quiescence": [False, True],
    "recall": [False, True],
    "cutoff": ["normal", "strict"],
    "keep": ["move", "game"],
    "evaluation": ["standard", "material", "rais", "karuniawan", "novantara", MAPPING],
    "nodes": [None, 4000],
    "backend": ["compiled", "reference"],
}
GAMES = {
    "italian": ("r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/2P2N2/PP1P1PPP/RNBQK2R b KQkq - 0 4", "", 3),
    "kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", "", 3),
    "start": (chess.STARTING_FEN, "g1f3 g8f6 f3g1", 4),
    "rooks": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", "", 5),
    "promotions": ("n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1", "", 4),
    "mating": ("8/8/8/8/8/2K5/7R/1k6 w - - 95 80", "", 6),
}
"""By name: a FEN, the moves played from it, and the depth to search."""


def grid():
    """Every pair of values, then seeded draws over all options at once."""
    switched = [(key, value) for key, values in VALUES.items() for value in values[1:]]
    pairs = itertools.combinations_with_replacement(switched, 2)
    yield from ({}, {"algorithm": "random"})
    yield from (dict([a, b]) for a, b in pairs if a == b or a[0] != b[0])
    rng = random.Random(1)
    for _ in range(250):
        drawn = {key: values[int(rng.random() * len(values))] for key, values in VALUES.items() if key != "backend"}
        drawn |= {"table": "on" if drawn["table"] == "memo" else drawn["table"]}
        drawn |= {"algorithm": "pvs" if drawn["algorithm"] == "minimax" else drawn["algorithm"]}
        yield {key: value for key, value in drawn.items() if value != VALUES[key][0]}


def counts(options, game):
    """The entrant's name, and three plies of its searches under the release's rule; or the message that refuses it."""
    fen, moves, depth = GAMES[game]
    depth = 2 if options.get("backend") else min(depth, 4) if options.get("algorithm") == "minimax" else depth
    try:
        searcher = engine.Searcher(depth=depth, table_mb=1, repetition="second", **options)
    except CombinationError as error:
        return "", str(error)
    board, found = chess.Board(fen), []
    for move in moves.split():
        board.push_uci(move)
    while len(found) < 3 and any(board.legal_moves):
        result = searcher.search(board)
        found.append(" ".join([result.move.uci(), *(str(getattr(result, name)) for name in MEASURED)]))
        board.push(result.move)
    return searcher.options.name, " / ".join(found)


def parameters(function):
    return [
        [each.name, each.kind.name, "required" if each.default is each.empty else repr(each.default)[:40]]
        for each in inspect.signature(function).parameters.values()
    ]


def python_api():
    """The parameters of each public function, constructor and method. Other names have `None`."""
    names = {module: importlib.import_module(module).__all__ for module in MODULES} | BESIDE_THEM
    found = {}
    for module, name in ((module, name) for module, own in names.items() for name in own):
        thing = getattr(importlib.import_module(module), name)
        members = {f"{module}.{name}": thing}
        if inspect.isclass(thing):
            members |= {f"{module}.{name}.{key}": getattr(thing, key) for key in dir(thing) if key[0] != "_"}
        for path, member in members.items():
            found[path] = None
            if inspect.isfunction(member) or inspect.ismethod(member) or inspect.isclass(member):
                with contextlib.suppress(ValueError):  # An exception with no constructor of its own.
                    found[path] = parameters(member)
    inherited = {*dir(Exception), *dir(tuple)}
    return {path: value for path, value in found.items() if path.rpartition(".")[2] not in inherited}


def flags():
    found = {}
    for command in COMMANDS:
        with contextlib.redirect_stdout(io.StringIO()) as shown, contextlib.suppress(SystemExit):
            main([command, "--help"])
        found[command] = sorted(set(re.findall(r"--[a-z-]+", shown.getvalue())))
    return found


def uci_options():
    output = io.StringIO()
    Session(None, "plyground", output).run(["uci"])
    return [line for line in output.getvalue().splitlines() if line.startswith("option")]


def play_page():
    app = app_on("play")
    menus = json.loads(re.search(r"data-setup='(.*?)'", app.test_client().get("/play").text)[1])
    return {"routes": sorted(rule.rule for rule in app.url_map.iter_rules()), "algorithms": menus["algorithms"]}


def record(folder):
    surface = {"python": python_api(), "flags": flags(), "uci": uci_options(), "play": play_page()}
    text = re.sub(r"\n {4,}|\n {3}(?=[\]}])", " ", json.dumps(surface, indent=1))
    (folder / "api.json").write_text(text + "\n")
    with (folder / "counts.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["options", "game", "name", "searches"])
        for options, game in zip(grid(), itertools.cycle(GAMES), strict=False):
            writer.writerow([json.dumps(options), game, *counts(options, game)])


if __name__ == "__main__":
    record(Path(sys.argv[1]))
