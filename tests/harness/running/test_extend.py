"""`run --extend`."""

import json
import shutil
from collections import Counter

import pytest

import harness
from harness import InputError
from harness.cli import main
from harness.config import shipped_folder
from tests.runs import RELEASE_1, contents, line_count, rows, start, wait_for, write_config

GROWING = ("games.csv", "moves.csv", "games.pgn", "positions.csv", "entrants.csv")


def config(depths=(1, 2), games=4, sample=5, **matches):
    return {
        "name": "study",
        "entrants": [{"depth": list(depths)}],
        "matches": {"games": games, "max_plies": 8, **matches},
        "positions": {"from": "matches", "sample": sample},
    }


def run(given, out, **flags):
    return harness.run(given, out, workers=1, quiet=True, report=False, **flags)


def grow(out, first, *later):
    """Every stage must leave all that was there byte for byte."""
    done = run(first, out)
    for given in later:
        before = {name: (out / name).read_bytes() for name in GROWING}
        done = run(given, out, extend=True)
        assert all((out / name).read_bytes().startswith(before[name]) for name in GROWING)
    return done


def played(games):
    return Counter([*games["white"], *games["black"]])


def test_more_games_a_larger_sample_and_a_new_entrant(inline, tmp_path):
    done = grow(tmp_path, config((1, 3)), config((1, 3), 6, 5), config((1, 2, 3), 12, 9))
    assert played(done.games) == {f"alphabeta-d{depth}": 12 for depth in (1, 2, 3)}
    assert done.games["game_id"].tolist() == list(range(1, 19))
    assert done.games.groupby("opening_fen")["pair_id"].nunique().max() == 1
    assert done.positions.groupby("entrant")["fen"].nunique().tolist() == [9] * 3
    assert [(s["planned_games"], s["planned_positions"]) for s in done.manifest["stages"]] == [(4, 5), (6, 5), (18, 9)]
    assert (done.manifest["format"], done.entrants["depth"].tolist()) == (3, [1, 2, 3])


def test_standard_chess_is_not_continued_as_chess960(inline, tmp_path):
    run(config(), tmp_path)
    with pytest.raises(InputError, match=r"matches\.chess960 was False and is now True"):
        run(config(chess960="on"), tmp_path, extend=True)


def test_the_manifest_alone_rebuilds_an_extended_run(inline, tmp_path):
    stages = config(games=3, sample=4), config((1, 2, 3), 5, 4), config((1, 2, 3), 8, 12)
    grown = grow(tmp_path / "grown", *stages).folder
    (tmp_path / "again").mkdir()
    shutil.copy(grown / "manifest.json", tmp_path / "again")
    assert contents(run(stages[-1], tmp_path / "again").folder) == contents(grown)
    assert contents(run(stages[-1], tmp_path / "at once").folder) != contents(grown)


@pytest.mark.parametrize("pairing", ["round_robin", "gauntlet"])
def test_pairings_end_with_the_games_of_a_run_made_at_once(inline, tmp_path, pairing):
    last = config((1, 2, 3, 4), 6, pairing=pairing)
    grown = grow(tmp_path / "grown", config((1, 3), 3, pairing=pairing), config((1, 3, 4), 3, pairing=pairing), last)

    def games(done):
        return sorted(done.games[["white", "black", "opening_fen", "moves_hash"]].values.tolist())

    assert games(grown) == games(run(last, tmp_path / "at once"))
    assert set(grown.games.groupby("pair_id").size()) == {2}


def test_a_lone_newcomer_gets_its_quota_from_those_who_have_met_theirs(inline, tmp_path, capsys):
    done = grow(tmp_path, config(), config((1, 2, 3)))
    assert played(done.games) == {"alphabeta-d1": 6, "alphabeta-d2": 6, "alphabeta-d3": 4}
    assert "others play 4 games beyond theirs" in capsys.readouterr().err


def test_newcomers_that_can_only_meet_each_other_are_warned_of(inline, tmp_path, capsys):
    assert set(played(grow(tmp_path, config(), config((1, 2, 3, 4))).games).values()) == {4}
    assert "meet only each other" in capsys.readouterr().err


@pytest.mark.parametrize("pairing", ["random", "gauntlet"])
def test_an_sprt_goes_on_where_it_stood_and_a_decided_one_stays_decided(inline, tmp_path, capsys, pairing):
    def capped(games):
        return {
            "entrants": [{"depth": [2, 1]}],
            "matches": {"games": games, "sprt": {"elo1": 80}, "pairing": pairing},
        }

    at_once = run(capped(400), tmp_path / "at once")
    assert 9 < len(at_once.games) < 400
    grown = grow(tmp_path / "grown", capped(3), capped(7), capped(400), capped(800))
    columns = ["pair_id", "white", "opening_fen", "moves_hash"]
    assert sorted(grown.games[columns].values.tolist()) == sorted(at_once.games[columns].values.tolist())
    assert "a higher cap adds none" in capsys.readouterr().err


def test_a_larger_sample_of_a_file_and_a_new_section(inline, tmp_path):
    def suite(**sample):
        return {"entrants": [{"depth": [1, 2]}], "positions": {"file": shipped_folder() / "middlegames.epd", **sample}}

    matches = {"matches": {"games": 2, "max_plies": 4}}
    grown = grow(tmp_path / "grown", suite(sample=3), suite(sample=10), suite(), suite() | matches)
    assert contents(grown.folder) == contents(run(suite() | matches, tmp_path / "at once").folder)


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        (config(games=2), "matches.games was 4 and is now 2"),
        (config(games=8, sample=3), "positions.sample was 5 and is now 3"),
        (config((1, 3), games=8), r"entrants\[2\].depth was 2 and is now 3"),
        (config((1, 3, 4)), "the entrant 'alphabeta-d2' is gone"),
        (config(games=8, max_plies=9), "max_plies was 8"),
        (config(games=8) | {"seed": 2}, "seed was 1"),
    ],
)
def test_extend_changes_nothing_else(inline, tmp_path, changed, cause):
    before = contents(run(config(), tmp_path).folder), (tmp_path / "manifest.json").read_bytes()
    with pytest.raises(InputError, match=cause):
        run(changed, tmp_path, extend=True)
    assert (contents(tmp_path), (tmp_path / "manifest.json").read_bytes()) == before


def test_a_grown_config_is_pointed_to_the_flag_which_finds_the_folder(inline, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run(config() | {"seed": 5}, None)
    folder = run(config(), None).folder
    assert main(["run", str(write_config(tmp_path, config(games=6))), "--out", str(folder)]) == 2
    assert "(games from 4 to 6); --extend would continue it" in capsys.readouterr().err
    assert main(["run", "test.yaml", "--extend", "--no-report"]) == 0
    assert (folder.name, len(rows(folder, "games.csv"))) == ("study-2", 6)
    assert main(["run", str(write_config(tmp_path, config() | {"seed": 9})), "--extend"]) == 2
    assert len(list(folder.parent.iterdir())) == 2


def test_extend_takes_the_old_run_even_if_the_grown_config_was_started_apart(inline, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [run(config(games=games), None, extend=extend).folder.name for games, extend in ((4, 0), (6, 0), (6, 1))]
    assert folders == ["study", "study-2", "study"]


@pytest.mark.parametrize("flag", ["extend", "repair"])
def test_neither_flag_starts_a_run(inline, tmp_path, flag):
    with pytest.raises(InputError, match=f"no run here to {flag}"):
        run(config(), tmp_path / "mistyped", **{flag: True})
    assert not (tmp_path / "mistyped").exists()


def test_a_killed_run_of_release_1_can_be_extended(inline, tmp_path):
    study = shutil.copytree(RELEASE_1 / "study", tmp_path / "study")
    text = (study / "study.yaml").read_text().replace("games: 6", "games: 8").replace("sample: 6", "sample: 7")
    done = run(write_config(study, text), study / "unfinished", extend=True)
    assert set(played(done.games).values()) == {8}
    found, released = contents(done.folder), contents(study / "finished")
    assert all(set(released[name]) < set(found[name]) for name in GROWING[:-1])


def test_a_kill_during_an_extension_resumes(tmp_path):
    small, large = config((2, 3), max_plies=60), config((2, 3, 4), 20, 30, max_plies=60)
    out = run(small, tmp_path / "out").folder
    process = start("run", write_config(tmp_path, large), "--out", out, "--extend", "--no-report")
    wait_for(lambda: line_count(out / "games.csv") > 7 or process.poll() is not None)
    process.kill()
    process.communicate()
    assert len(json.loads((out / "manifest.json").read_bytes())["stages"]) == 2
    assert len(harness.load(out).games) < 30
    assert contents(run(large, out).folder) == contents(grow(tmp_path / "unbroken", small, large).folder)
