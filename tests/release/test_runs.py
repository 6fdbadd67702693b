"""Folders that release 1 wrote. The study has a subclass of `ReferenceSearch` among its entrants."""

import contextlib
import itertools
import json
import shutil

import harness
from engine import Options
from engine.errors import CombinationError
from engine.signature import fingerprints
from harness.cli import main
from tests.release.observe import VALUES
from tests.runs import DATA, RELEASE_1, ROOT, contents, rows

STUDY = RELEASE_1 / "study"
GROWING = ("games.csv", "moves.csv", "games.pgn", "positions.csv")


def test_a_killed_run_loads_reports_and_resumes_to_the_released_rows(tmp_path):
    folder = shutil.copytree(STUDY / "unfinished", tmp_path / "run")
    assert len(harness.load(folder).moves) == len(rows(folder, "moves.csv")) == 7 * 12
    assert main(["report", str(folder)]) == 0
    assert main(["run", str(STUDY / "study.yaml"), "--out", str(folder), "--no-report"]) == 0
    assert contents(folder) == contents(STUDY / "finished")
    for name in GROWING:
        assert (folder / name).read_bytes().startswith((STUDY / "unfinished" / name).read_bytes())


def test_a_new_run_has_the_released_cells_in_the_released_places(tmp_path):
    harness.run(STUDY / "study.yaml", tmp_path, workers=1, quiet=True, report=False)
    today, released = contents(tmp_path), contents(STUDY / "finished")
    assert today.pop("games.pgn") == released["games.pgn"]
    for name, found in today.items():
        columns = list(rows(STUDY / "finished", name)[0])
        assert list(rows(tmp_path, name)[0])[: len(columns)] == columns
        assert [row[: len(released[name][0])] for row in found] == released[name]


def test_every_released_technique_has_its_released_fingerprint_and_shows_in_it():
    (released,) = json.loads((ROOT / "harness" / "store" / "first_fingerprints.json").read_bytes()).values()
    today = {}
    for algorithm, (key, values) in itertools.product(["alphabeta", "mtdf"], VALUES.items()):
        for value in values:
            with contextlib.suppress(CombinationError):
                today |= fingerprints(Options.parse({"algorithm": algorithm, "keep": "game", key: value}))
    shared = today.keys() & released.keys()
    assert len(shared) > 50
    assert {part: today[part] for part in shared} == {part: released[part] for part in shared}
    for part in ("killer: shared", "recall", "table: on", "history", "deepening", "cutoff: strict", "root_sort"):
        assert today[f"alphabeta with {part}"] != today["alphabeta"]
    for part in ("killer: recent", "table: on", "history"):
        assert today[f"alphabeta with {part}, kept"] != today[f"alphabeta with {part}"]


def test_resuming_leaves_the_entrants_of_a_format_2_run_as_they_were(tmp_path):
    study = shutil.copytree(DATA / "format-2", tmp_path / "study")
    harness.run(study / "study.yaml", study / "run", workers=1, quiet=True, report=False)
    assert (study / "run" / "entrants.csv").read_bytes() == (DATA / "format-2" / "run" / "entrants.csv").read_bytes()
    assert not (study / "run" / "set-aside").exists()
