"""Whatever is done to a run's files, no row is destroyed, and `run`, `load` and `report` find the same."""

import random
import re
import shutil
import signal
import warnings

import pandas as pd
import pytest

import harness
from harness import InputError
from harness.cli import main
from harness.web.live import LiveRun
from tests.boards import NAMED
from tests.runs import contents, rows

pytestmark = pytest.mark.usefixtures("inline")

CONFIG = {
    "entrants": [{"depth": [1, 2]}, {"name": '=é, "x"', "algorithm": "random"}],
    "matches": {"pairing": "round_robin", "games": 2, "max_plies": 7, "openings": {"random_plies": 3}},
    "positions": {"from": "matches", "sample": 4},
}
FILES = ("games.csv", "moves.csv", "positions.csv", "games.pgn", "entrants.csv")


def run(folder, config=CONFIG, **flags):
    return harness.run(config, folder, workers=1, quiet=True, report=False, **flags)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken")).folder


@pytest.fixture
def folder(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "run")


def files(folder):
    own = [path for path in folder.rglob("*.*") if path.name not in ("run.lock", "config.yaml")]
    return {path.relative_to(folder): path.read_bytes() for path in own}


def change(path, how):
    """`how` takes the rows below the header and gives others."""
    header, *body = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([header, *how(body)]))


def damage(path, rng):
    """Returns whether it changed a cell, which cannot always be noticed."""
    data = path.read_bytes() if path.exists() else b""
    header, *body = data.splitlines(keepends=True) or [b""]
    at = rng.randrange(len(body) or 1)
    row = body[at : at + 1]
    number = rng.choice(list(re.finditer(rb"\d+", data)) or [None])
    results = {
        "delete": None,
        "empty": b"",
        "header only": header,
        "cut": data[: rng.randrange(len(data) + 1)],
        "cut the end": data[: -rng.randrange(1, 200)] + b"\0" * rng.choice([0, 40]),
        "cut rows": b"".join([header, *body[:at]]),
        "last line break": data.removesuffix(b"\n"),
        "delete a row": b"".join([header, *body[:at], *body[at + 1 :]]),
        "filter": b"".join([header, *(line for line in body if rng.random() < 0.5)]),
        "sort": b"".join([header, *sorted(body, key=lambda line: line[::-1])]),
        "double a row": b"".join([header, *body[:at], *row, *body[at:]]),
        "double the file": data + data,
        "a note": b"".join([header, *body[:at], b'see "this\n', *body[at:]]),
        "a blank line": b"".join([header, *body[:at], b"\n", *body[at:]]),
        "blank lines above": b"\r\n" * 40 + data,
        "one line": data.replace(b"\n", b" "),
        "Windows": data.replace(b"\n", b"\r\n"),
        "edit": data[: number.start()] + rng.choice([b"7", b"x", b""]) + data[number.end() :] if number else data,
    }
    kind = rng.choice(list(results))
    path.unlink(missing_ok=True)
    if results[kind] is not None:
        path.write_bytes(results[kind])
    return kind == "edit"


def opened(folder):
    """The games that `load` gives, or `None` if it refuses or warns of an edit."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            loaded = harness.load(folder)
        except InputError:
            return None
    assert len(loaded.moves) == loaded.games["plies"].sum()
    assert not loaded.positions.duplicated(["position_id", "entrant"]).any()
    return None if any("edited" in str(warning.message) for warning in caught) else loaded.games


@pytest.mark.parametrize("block", range(4))
def test_after_any_damage_every_row_is_still_somewhere(unbroken, tmp_path, block):
    outcomes = set()
    for seed in range(30 * block, 30 * block + 30):
        rng, folder = random.Random(seed), shutil.copytree(unbroken, tmp_path / str(seed))
        names = rng.choices(FILES, weights=(3, 3, 2, 1, 1), k=rng.choice([1, 2, 2]))
        edited = any([damage(folder / name, rng) for name in names])  # noqa: C419 - every damage is to be done
        before, loaded = files(folder), opened(folder)
        try:
            run(folder)
            assert loaded is not None, seed
            outcomes.add("went on")
        except InputError as refusal:
            assert files(folder) == before, seed
            assert "--repair" in str(refusal) and any(name in str(refusal) for name in names), seed
            assert loaded is None or re.search("another program|schedule", str(refusal)), seed
            run(folder, repair=True)
            assert files(folder / "backup-1") == before, seed
            outcomes.add("repaired")
        after = files(folder)
        for path, data in before.items():
            everywhere = b"".join(own for other, own in after.items() if other.name == path.name)
            assert [line for line in data.strip(b"\0").splitlines() if line not in everywhere] == [], (seed, path)
        final = harness.load(folder)
        assert (len(final.games), len(final.moves)) == (6, 42), seed
        if not edited:
            assert contents(folder) == contents(unbroken), seed
            if loaded is not None:  # What `load` called whole was not played again, so it has its old times.
                kept = final.games[final.games["game_id"].isin(loaded["game_id"])]
                assert kept["white_time_ns"].tolist() == loaded["white_time_ns"].tolist(), seed
    assert outcomes == {"went on", "repaired"}


@pytest.mark.parametrize(
    ("name", "harm", "cause", "kept"),
    [
        ("games.csv", lambda path: path.unlink(), "missing or empty", 0),
        ("games.csv", lambda path: path.write_bytes(b""), "missing or empty", 0),
        ("games.csv", lambda path: change(path, lambda body: []), "no sound row for game 1 and 5 more", 0),
        ("games.csv", lambda path: path.write_bytes(path.read_bytes().partition(b"\n")[0]), "no sound row", 0),
        ("games.csv", lambda path: change(path, lambda body: body[:4]), "no sound row for game 5 and 1 more", 4),
        ("games.csv", lambda path: change(path, lambda body: body[1:]), "no sound row for game 1,", 5),
        ("games.csv", lambda path: change(path, lambda body: [*body, body[2]]), "line 8: this row repeats", 6),
        ("moves.csv", lambda path: path.unlink(), "missing or empty", 0),
        ("moves.csv", lambda path: change(path, lambda body: body[:9] + body[10:]), "lacks moves of game 2,", 5),
        ("moves.csv", lambda path: change(path, lambda body: body[:-7]), "lacks moves of game 6,", 5),
        ("moves.csv", lambda path: change(path, lambda body: [b"notes\n", *body]), "line 2: the row has 1 cell", 6),
        ("positions.csv", lambda path: change(path, lambda body: body * 2), "line 14: this row repeats", 6),
    ],
)
def test_lost_rows_are_refused_by_all_three_and_repaired_after_a_backup(
    unbroken, folder, capsys, name, harm, cause, kept
):
    harm(folder / name)
    before, message = files(folder), rf"(?s){name}.*{cause}.*--repair.* {kept} whole game"
    for attempt in (run, harness.load):
        with pytest.raises(InputError, match=message):
            attempt(folder)
    assert main(["report", str(folder)]) == 2
    assert re.search(message, capsys.readouterr().err)
    assert files(folder) == before
    run(folder, repair=True)
    assert files(folder / "backup-1") == before
    assert contents(folder) == contents(unbroken)
    assert sum(row in rows(unbroken, "games.csv") for row in rows(folder, "games.csv")) == kept


@pytest.mark.parametrize(
    ("name", "column", "value", "cause"),
    [
        ("moves.csv", "nodes", 99_999, "the nodes"),
        ("moves.csv", "time_ns", 1, "the times"),
        ("moves.csv", "move", "a1h8", "the moves"),
        ("moves.csv", "entrant", "alphabeta-d9", "who played"),
        ("games.csv", "white_score", 1, "the result"),
    ],
)
def test_an_edited_game_is_named_by_all_and_played_again_by_a_repair(unbroken, folder, name, column, value, cause):
    table = pd.read_csv(folder / name, dtype=str)
    table.loc[0, column] = str(value)
    table.to_csv(folder / name, index=False, lineterminator="\n")
    with pytest.warns(UserWarning, match=f"game 1 was edited.*{cause}"):
        assert len(harness.load(folder).games) == 6
    with pytest.raises(InputError, match=f"game 1 was edited.*{cause}"):
        run(folder)
    assert contents(run(folder, repair=True).folder) == contents(unbroken)


def test_games_pasted_in_from_another_run_are_refused(folder, tmp_path):
    other = run(tmp_path / "other", CONFIG | {"seed": 2}).folder
    for name in ("games.csv", "moves.csv"):
        shutil.copyfile(other / name, folder / name)
    with pytest.raises(InputError, match="game 1 is not the game that this run's schedule has"):
        run(folder)


def test_a_row_that_the_suite_does_not_give_is_refused(tmp_path):
    config = {"entrants": [{"depth": 1}], "positions": {"fens": [NAMED["start"], NAMED["italian"]]}}
    before = contents(run(tmp_path, config).folder)
    change(tmp_path / "positions.csv", lambda body: [line.replace(b"p2,", b"p9,") for line in body])
    with pytest.raises(InputError, match="line 3: p9 is not a position that the config gives"):
        run(tmp_path, config)
    assert contents(run(tmp_path, config, repair=True).folder) == before


@pytest.mark.parametrize("name", ["games.pgn", "entrants.csv"])
@pytest.mark.parametrize("left", [None, b"", b"my notes\n"])
def test_a_file_that_follows_from_the_others_is_rebuilt(folder, name, left):
    before = files(folder)
    (folder / name).unlink() if left is None else (folder / name).write_bytes(left)
    assert len(harness.load(folder).entrants) == 3
    run(folder)
    saved = {folder.joinpath("set-aside", name).relative_to(folder): left} if left else {}
    assert files(folder) == before | saved


@pytest.mark.parametrize("name", ["games.csv", "moves.csv", "positions.csv"])
def test_a_last_line_break_that_an_editor_took_costs_no_row(unbroken, folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-1])
    loaded = harness.load(folder)
    assert (len(loaded.games), len(loaded.moves), len(loaded.positions)) == (6, 42, 12)
    assert files(run(folder).folder) == files(unbroken)


def test_what_a_kill_leaves_is_dropped_unasked_and_still_kept(unbroken, folder):
    change(folder / "games.csv", lambda body: body[:-1])
    assert len(harness.load(folder).moves) == 35
    assert contents(run(folder).folder) == contents(unbroken)
    assert rows(folder / "set-aside", "moves.csv") == rows(unbroken, "moves.csv")[35:]


def test_a_repair_keeps_every_game_of_files_that_excel_saved(unbroken, folder):
    for name in ("games.csv", "moves.csv", "positions.csv"):
        pd.read_csv(folder / name).to_csv(folder / name, sep=";", decimal=",", encoding="cp1252", index=False)
    with pytest.raises(InputError, match="another program has saved"):
        run(folder)
    repaired = files(run(folder, repair=True).folder)
    assert {path: data for path, data in repaired.items() if len(path.parts) == 1} == files(unbroken)


@pytest.mark.parametrize(
    ("name", "harm", "games", "searches"),
    [
        ("games.csv", lambda data: data + b"Total,,,,,3\r\n", 6, 12),
        ("moves.csv", lambda data: data.replace(b",white,", b",white,no ", 1), 5, 12),
        ("positions.csv", lambda data: data[: data.rindex(b",opening")], 6, 11),
        ("positions.csv", lambda data: data.replace(b",\r\n", b"\r\n"), 6, 12),
    ],
)
def test_a_bad_row_in_a_file_that_excel_saved_costs_only_itself(unbroken, folder, capsys, name, harm, games, searches):
    (folder / name).write_bytes(harm((folder / name).read_bytes().replace(b"\n", b"\r\n")))
    assert contents(run(folder, repair=True).folder) == contents(unbroken)
    assert f"Kept {games} whole games and {searches} searches" in capsys.readouterr().err


def test_a_second_repair_keeps_the_first_backup_and_a_sound_folder_needs_none(folder):
    run(folder, repair=True)
    assert not list(folder.glob("backup*"))
    for name in ("games.csv", "moves.csv"):
        (folder / name).unlink()
        run(folder, repair=True)
    assert [len(list(folder.glob(f"backup-{n}/games.csv"))) for n in (1, 2)] == [0, 1]


def test_a_sample_that_the_games_cannot_fill_is_finished_with_a_note(tmp_path, capsys):
    run(tmp_path, CONFIG | {"positions": {"from": "matches", "sample": 500}})
    different = {row["fen"].rsplit(" ", 2)[0] for row in rows(tmp_path, "moves.csv")}
    assert f"only {len(different)} different position" in capsys.readouterr().err
    state = LiveRun(tmp_path).state(None)
    assert state["complete"] and state["searches"] == {"done": 3 * len(different), "planned": 3 * len(different)}


def test_ctrl_c_while_a_file_is_read_stays_an_interruption(unbroken, monkeypatch):
    monkeypatch.setattr("harness.store.csv_reader.CsvReader._read", lambda *_: signal.default_int_handler(2, None))
    with pytest.raises(KeyboardInterrupt):
        harness.load(unbroken).read_moves(["nodes"])
