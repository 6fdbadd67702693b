"""What keeps a large run usable: only a killed run's end is looked over, and no opening is drawn twice."""

import itertools
import shutil

import pandas as pd
import pytest

import engine
import harness
from harness import InputError
from harness.matches import openings
from harness.store import audit, frames, layout, pgn
from tests.harness.store.test_checksums import edit, load_strictly
from tests.harness.store.test_damage import CONFIG, change, files, run
from tests.runs import contents, mock, rows

pytestmark = pytest.mark.usefixtures("inline")
MATCHES = {key: CONFIG[key] for key in ("entrants", "matches")}
WRITTEN = ("moves.csv", "games.pgn", "games.csv", "checksums.txt")
"""In the order of a game's writes."""


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return run(tmp_path_factory.mktemp("unbroken"), MATCHES).folder


def killed(unbroken, tmp_path, name, share):
    """In the write of the last game to one file, after this share of it."""
    folder = shutil.copytree(unbroken, tmp_path / "run")
    for own, first in zip(WRITTEN, (b"6,1,", b"[Event ", b"\n6,", b"\n"), strict=True):
        data = (folder / own).read_bytes().removesuffix(b"\nsealed")
        start = data.index(b"\n" + first) + 1 if own == "moves.csv" else data.rindex(first) + (own == "games.csv")
        done = share if own == name else WRITTEN.index(own) < WRITTEN.index(name)
        (folder / own).write_bytes(data[: start + int(done * (len(data) - start))])
    return folder


def calls_of(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: calls.append(arguments) or function(*arguments))
    return calls


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("name", WRITTEN)
def test_after_a_kill_only_the_last_game_is_looked_over(unbroken, tmp_path, monkeypatch, name, share):
    folder = killed(unbroken, tmp_path, name, share)
    summed, texts = calls_of(monkeypatch, audit, "row_checksum"), calls_of(monkeypatch, pgn, "game_text")
    games = 6 if name == "checksums.txt" else 5
    pd.testing.assert_frame_equal(load_strictly(folder).moves, harness.load(unbroken).moves[: 7 * games])
    assert contents(run(folder, MATCHES).folder) == contents(unbroken)
    assert rows(folder, "games.csv")[:games] == rows(unbroken, "games.csv")[:games]
    assert [own[1].game_id for own in texts] == [6] and len(summed) <= 8
    contents_now = load_strictly(folder).audit
    assert contents_now.intact and not contents_now.record.damaged
    edit(folder, "moves.csv", "leaves", at=-1)
    with pytest.raises(InputError, match="game 6 was edited"):
        run(folder, MATCHES)


@pytest.mark.parametrize(
    ("name", "harm", "cause"),
    [
        ("moves.csv", lambda body: [*body, body[0]], "repeats an earlier"),
        ("games.csv", lambda body: [*body, body[0]], "repeats an earlier"),
        ("games.csv", lambda body: [*body, b"notes\n"], "line 7: the row has 1 cell"),
        ("moves.csv", lambda body: [body[0].replace(b"opening", b"endgame"), *body[1:]], "game 1 was edited"),
    ],
)
def test_a_kill_hides_no_other_damage(unbroken, tmp_path, name, harm, cause):
    folder = killed(unbroken, tmp_path, "games.pgn", 0.5)
    change(folder / name, harm)
    before = files(folder)
    with pytest.raises((InputError, UserWarning), match=cause):
        load_strictly(folder)
    with pytest.raises(InputError, match=cause):
        run(folder, MATCHES)
    assert files(folder) == before
    assert contents(run(folder, MATCHES, repair=True).folder) == contents(unbroken)


@pytest.mark.parametrize(("plies", "count"), [(1, 45), (2, 420), (6, 60)])
def test_openings_that_go_on_from_any_batch_are_those_drawn_at_once(monkeypatch, plies, count):
    def sequence(drawn):
        return [own.fen for own in itertools.islice(openings.opening_sequence(plies, 1, drawn=drawn), count)]

    expected, drawn = sequence(None), []
    monkeypatch.setattr(openings, "_BATCH", 7)
    assert sequence(drawn) == expected
    for kept in (1, len(drawn) - 1, len(drawn)):
        assert sequence(some := drawn[:kept]) == expected and some == drawn


@pytest.mark.parametrize("harm", [None, "torn", "edited", "another seed's"])
def test_a_run_keeps_its_openings_and_trusts_only_its_own(tmp_path, monkeypatch, harm):
    def match(name, games, seed=1, **flags):
        matches = {"pairing": "round_robin", "games": games, "max_plies": 1}
        config = {"seed": seed, "entrants": [{"depth": [1, 2]}], "matches": matches}
        return run(tmp_path / name, config, **flags).folder

    monkeypatch.setattr(openings, "_BATCH", 5)
    whole, folder = match("whole", 42), match("run", 40)
    data = (folder / layout.OPENINGS).read_bytes()
    other = (match("other", 10, seed=2) / layout.OPENINGS).read_bytes()
    harmed = {None: data, "torn": data[:-9], "edited": data.replace(b" w ", b" b ", 1), "another seed's": other}
    (folder / layout.OPENINGS).write_bytes(harmed[harm])
    searched = calls_of(monkeypatch, engine.Searcher, "search")
    assert contents(match("run", 42, extend=True)) == contents(whole)
    assert (folder / layout.OPENINGS).read_bytes() == data
    later = {row["opening_fen"] for row in rows(whole, "games.csv")[30:40]}
    assert bool(later & {own[1].fen() for own in searched}) == bool(harm)


def test_self_play_from_another_seed_is_refused_even_with_its_record(tmp_path):
    config = {"entrants": [{"depth": 1}], "matches": {"games": 3, "max_plies": 2}}
    folder, other = (run(tmp_path / str(seed), config | {"seed": seed}).folder for seed in (1, 2))
    for name in WRITTEN:
        shutil.copyfile(other / name, folder / name)
    with pytest.raises(InputError, match="game 1 is not the game that this run's schedule has"):
        run(folder, config | {"seed": 1})


@pytest.mark.parametrize("columns", [["score", "fen", "null_tries"], ["ply"]])
@pytest.mark.parametrize("is_sorted", [True, False])
def test_load_gives_the_chosen_columns_in_the_order_of_the_games(unbroken, tmp_path, monkeypatch, columns, is_sorted):
    folder, expected = shutil.copytree(unbroken, tmp_path / "run"), harness.load(unbroken).moves[columns]
    monkeypatch.setattr(frames, "_ROWS_AT_ONCE", 5)
    change(folder / "moves.csv", lambda body: body if is_sorted else sorted(body, key=lambda line: line[::-1]))
    pd.testing.assert_frame_equal(harness.load(folder, columns=columns).moves, expected)


@pytest.mark.parametrize(
    ("columns", "hint"),
    [(["fen", "scor"], "did you mean 'score'"), (["white_score"], "in games"), ([3], "game_id, ply"), ([], "empty")],
)
def test_a_wrong_column_gets_a_hint(unbroken, columns, hint):
    with pytest.raises(InputError, match=hint):
        harness.load(unbroken, columns=columns)


def test_packed_moves_keep_every_value(tmp_path, monkeypatch):
    entrants = [{"depth": [1, 4]}, {"uci": mock("good"), "depth": 1}]
    done = run(tmp_path, {"entrants": entrants, "matches": {"pairing": "round_robin", "games": 2, "max_plies": 9}})
    monkeypatch.setattr("harness.store.source._BLOCK", 300)
    packed = done.packed_moves(list(done.moves))
    pd.testing.assert_frame_equal(packed.astype(done.moves.dtypes), done.moves)
    assert [str(packed[column].dtype) for column in ("ply", "null_tries", "phase")] == ["int8", "Int8", "category"]
