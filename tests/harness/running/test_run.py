"""Whole runs: their files, their folder, and what must not depend on the workers."""

import io
import json
import os
import shutil
import subprocess
import sys

import chess
import chess.pgn
import pytest

import harness
from engine import Searcher
from harness import InputError
from harness.cli import main
from tests.boards import NAMED
from tests.runs import ROOT, cli, contents, rows, write_config

CONFIG = {
    "name": "small",
    "entrants": [
        {"depth": [1, 2], "killer": ["off", "weighted"]},
        {"algorithm": "random"},
        {"depth": 3, "table": True, "keep": "game"},
    ],
    "matches": {"games": 4, "max_plies": 60},
    "positions": {"from": "matches", "sample": 12},
}


def run(config, out, **options):
    return harness.run(config, out, **{"workers": 1, "quiet": True, "report": False, **options})


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return run(CONFIG, tmp_path_factory.mktemp("small"))


def test_one_worker_and_two_give_the_same_rows(small, tmp_path):
    assert contents(run(CONFIG, tmp_path, workers=2).folder) == contents(small.folder)


def test_games_come_in_colour_swapped_pairs_and_meet_the_quotas(small):
    games = small.games
    assert set((games["white"].value_counts() + games["black"].value_counts()).to_numpy()) == {4}
    for _, pair in games.groupby("pair_id"):
        assert list(pair["white"]) == list(pair["black"])[::-1]
        assert pair["opening_fen"].nunique() == 1
    assert games["opening_fen"].nunique() == 6


def test_the_three_files_tell_the_same_legal_games(small):
    text, moves = io.StringIO((small.folder / "games.pgn").read_text("utf-8")), rows(small.folder, "moves.csv")
    for row in rows(small.folder, "games.csv"):
        game, own = chess.pgn.read_game(text), [move for move in moves if move["game_id"] == row["game_id"]]
        assert not game.errors
        assert (game.headers["White"], game.headers["FEN"]) == (row["white"], row["opening_fen"])
        assert game.headers["Result"] == {"1": "1-0", "0.5": "1/2-1/2", "0": "0-1"}[row["white_score"]]
        assert len(own) == int(row["plies"])
        for node, move in zip(game.mainline(), own, strict=True):
            board = node.parent.board()
            assert (move["fen"], move["move"], move["san"]) == (board.fen(), node.move.uci(), node.san())
            assert (int(move["legal_moves"]), move["entrant"]) == (board.legal_moves.count(), row[move["color"]])
            assert f"{move['nodes']} nodes" in " ".join(map(str, node.comments))
        assert (row["termination"] == "checkmate") == game.end().board().is_checkmate()
        assert int(row["white_nodes"]) == sum(int(move["nodes"]) for move in own if move["color"] == "white")


def test_a_row_can_be_rebuilt_with_the_searcher(small):
    described = {entrant["entrant"]: entrant for entrant in small.config["entrants"]}
    checked = 0
    for _, game in small.moves.groupby("game_id"):
        board = chess.Board(game["fen"].iloc[0])
        for move in game.itertuples():
            if "killer" in move.entrant:
                found = Searcher(depth=described[move.entrant]["depth"], killer=True).search(board)
                assert (found.move.uci(), found.score, found.nodes, found.cutoffs) == (
                    move.move,
                    move.score,
                    move.nodes,
                    move.cutoffs,
                )
                checked += 1
            board.push_uci(move.move)
    assert checked > 50


def test_every_entrant_searches_the_same_sampled_positions_from_a_clean_state(small):
    positions = small.positions
    assert positions.groupby("position_id")["entrant"].nunique().tolist() == [6] * 12
    assert set(positions["fen"]) <= set(small.moves["fen"])
    for row in positions[positions["entrant"] == "alphabeta+tt+keep-d3"].itertuples():
        assert row.nodes == Searcher(depth=3, table=True).search(chess.Board(row.fen)).nodes
    written = rows(small.folder, "positions.csv")
    assert len({row["entrant"] for row in written[::6]}) > 1, "the entrants take turns in shuffled order"


def test_frames_are_typed_and_what_is_not_reported_is_empty(small):
    assert [str(small.moves[name].dtype) for name in ("game_id", "nodes", "fen")] == ["int64", "Int64", "str"]
    assert small.moves.groupby("entrant")["score"].count()["random"] == 0
    assert small.entrants.set_index("entrant").loc["alphabeta+tt+keep-d3", ["table", "keep", "history"]].tolist() == [
        "on",
        "game",
        False,
    ]
    manifest = json.loads((small.folder / "manifest.json").read_text("utf-8"))
    assert (manifest["format"], manifest["workers"], manifest["config"]["matches"]["openings"]["random_plies"]) == (
        3,
        1,
        8,
    )


def test_bm_and_am_give_solved(tmp_path):
    fen = NAMED["back-rank"]
    config = {"entrants": [{"depth": 2}], "positions": {"fens": [f"{fen} bm Rd8#;", f"{fen} am Rd8#;", fen]}}
    assert [row["solved"] for row in rows(run(config, tmp_path).folder, "positions.csv")] == ["1", "0", ""]


def test_the_same_config_again_adds_nothing(small, tmp_path):
    folder = shutil.copytree(small.folder, tmp_path / "copy")
    before = {path.name: path.read_bytes() for path in folder.glob("*.*")}
    run(CONFIG, folder, workers=2)
    assert {path.name: path.read_bytes() for path in folder.glob("*.*")} == before


def test_a_changed_config_book_or_search_is_refused_by_name(tmp_path, monkeypatch):
    book, out = tmp_path / "book.epd", tmp_path / "out"
    book.write_text(NAMED["italian"])
    config = {"entrants": [{"depth": [1, 2]}], "matches": {"games": 2, "max_plies": 4, "openings": {"file": book}}}
    before = contents(run(config, out).folder)
    with pytest.raises(InputError, match="seed was 1 and is now 2"):
        run(config | {"seed": 2}, out)
    with pytest.raises(InputError, match=r"entrants\[2\].depth was 2 and is now 3"):
        run(config | {"entrants": [{"depth": [1, 3]}]}, out)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"searches differently \(alphabeta\)"):
        patch.setattr("engine.signature._fingerprint", lambda options: "another")
        run(config, out)
    book.write_text(NAMED["kiwipete"])
    with pytest.raises(InputError, match=r"book\.epd has changed"):
        run(config, out)
    assert contents(out) == before


def test_without_out_a_changed_config_takes_the_next_folder_and_finds_it_again(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    config = {"name": "a/b", "entrants": [{"depth": 1}], "positions": {"fens": [NAMED["start"]]}}
    folders = [run(config | {"seed": seed}, None).folder.name for seed in (1, 2, 3, 2, 1)]
    assert folders == ["a_b", "a_b-2", "a_b-3", "a_b-2", "a_b"]
    assert "a_b-2, not " in capsys.readouterr().err


def test_a_folder_with_other_data_is_left_alone(tmp_path):
    (tmp_path / "games.csv").write_text("mine")
    with pytest.raises(InputError, match=r"no manifest\.json"):
        run(CONFIG, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_sprt_stops_at_the_same_pair_for_any_number_of_workers(tmp_path):
    config = {"entrants": [{"depth": [2, 1]}], "matches": {"games": 400, "sprt": {"elo0": 0, "elo1": 80}}}
    one, three = run(config, tmp_path / "one"), run(config, tmp_path / "three", workers=3)
    assert contents(one.folder) == contents(three.folder) == contents(run(config, tmp_path / "one").folder)
    points = one.games["white_score"].where(one.games["white"] == "alphabeta-d2", 1 - one.games["white_score"])
    pairs = (2 * points.groupby(one.games["pair_id"]).sum()).tolist()
    llrs = [harness.llr([pairs[:n].count(k) for k in range(5)], 0, 80) for n in range(1, len(pairs) + 1)]
    assert max(llrs[:-1]) < 2.944 <= llrs[-1]


def test_standard_at_depth_4_scores_85_percent_against_depth_2(tmp_path):
    games = run({"entrants": [{"depth": [4, 2], "killer": "recent"}], "matches": {"games": 60}}, tmp_path).games
    assert games["white_score"].where(games["white"].str.endswith("d4"), 1 - games["white_score"]).mean() >= 0.85


def test_warnings_come_before_play(tmp_path, capsys):
    config = {"entrants": [{"algorithm": "minimax", "depth": [1, 9]}], "matches": {"games": 4, "openings": "start"}}
    assert main(["check", str(write_config(tmp_path, config))]) == 0
    warnings = capsys.readouterr().err
    assert "2 pairs of games have only 1 different opening," in warnings
    assert "minimax-d9 is slow" in warnings
    assert "days a move" in warnings


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"import harness\nprint(len(harness.run({CONFIG!r}, workers=2, report=False).games))\n")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == "12\n"
    assert "12/12" in done.stderr


def test_init_copies_the_configs_and_overwrites_nothing(tmp_path):
    (tmp_path / "quick.yaml").write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / "quick.yaml").read_text() == "mine"
    assert main(["check", str(tmp_path / "countermove.yaml")]) == 0


def test_perft_prints_the_count_last(capsys):
    assert main(["perft", "3", "--fen", NAMED["kiwipete"]]) == 0
    assert capsys.readouterr().out.splitlines()[-1] == "97862"
    assert main(["perft", "3", "--fen", "8/8/8/8/8/8/8/8 w - - 0 1"]) == 2


@pytest.mark.parametrize("command", [["--help"], ["check", "killer"], ["report", "RUN"]])
def test_help_check_and_report_never_load_the_compiler(small, tmp_path, command):
    arguments = [shutil.copytree(small.folder, tmp_path / "run") if word == "RUN" else word for word in command]
    done = cli(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert "harness.cli" in done.stderr
    assert "llvmlite" not in done.stderr
