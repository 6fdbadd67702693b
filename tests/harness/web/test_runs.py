"""What the replay and the live page read from a run's files."""

import csv
import json
import re
import shutil
from pathlib import Path

import chess
import pytest

import harness
from harness.store import tail
from harness.viewer import replay
from harness.viewer.records import push_edits, shown_score
from harness.web.live import LiveRun
from tests.runs import line_count, start, wait_for, write_config

ODD_NAME = '<b>é, "x" $_% </script>'
FORMULA_NAME = "=1+1 <!--"
CONFIG = {
    "name": "<i>odd</i>",
    "entrants": [{"name": ODD_NAME, "depth": 1}, {"name": FORMULA_NAME, "depth": 2}, {"depth": 3}],
    "matches": {"pairing": "round_robin", "games": 4, "max_plies": 81, "openings": {"random_plies": 5}},
    "positions": {"from": "matches", "sample": 5},
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return harness.run(CONFIG, tmp_path_factory.mktemp("web") / "run", workers=1, quiet=True, report=False)


@pytest.fixture
def folder(finished, tmp_path):
    return Path(shutil.copytree(finished.folder, tmp_path / "run"))


def held_games(fragment):
    return json.loads(re.search(r'<script type="application/json">(.*?)</script>', fragment)[1])["games"]


@pytest.mark.parametrize(
    ("fen", "move", "edits"),
    [
        (chess.STARTING_FEN, "e2e4", "e2.e4P"),
        ("r3k3/8/8/8/8/8/8/4K3 b q - 0 1", "e8c8", "e8.c8ka8.d8r"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", "e5d6", "e5.d6Pd5."),
        ("1r2k3/P7/8/8/8/8/8/4K3 w - - 0 1", "a7b8n", "a7.b8N"),
    ],
)
def test_a_move_lists_every_square_it_changes(fen, move, edits):
    assert push_edits(chess.Board(fen), chess.Move.from_uci(move)) == edits


def test_scores_are_shown_from_whites_side():
    assert [shown_score(score, chess.WHITE) for score in (35, 29_997, -29_998, None)] == [35, "+M2", "-M1", None]
    assert [shown_score(score, chess.BLACK) for score in (35, 29_997, -29_998, None)] == [-35, "-M2", "+M1", None]


def test_the_replay_holds_the_runs_games(finished):
    fragment = replay.replay(finished)
    games = held_games(fragment)
    assert "all 12 games" in fragment and fragment.count("</script>") == 2 and "<!--" not in fragment
    assert [game["white"] for game in games] == finished.games["white"].tolist()
    plies = [[ply[0], *ply[4:]] for game in games for ply in game["plies"]]
    assert plies == finished.moves[["san", "nodes", "time_ns"]].to_numpy().tolist()


def test_a_large_run_keeps_to_its_budget_and_names_its_games(finished, monkeypatch):
    monkeypatch.setattr(replay, "MAX_DATA_BYTES", 17_000)
    fragment = replay.replay(finished)
    games = held_games(fragment)
    assert len(json.dumps(games, separators=(",", ":"))) <= 17_000
    assert {game["white"] for game in games} == set(finished.entrant_names)
    named = re.search(rf"holds {len(games)} of the 12 games.*?: (.*?)\.", fragment)[1]
    spans = [[int(end) for end in span.split("–")] for span in named.split(", ")]
    assert [at for span in spans for at in range(span[0], span[-1] + 1)] == [game["id"] for game in games]


def test_files_that_a_spreadsheet_saved_give_the_same_replay(finished, folder):
    for name in ("moves.csv", "games.csv"):
        header, *rows = csv.reader((folder / name).read_text(encoding="utf-8").splitlines())
        with (folder / name).open("w", encoding="utf-8-sig", newline="") as file:
            rows = [["0,5" if cell == "0.5" else cell for cell in row] for row in reversed(rows)]
            csv.writer(file, delimiter=";").writerows([header, *rows])
    assert replay.replay(harness.load(folder)) == replay.replay(finished)
    assert LiveRun(folder).state(None)["foreign"]


def test_a_game_with_lost_moves_is_left_out_and_counted(folder):
    moves = folder / "moves.csv"
    moves.write_bytes(moves.read_bytes()[:-300])
    with pytest.warns(UserWarning, match="cuts off 1 game;"):
        assert len(held_games(replay.replay(harness.load(folder)))) == 11


def test_live_figures_equal_those_of_the_moves(finished):
    state = LiveRun(finished.folder).state(None)
    assert state["complete"] and state["games"] == {"done": 12, "planned": 12}
    for entrant in state["entrants"]:
        name, sums, games = entrant["name"], entrant["matches"], finished.games
        moves = finished.moves[finished.moves["entrant"] == name]
        assert (sums["nodes"], sums["nodes_moves"]) == (moves["nodes"].sum(), len(moves))
        won = (games["white"] == name) & (games["white_score"] == 1)
        assert sums.get("wins", 0) == (won | (games["black"] == name) & (games["white_score"] == 0)).sum()
        assert entrant["positions"]["nodes"] == finished.positions.query("entrant == @name")["nodes"].sum()
    assert state["game"] in held_games(replay.replay(finished))


def test_live_follows_a_file_through_torn_lines_and_a_rewrite(finished, folder):
    games = folder / "games.csv"
    whole = games.read_bytes()
    games.unlink()
    live = LiveRun(folder)
    assert live.state(None)["game"] is None
    for size in range(7, len(whole), 97):
        games.write_bytes(whole[:size])
        state = live.state(None)
        assert state["games"]["done"] == max(whole[:size].count(b"\n") - 1, 0)
        assert not state["complete"] and not state["foreign"]
    header, first, *rest = whole.splitlines(keepends=True)
    games.write_bytes(b"".join([header, *rest, b'a "damaged row\n', first]))
    state = live.state(None)
    assert state["entrants"] == LiveRun(finished.folder).state(None)["entrants"]
    assert state["game"]["id"] == int(first.split(b",")[0])
    assert live.state(state["game"]["id"])["game"] is None


def test_live_catches_up_in_bounded_steps_and_writes_nothing(folder, monkeypatch):
    def files():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*.*")}

    before = files()
    monkeypatch.setattr(tail, "CHUNK_BYTES", 1000)
    live = LiveRun(folder)
    states = [live.state(None) for _ in range(8)]
    assert states[0]["behind"] and 0 < states[0]["games"]["done"] < 12
    assert states[-1]["complete"] and not states[-1]["behind"]
    assert files() == before


def test_live_knows_that_sprt_has_ended_a_run(tmp_path):
    matches = {"pairing": "gauntlet", "games": 400, "sprt": {"elo0": 0, "elo1": 100}}
    config = {"entrants": [{"depth": 2}, {"algorithm": "random"}], "matches": matches}
    state = LiveRun(harness.run(config, tmp_path / "run", workers=1, quiet=True, report=False).folder).state(None)
    assert state["complete"] and state["sprt"]["decided"] and state["games"]["done"] < 400


def test_live_knows_at_once_that_a_run_was_killed(tmp_path):
    config = write_config(tmp_path, {"entrants": [{"depth": [1, 2]}], "matches": {"games": 1_000_000}})
    with start("run", config, "--out", tmp_path / "run", "--workers", "1", "--quiet") as process:
        try:
            wait_for(lambda: line_count(tmp_path / "run" / "games.csv") > 1)
            live = LiveRun(tmp_path / "run")
            assert live.state(None)["running"] is True
        finally:
            process.kill()
    assert (tmp_path / "run" / "run.owner").exists() and live.state(None)["running"] is False
