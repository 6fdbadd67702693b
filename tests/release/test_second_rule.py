"""A run that was stored before `repetition` was an option. Its games are full of repetitions."""

import shutil

import pandas as pd
import pytest
import yaml

import harness
from harness import InputError
from tests.runs import DATA, TIMES, contents, rows

STUDY = DATA / "second-rule"
LINES = [
    {"repetition": "second"},
    {"repetition": "second", "evaluation": {"base": "material", "pieces": {"rook": 480}}},
    {"repetition": "second", "exploration": 1.4},
    {"repetition": "second"},
]


@pytest.fixture
def study(tmp_path):
    return shutil.copytree(STUDY, tmp_path / "study")


def run(study, lines=(), out="run", **changes):
    config = yaml.safe_load((STUDY / "study.yaml").read_text())
    for entry, added in zip(config["entrants"], lines, strict=False):
        entry |= added
    config["matches"] |= changes
    (study / "study.yaml").write_text(yaml.safe_dump(config))
    return harness.run(study / "study.yaml", study / out, workers=1, quiet=True, report=False, extend=bool(changes))


def test_it_opens_with_the_options_that_it_was_played_with():
    stored = harness.load(STUDY / "run")
    assert len(stored.moves) == len(rows(STUDY / "run", "moves.csv"))
    assert stored.entrants["repetition"].tolist()[:4] == ["second"] * 4
    assert stored.entrants["exploration"].tolist()[2:4] == [1.4, 0.15]


@pytest.mark.parametrize(
    ("lines", "refusal"),
    [
        ([{}, {}, {"exploration": 1.4}], "add the line 'repetition: second' to each built-in entrant"),
        ([LINES[0], {}, LINES[2], LINES[3]], "'repetition: second'"),
        ([*LINES[:2], LINES[0], {"repetition": "second", "exploration": 0.2}], "'exploration: 1.4' to each mcts"),
        ([LINES[0], LINES[0], *LINES[2:]], "add 'base: material' to the evaluation of modern"),
    ],
)
def test_the_refusal_gives_the_line_that_the_config_lacks(study, lines, refusal):
    with pytest.raises(InputError, match=refusal):
        run(study, lines)


def test_with_those_lines_every_entrant_plays_and_counts_as_it_did(study):
    for path in (study / "run").glob("*"):
        if path.name != "manifest.json":
            path.unlink()
    again, stored = run(study, LINES), harness.load(STUDY / "run")
    later = ["memory_bytes", "singular_trials", "multi_cuts", "probcut_trials", "probcut_cutoffs"]
    for frame in ("games", "moves", "positions"):
        found, expected = (
            getattr(own, frame).drop(columns=[*TIMES, *later], errors="ignore") for own in (again, stored)
        )
        pd.testing.assert_frame_equal(found, expected)
    assert contents(again.folder)["games.pgn"] == contents(stored.folder)["games.pgn"]

    first = run(study, LINES, games=4)
    assert first.manifest["classes_under_second"] == ["Own"]
    anew = run(study, LINES, out="anew").moves
    played = [
        table.loc[table["entrant"] == "Own", "nodes"].tolist() for table in (harness.load(STUDY / "run").moves, anew)
    ]
    assert played[0] != played[1]  # In a new run, the class has today's rule.
