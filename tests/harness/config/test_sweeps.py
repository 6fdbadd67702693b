import json
import sys

import pytest

from harness import InputError
from harness.config import load_config
from harness.running.preflight import try_players
from tests.runs import MOCK_ENGINE, write_config

UCI = f"uci: {json.dumps([sys.executable, MOCK_ENGINE, 'fine'])}"
ENGINE = f"name: e, depth: 1, {UCI}"
CLASS = "python: 'p.py:P'"


@pytest.fixture
def load(tmp_path):
    for name in "pq":
        (tmp_path / f"{name}.py").write_text("class P:\n    def __init__(self, size=0): ...\n    play = print\n")

    def load(entry):
        """The entry starts on line 3."""
        return load_config(write_config(tmp_path, f"entrants:\n- {{name: z}}\n- {{{entry}}}\nmatches: {{games: 2}}"))

    return load


@pytest.mark.parametrize(
    ("entry", "names"),
    [
        (ENGINE + ", sweep: {options.Skill Level: [0, -5]}", "e+SkillLevel=0-d1 e+SkillLevel=-5-d1"),
        (ENGINE + ", sweep: {options.Hash: 16}", "e+Hash=16-d1"),
        (ENGINE + ", sweep: {options: [{A: 1, B: on}]}", "e+A=1,B=on-d1"),
        (f"name: e, {UCI}, sweep: {{tc: [10+0.1, 10.0+.1, 40/60]}}", "e-tc10+0.1 e-tc40/60"),
        (CLASS + ", sweep: {options.w.pawn: [0.5, null]}", "P+w.pawn=0.5 P+w.pawn=null"),
        ("sweep: {python: ['p.py:P', 'q.py:P']}", "p.py:P q.py:P"),
        ("table: on, sweep: {table_mb: [16, 1]}", "alphabeta+tt+table_mb=16-d4 alphabeta+tt+table_mb=1-d4"),
        ("name: n, sweep: {nodes: [1e3, 1000, 2000]}", "n-n1000 n-n2000"),
        ("name: n, sweep: {depth: 2-3}", "n-d2 n-d3"),
        ("history: on, sweep: {algorithm: [PVS, alpha-beta]}", "pvs+history-d4 alphabeta+history-d4"),
        # Stored runs have these names, and resume by them.
        ("preset: modern, table_mb: 1, sweep: {lmr: off}", "alphabeta+1mb+modern+lmr=off-d4"),
        ("name: n, preset: modern, lmr: [on, off], sweep: {depth: 2}", "n+lmr-d2 n-d2"),
        ("depth: [1, 2], sweep: {algorithm: [random, pvs]}", "random pvs-d1 pvs-d2"),
        ("name: n, sweep: {table: [off, on], table_mb: [1]}", "n+table=off-d4 n+table=on+table_mb=1-d4"),
        (
            "name: n, killer: [off, recent], sweep: {evaluation.ending.pieces.pawn: [90, 1e2]}",
            "n+ending.pawn=90-d4 n+ending.pawn=100-d4 n+recent+ending.pawn=90-d4 n+recent+ending.pawn=100-d4",
        ),
        (
            "evaluation: [standard, rais], sweep: {evaluation.pieces.knight: 280}",
            "alphabeta+knight=280-d4 alphabeta+rais+knight=280-d4",
        ),
    ],
)
def test_names_show_the_values(load, entry, names):
    experiment = load(entry)
    assert [entrant.name for entrant in experiment.entrants[1:]] == names.split()
    assert experiment.notes == []


def test_long_values_that_end_alike_get_short_names_of_their_own(load):
    paths = [f"/home/someone/{build}/networks/small.nnue" for build in ("old", "new")]
    _, old, new = load(f"{ENGINE}, sweep: {{options.Net: {paths}}}").entrants
    assert old.name != new.name
    assert len(load(CLASS + ", sweep: {options.test: ['<', '>']}").entrants) == 3
    assert old.name.startswith("e+Net=small.nnue~")
    assert [old.describe()["sweep"], new.options] == [{"options.Net": paths[0]}, {"Net": paths[1]}]


@pytest.mark.parametrize(
    "typed", ["{options: {Hash: [1, 2]}}", "{options.Hash: [1, 02, 1]}", "{options . Hash: [1, 2]}"]
)
def test_other_ways_to_write_a_sweep(load, typed):
    assert load(f"{ENGINE}, sweep: {typed}").resolved() == load(ENGINE + ", sweep: {options.Hash: [1, 2]}").resolved()


def test_a_list_without_its_brackets(tmp_path):
    text = "entrants:\n- sweep:\n    evaluation.mobility: 1, 2\nmatches: {games: 2}"
    assert [own.swept["evaluation.mobility"] for own in load_config(write_config(tmp_path, text)).entrants] == [1, 2]


def test_dots_nest_for_a_class_and_not_for_an_engine(load):
    sweep = "sweep: {options.a.b: [[1, 2]]}"
    assert load(f"{ENGINE}, options: {{c: [3]}}, {sweep}").entrants[1].options == {"c": [3], "a.b": [1, 2]}
    assert load(f"{CLASS}, options: {{a: {{c: 3}}}}, {sweep}").entrants[1].options == {"a": {"c": 3, "b": [1, 2]}}
    assert load(f"{CLASS}, options: {{a.b: 0}}, {sweep}").entrants[1].options == {"a.b": [1, 2]}
    _, first, second = load(CLASS + ", options: {a: [1, 2]}, sweep: {options.a.1: [5, 6]}").entrants
    assert [first.options, second.options] == [{"a": [1, 5]}, {"a": [1, 6]}]


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("depth: 4", "{base: standard, mobility: {knight: 7}}"),
        ("evaluation: Rais", "{base: rais, mobility: {knight: 7}}"),
        ("evaluation: {mobility: 2}", "{mobility: {pawn: 2, knight: 7, bishop: 2, rook: 2, queen: 2, king: 2}}"),
    ],
)
def test_a_weight_changes_the_evaluation_that_the_entry_has(load, given, meant):
    swept = load(given + ", sweep: {evaluation.mobility.knight: [7]}").entrants[1]
    assert swept.player == load(f"evaluation: {meant}").entrants[1].player


def test_the_sweep_wins_over_the_entry_with_a_note(load):
    experiment = load(ENGINE + ", options: {hash: 1}, sweep: {options.Hash: [2], depth: [3]}")
    assert (experiment.entrants[1].options, experiment.entrants[1].limit.depth) == ({"hash": 2}, 3)
    assert [note.split(" is both set and swept")[0] for note in experiment.notes] == ["options.hash", "depth"]


@pytest.mark.parametrize(
    ("entry", "note"),
    [
        ("killer: on, sweep: {algorithm: [minimax, pvs]}", "killer means nothing for minimax"),
        ("algorithm: mtdf, sweep: {table: [on, off]}", "mtdf needs 'table: on'"),
    ],
)
def test_a_combination_that_adds_nothing_is_skipped_with_a_note(load, entry, note):
    experiment = load(entry)
    assert len(experiment.entrants) == 2
    assert note in experiment.notes[0]


@pytest.mark.parametrize(
    ("entry", "line", "cause"),
    [
        ("\n sweep: [1]", 4, "give keys with lists"),
        ("sweep: {\n nodse: [1]}", 4, "did you mean 'nodes'"),
        ("sweep: {\n knight: [1]}", 4, "write 'evaluation.pieces.knight'"),
        ("sweep: {\n options.Hash: [1]}", 4, "options are for uci and python"),
        (ENGINE + ", sweep: {\n Hash: [1]}", 4, "write 'options.Hash'"),
        ("sweep: {\n games: [2]}", 4, "cannot sweep 'games'"),
        ("sweep: {\n depth.x: [2]}", 4, "sweep 'depth' itself"),
        ("sweep: {\n nodes: []}", 4, "lacks a value"),
        ("sweep: {\n nodes: [[1, 2]]}", 4, "a list inside its list"),
        ("sweep: {nodes: [1,\n many]}", 4, "got 'many'"),
        ("tc: 1+1, sweep: {tc: [1+0,\n fast]}", 4, "no time control"),
        ("sweep: {evaluation: {pieces: {pawn: [1],\n knigt: [1]}}}", 4, "did you mean 'knight'"),
        ("sweep: {evaluation.mobility: [1],\n evaluation: {mobility: [2]}}", 4, "swept twice"),
        ("sweep: {nodes: [1],\n table_mb: [16, 1]}", 4, "it needs 'table: on'"),
        ("\n killer: on,\n sweep: {algorithm: [minimax]}", 4, "killer means nothing"),
        ("\n evaluation: {pieces: {pawn: x}},\n sweep: {evaluation.pieces.rook: [1]}", 4, "got 'x'"),
        (CLASS + ", options: {a: 1}, sweep: {\n options.a.b: [1]}", 4, "has no key 'b'"),
        (f"depth: 1-32,\n sweep: {{nodes: {list(range(1, 33))}}}", 4, "past the limit of 1,000"),
        (f"depth: 1-32,\n sweep: {{nodes: {list(range(1, 700))}}}", 4, "past the limit of 1,000"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_fault_is_named_at_its_line(load, entry, line, cause):
    with pytest.raises(InputError) as caught:
        load(entry)
    assert cause in caught.value.cause
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("entry", "line", "cause"),
    [
        (ENGINE + ",\n options: {Careful: on},\n sweep: {options: {\n Hash: [1, 65]}}", 6, "e+Hash=65-d1 cannot start"),
        (CLASS + ",\n sweep: {options.size: [1],\n options.sise: [1]}", 5, "sise"),
    ],
    ids=["engine", "class"],
)
def test_every_value_is_tried_before_game_1(load, entry, line, cause):
    with pytest.raises(InputError) as caught:
        try_players(load(entry), python=True)
    assert cause in caught.value.cause
    assert caught.value.line == line
