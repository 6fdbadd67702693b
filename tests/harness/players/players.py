"""Players without a run around them."""

import contextlib

import chess

from harness.config import load_config
from tests.runs import mock

POSITIONS = {"fens": [chess.STARTING_FEN]}


def experiment_of(*entries):
    return load_config({"entrants": list(entries), "positions": POSITIONS})


@contextlib.contextmanager
def player_of(entry):
    with contextlib.closing(experiment_of(entry).entrants[0].start()) as player:
        player.new_game(0)
        yield player


def scripted(*steps, **entry):
    return {"name": "guest", "uci": mock("good"), "options": {"Script": "|".join(steps)}, **entry}
