"""`evaluation: {file: …}`, and sweeps of the positional terms."""

import json

import chess
import pytest

import harness
from engine import OptionError, Searcher
from engine.evaluations.presets import PRESETS
from engine.evaluations.spec import evaluation_spec, parse_evaluation
from harness.config import load_config
from tests.runs import ROOT, write_config

MINE = "# Café\nbase: standard\nbishop_pair: 30\npassed_pawn: {7: 80}\n"
RESOLVED = {"base": "standard", "passed_pawn": {"7": 80}, "bishop_pair": 30}
POSITIONS = {"fens": ["4k3/8/8/8/8/8/8/2B1KB2 w - -"]}


def specs(folder, entry):
    write_config(folder, MINE, "mine.yaml")
    entrants = load_config(write_config(folder, {"entrants": [entry], "positions": POSITIONS})).entrants
    return {entrant.name: evaluation_spec(entrant.player.evaluation) for entrant in entrants}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    (file := tmp_path / "mine.yaml").write_text(MINE, encoding, newline="\r\n")
    assert Searcher(evaluation={"file": file}).options.evaluation == parse_evaluation(RESOLVED)


def test_tuned_is_its_file():
    board, file = chess.Board(), {"file": ROOT / "engine" / "tuned.yaml"}
    assert vars(parse_evaluation(file)) | {"name": "tuned"} == vars(PRESETS["tuned"])
    assert Searcher(evaluation=file).search(board)[:11] == Searcher(evaluation="tuned").search(board)[:11]


def test_the_path_starts_from_the_config_and_keys_beside_it_win(tmp_path):
    entry = {"name": "a", "evaluation": {"file": "mine.yaml", "bishop_pair": 5, "ending": {"tempo": 2}}}
    assert specs(tmp_path, entry) == {"a": RESOLVED | {"bishop_pair": 5, "ending": {"tempo": 2}}}


@pytest.mark.parametrize(
    ("entry", "name", "spec"),
    [
        ({"sweep": {"evaluation.bishop_pair": [9]}}, "bishop_pair=9", {"base": "standard", "bishop_pair": 9}),
        ({"sweep": {"evaluation.file": ["mine.yaml"]}}, "mine.yaml", RESOLVED),
        ({"sweep": {"evaluation": [{"file": "mine.yaml"}]}}, "file=mine.yaml", RESOLVED),
        (
            {"evaluation": {"king_shelter": 4}, "sweep": {"evaluation.king_shelter.2": [9]}},
            "king_shelter.2=9",
            {"king_shelter": {"1": 4, "2": 9, "3": 4}},
        ),
        (
            {"evaluation": {"file": "mine.yaml"}, "sweep": {"evaluation.passed_pawn.6": [9]}},
            "passed_pawn.6=9",
            RESOLVED | {"passed_pawn": {"6": 9, "7": 80}},
        ),
    ],
)
def test_terms_and_files_can_be_swept(tmp_path, entry, name, spec):
    assert specs(tmp_path, {"name": "a", **entry}) == {f"a+{name}-d4": spec}


def test_a_run_holds_the_weights_so_a_changed_file_is_another_run(tmp_path):
    file = write_config(tmp_path, "pieces: {bishop: 333}", "mine.yaml")
    entrant = {"name": "a", "depth": 1, "evaluation": {"file": "mine.yaml"}}
    config = write_config(tmp_path, {"entrants": [entrant], "positions": POSITIONS})
    run = harness.run(config, tmp_path / "out", workers=1, quiet=True, report=False)
    assert run.positions["score"].tolist() == [666]
    assert run.config["entrants"][0]["evaluation"] == {"pieces": {"bishop": 333}}
    assert "mine.yaml" not in json.dumps(run.config)
    file.write_text("pieces: {bishop: 334}")
    with pytest.raises(harness.InputError, match="different run"):
        harness.run(config, tmp_path / "out")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "No such file"),
        ("", "expected an evaluation's keys"),
        ("\0\1", "expected an evaluation's keys"),
        ("tempo: 1\n\tpieces: 2", "line 2: not valid YAML"),
        ("tempo: 1\ntempo: 2", "line 2: duplicate key 'tempo'"),
        ("entrants: []", "unknown key 'entrants'"),
        ("ending: {tempo: x}", "evaluation ending tempo: expected a whole number"),
        ("file: mine.yaml", "a file cannot name another"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, cause):
    if text is not None:
        write_config(tmp_path, text, "mine.yaml")
    config = write_config(
        tmp_path, "positions: {fens: ['4k3/8/8/8/8/8/8/4K2R w - -']}\nentrants:\n- evaluation: {file: mine.yaml}"
    )
    with pytest.raises(harness.InputError, match=rf"test.yaml, line 3: evaluation file: .*mine.yaml: {cause}"):
        load_config(config)


@pytest.mark.parametrize(
    ("evaluation", "cause"),
    [("mine.yaml", "write {file: mine.yaml}"), ({"file": "a", "base": "rais"}, "not both"), ({"file": None}, "path")],
)
def test_a_file_in_the_wrong_place_gets_the_fix(evaluation, cause):
    with pytest.raises(OptionError, match=cause):
        Searcher(evaluation=evaluation)
