"""The record of what was written: it shows any edit, takes no harmless change for one, and may itself be lost."""

import csv
import json
import random
import shutil
import subprocess
import sys
import warnings

import pandas as pd
import pytest

import harness
from harness import InputError
from tests.harness.running.test_judge import config_in
from tests.harness.store.test_damage import change, files, run
from tests.release.test_runs import STUDY
from tests.runs import ROOT, contents, rows

pytestmark = pytest.mark.usefixtures("inline")
TABLES = ("games.csv", "moves.csv", "positions.csv", "judgements.csv")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    home = tmp_path_factory.mktemp("study")
    config = config_in(home) | {"matches": {"games": 4, "max_plies": 6}}
    return config, run(home / "out", config).folder


@pytest.fixture
def config(study):
    return study[0]


@pytest.fixture
def folder(study, tmp_path):
    return shutil.copytree(study[1], tmp_path / "run")


def load_strictly(folder):
    with warnings.catch_warnings(action="error"):
        return harness.load(folder)


def edit(folder, name, column, at=1):
    table = rows(folder, name)
    cell = table[at][column]
    table[at][column] = str(int(cell or 0) + 1) if cell.lstrip("-").isdigit() or not cell else cell + "0"
    with (folder / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([table[0], *(row.values() for row in table)])


@pytest.mark.parametrize("name", TABLES)
def test_an_edit_to_any_cell_is_noticed(folder, name):
    written = (folder / name).read_bytes()
    for column in rows(folder, name)[0]:
        if column != "white_score":  # 0.50 is no other value.
            edit(folder, name, column)
            with pytest.raises((InputError, UserWarning), match=r"\.csv"):
                load_strictly(folder)
            (folder / name).write_bytes(written)


@pytest.mark.parametrize(
    ("name", "column", "unit"),
    [
        ("games.csv", "host", "game 2"),
        ("moves.csv", "leaves", "game 1"),
        ("positions.csv", "nodes", "the search of p. by alphabeta-d."),
        ("positions.csv", "loss_cp", "the search of p. by alphabeta-d."),
        ("judgements.csv", "score", "the judgement of .*"),
    ],
)
def test_a_repair_replaces_only_the_edited_unit(study, config, folder, name, column, unit):
    edit(folder, name, column)
    before, message = files(folder), f"{name}.*: {unit} was edited"
    with pytest.warns(UserWarning, match=message):
        harness.load(folder)
    with pytest.raises(InputError, match=message):
        run(folder, config)
    run(folder, config, repair=True)
    assert files(folder / "backup-1") == {path: data for path, data in before.items() if path.parts[0] != "inputs"}
    assert contents(load_strictly(folder).folder) == contents(study[1])
    replaced = [sum(row not in rows(study[1], own) for row in rows(folder, own)) for own in TABLES]
    assert replaced == {"positions.csv": [0, 0, 1, 0], "judgements.csv": [0, 0, 0, 0]}.get(name, [1, 6, 0, 0])


@pytest.mark.parametrize(
    "options",
    [{}, {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"}, {"sep": "\t", "encoding": "utf-16"}],
)
def test_the_same_values_in_another_order_and_spelling_are_no_edit(study, folder, options):
    for name in TABLES:
        table = pd.read_csv(folder / name, dtype={"host": str}).sample(frac=1, random_state=1)
        table.astype(dict.fromkeys(table.select_dtypes("number"), float)).to_csv(folder / name, index=False, **options)
    found, written = load_strictly(folder), load_strictly(study[1])
    for frame in ("games", "moves", "positions", "judgements"):
        pd.testing.assert_frame_equal(getattr(found, frame), getattr(written, frame))


@pytest.mark.parametrize("seed", range(8))
def test_a_harmed_record_loses_no_row_and_is_made_whole(config, folder, seed):
    rng, path = random.Random(seed), folder / "checksums.txt"
    data, before = path.read_bytes(), [(folder / name).read_bytes() for name in (*TABLES, "games.pgn")]
    at = rng.randrange(len(data))
    path.unlink()
    if seed:
        path.write_bytes(data[:at] + rng.choice([b"", b"\0" * 99, b"\xff7" + data[at + 2 :]]))
    assert len(load_strictly(folder).games) == 4
    run(folder, config)
    assert [(folder / name).read_bytes() for name in (*TABLES, "games.pgn")] == before
    edit(folder, "positions.csv", "nodes")
    with pytest.raises(InputError, match="was edited"):
        run(folder, config)


def test_a_game_played_again_is_no_edit_although_its_record_was_lost(config, folder):
    change(folder / "games.csv", lambda body: body[:-1])
    run(folder, config)
    (folder / "checksums.txt").write_bytes((folder / "checksums.txt").read_bytes()[:-5])
    assert len(load_strictly(folder).games) == 4


@pytest.mark.parametrize(("name", "lines"), [("games.csv", 1), ("moves.csv", 9)])
def test_a_copy_made_during_a_run_goes_on(study, config, folder, name, lines):
    """One file was copied earlier than the others."""
    (folder / "run.owner").write_text(json.dumps(["elsewhere", 1, 1]))
    change(folder / name, lambda body: body[:lines])
    with pytest.warns(UserWarning, match="cuts off 3 games"):
        assert len(harness.load(folder).moves) == 6
    assert contents(run(folder, config).folder) == contents(study[1])


def test_a_released_run_gains_a_record_when_it_runs_and_not_when_it_is_read(tmp_path, capsys):
    folder = shutil.copytree(STUDY / "finished", tmp_path / "run")
    before = files(folder)
    assert len(load_strictly(folder).moves) and files(folder) == before
    run(folder, STUDY / "study.yaml")
    assert "set-aside" not in capsys.readouterr().err
    edit(folder, "positions.csv", "nodes")
    with pytest.warns(UserWarning, match="positions.csv: the search of .* was edited"):
        harness.load(folder)


@pytest.mark.parametrize(
    ("name", "column", "cause"),
    [
        ("moves.csv", "nodes", "the nodes"),
        ("moves.csv", "move", "the moves"),
        ("games.csv", "white_time_ns", "the times"),
    ],
)
def test_without_a_record_the_two_files_of_a_game_must_agree(tmp_path, name, column, cause):
    folder = shutil.copytree(STUDY / "finished", tmp_path / "run")
    edit(folder, name, column)
    with pytest.warns(UserWarning, match=f"was edited.*{cause}"):
        harness.load(folder)


def test_neither_the_command_line_nor_a_worker_loads_the_reader():
    code = "import sys, harness.cli, harness.running.jobs; print({'pandas', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


def test_a_row_that_the_run_never_wrote_is_an_edit(config, folder):
    change(folder / "positions.csv", lambda body: [*body, b"p9" + body[0][2:].replace(b",opening,", b",endgame,")])
    with pytest.warns(UserWarning, match="the search of p9 .* was edited"):
        harness.load(folder)


def test_a_write_that_was_interrupted_before_its_record_is_no_edit(config, tmp_path, monkeypatch):
    def interrupt(files):
        raise KeyboardInterrupt

    run(tmp_path, config)
    config = config | {"matches": config["matches"] | {"games": 6}}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("harness.store.writer.entry_line", interrupt)
        run(tmp_path, config, extend=True)
    assert len(load_strictly(tmp_path).games) == 5
    assert len(run(tmp_path, config).games) == 6


def test_two_names_swapped_in_a_header_are_an_edit(config, folder):
    path = folder / "positions.csv"
    path.write_bytes(path.read_bytes().replace(b"seldepth,pv,waited_ns,repeats", b"repeats,pv,waited_ns,seldepth"))
    with pytest.raises(InputError, match=r"positions.csv.* was edited \(in the header\)"):
        run(folder, config)


def test_what_a_damaged_line_of_the_record_held_is_recorded_again(config, folder):
    lines = (folder / "checksums.txt").read_bytes().split(b"\n")
    position = rows(folder, "positions.csv")[1]["position_id"]
    at = next(at for at, line in enumerate(lines) if f'"{position},'.encode() in line)
    (folder / "checksums.txt").write_bytes(b"\n".join([*lines[:at], lines[at][:30], *lines[at + 1 :]]))
    run(folder, config)
    edit(folder, "positions.csv", "nodes")
    with pytest.warns(UserWarning, match="was edited"):
        harness.load(folder)


def test_a_long_total_that_a_spreadsheet_has_rounded_is_no_edit(tmp_path):
    reply = "harness.Reply(next(iter(board.legal_moves)), time_ns=61234567891)"
    (tmp_path / "slow.py").write_text(f"import harness\nclass P:\n    def play(self, board, limit): return {reply}")
    entrants = [{"python": f"{tmp_path}/slow.py:P"}, {"depth": 1}]
    path = run(tmp_path / "run", {"entrants": entrants, "matches": {"games": 2, "max_plies": 4}}).folder / "games.csv"
    assert b"122469135782" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"122469135782", b"1.22469E+11").replace(b"\n", b"\r\n"))
    assert len(load_strictly(path.parent).games) == 2
