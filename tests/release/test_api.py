"""Programs written against release 1 keep working. Anything may be added, after what was there."""

import dataclasses
import json
import pickle

import chess
import pandas as pd
import pytest

from engine import Options, Searcher, SearchResult
from engine.options import COUNTERS
from harness import Limit, Reply
from tests.release import observe
from tests.runs import RELEASE_1

PINNED = json.loads((RELEASE_1 / "api.json").read_text())
FIELDS = (
    *("move", "score", "depth", "legal_moves", "nodes", "leaves", "cutoffs", "first_move_cutoffs"),
    *("table_hits", "table_probes", "qnodes", "time_ns", "cpu_ns"),
)


def is_exported(path):
    """It is in a package's `__all__`, and not in a module below it."""
    return path.count(".") == 1 or path.split(".")[1][0].isupper()


def by_position(parameters):
    return [each for each in parameters if each[1].startswith("POSITIONAL")]


def test_every_public_name_takes_its_released_parameters():
    today = observe.python_api()
    beside = tuple(f"{module}.{name}" for module, names in observe.BESIDE_THEM.items() for name in names)
    shown = {path: own for path, own in PINNED["python"].items() if path.startswith(beside) or is_exported(path)}
    assert len(shown) > 60 and set(shown) <= set(today)
    for path, released in shown.items():
        if released is not None:
            added = [each for each in today[path] if each not in released]
            assert [each for each in released if each not in today[path]] == [], path
            assert by_position(today[path])[: len(by_position(released))] == by_position(released), path
            assert all(default != "required" or kind.startswith("VAR") for _, kind, default in added), path


def test_every_command_takes_its_released_flags():
    today = observe.flags()
    assert all(set(flags) <= set(today[command]) for command, flags in PINNED["flags"].items())


def test_the_uci_options_keep_their_names_types_defaults_and_values():
    today = observe.uci_options()
    released = [line.removesuffix(" max 1") for line in PINNED["uci"]]  # `Threads` takes more values now.
    assert [line for line in released if not any(f"{own} ".startswith(f"{line} ") for own in today)] == []


def test_the_play_page_keeps_its_routes_and_its_menu():
    today = observe.play_page()
    for part, released in PINNED["play"].items():
        assert [item for item in today[part] if item in released] == released


def test_a_table_of_results_has_every_counter():
    searcher = Searcher(depth=4, killer="weighted", evaluation="material")
    found = searcher.search(chess.Board())
    assert (found.move.uci(), *found[1:5]) == ("a2a3", 0, 4, 20, 1554)
    assert found == SearchResult(*found) == SearchResult(**found._asdict()) == pickle.loads(pickle.dumps(found))
    table = pd.DataFrame([found, found._replace(nodes=7)])
    assert {*COUNTERS, "pv", "seldepth"} < set(table) and table["nodes"].tolist() == [1554, 7]
    assert table["killer_tries"][0] == found.killer_tries > 0


@pytest.mark.parametrize(("kind", "given", "unset"), [(SearchResult, 4, 0), (Reply, 1, None)])
def test_results_and_replies_begin_with_the_released_fields(kind, given, unset):
    assert kind._fields[:13] == FIELDS
    assert kind(*range(given))[:13] == (*range(given), *[unset] * (13 - given))


def test_a_limit_unpacks_into_three():
    assert tuple(Limit(1, 2)) == (1, 2, None)


def test_options_are_a_frozen_dataclass():
    options = dataclasses.replace(Options("pvs", 5), history=True)
    assert options == Options.parse({"algorithm": "pvs", "depth": 5, "history": "on"}) == Options(**vars(options))
    assert Searcher(**vars(options)).options.changed() == ["algorithm", "depth", "history"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        options.depth = 6
