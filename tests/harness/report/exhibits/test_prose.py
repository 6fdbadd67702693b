"""What the report says of odd runs."""

import csv
import re
import shutil

import pytest

import harness
from harness.cli import main
from harness.report.analysis.study import study_of
from harness.report.topics import method, warnings
from tests.harness.players.players import POSITIONS, scripted
from tests.harness.report.runs import run
from tests.runs import mock, rows


@pytest.mark.filterwarnings("ignore:games.csv. it ends in mid-row")
@pytest.mark.parametrize("games", [0, 1, 5])
def test_an_unfinished_run_is_reported_as_such(folder, tmp_path, capsys, games):
    copy = shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("report"))
    (copy / "positions.csv").write_bytes((copy / "positions.csv").read_bytes().partition(b"\n")[0] + b"\n")
    lines = (copy / "games.csv").read_text().splitlines(keepends=True)
    (copy / "games.csv").write_text("".join(lines[: games + 1]) + lines[games + 1][:40], newline="")
    assert main(["report", str(copy)]) == 0
    shown = capsys.readouterr().out
    assert f"unfinished: {games} of 24 games" in shown
    assert not re.search(r"\bnan\b", shown)
    assert sum(int(row["moves"]) for row in rows(copy, "report/summary.csv")) == harness.load(copy).games["plies"].sum()


def test_a_sweep_a_forfeit_an_engine_s_own_counts_and_sprt_are_put_in_words(tmp_path, capsys):
    config = {
        "entrants": [{"depth": 2}, {"name": "guest", "uci": mock("exit"), "depth": 1}],
        "matches": {"games": 6, "sprt": {}},
    }
    main(["report", str(run(config, tmp_path).folder)])
    shown = " ".join(capsys.readouterr().out.split())
    assert all(
        text in shown
        for text in (
            "guest †",
            "own node count",
            "won 0, drew 0 and lost 6",
            "6 games were lost by forfeit",
            "no decision",
        )
    )
    assert not re.search(r"\b(nan|inf)\b", shown, re.IGNORECASE)
    assert (tmp_path / "report" / "llr_path.png").exists()


def test_times_from_two_cpus_are_not_pooled_unannounced(folder, tmp_path, capsys):
    copy = shutil.copytree(folder, tmp_path / "copy")
    cpu = rows(copy, "games.csv")[0]["cpu"]
    (copy / "games.csv").write_text((copy / "games.csv").read_text().replace(cpu, "Abacus", 8))
    main(["report", str(copy)])
    assert "different CPUs" in capsys.readouterr().out
    assert {row["cpu"] for row in rows(copy, "report/time_by_cpu.csv")} == {cpu, "Abacus"}


def test_time_spent_waiting_for_a_core_is_pointed_out(folder, tmp_path, capsys):
    copy = shutil.copytree(folder, tmp_path / "copy")
    moves = rows(copy, "moves.csv")
    moves[0] |= {"time_ns": str(10**12), "cpu_ns": "1000"}
    with (copy / "moves.csv").open("w", newline="") as file:
        csv.writer(file).writerows([moves[0], *(move.values() for move in moves)])
    main(["report", str(copy)])
    assert f"Searches of {moves[0]['entrant']} spent 100% of their time waiting" in capsys.readouterr().out


def test_games_with_fewer_positions_than_the_sample_make_a_finished_run_with_a_note(tmp_path):
    config = {
        "entrants": [{"depth": [1, 2]}],
        "matches": {"games": 4, "max_plies": 4},
        "positions": {"from": "matches", "sample": 50},
    }
    study = study_of(run(config, tmp_path))
    held = len({" ".join(row["fen"].split()[:4]) for row in rows(tmp_path, "moves.csv")})
    assert not any("unfinished" in text for text in warnings.warnings(study))
    assert method.sample_note(study) == f"Note: the games hold only {held} different positions, not the 50 of sample."
    lines = (tmp_path / "positions.csv").read_bytes().splitlines(keepends=True)
    (tmp_path / "positions.csv").write_bytes(b"".join(lines[:-2]))
    assert (
        f"unfinished: {2 * held - 2} of {2 * held} searches" in warnings.warnings(study_of(harness.load(tmp_path)))[0]
    )


def test_limits_that_were_not_kept_and_counts_that_cannot_be_are_told(tmp_path, capsys):
    entrants = [
        scripted("info depth 1 score cp 0 nodes 5000", "bestmove MOVE", name="over", nodes=100),
        scripted("info depth 1 score cp 0 nodes 5", "bestmove MOVE", name="short", nodes=9000),
        scripted("info depth 1 score mate 1 nodes 5", "bestmove MOVE", name="mating", nodes=9000),
        scripted("info nodes 99000", "sleep 600", name="endless", nodes=100, timeout_s=0.1),
        scripted("info depth 2 score cp 0 nodes -1", "bestmove MOVE", name="negative", depth=2),
    ]
    study = study_of(run({"entrants": entrants, "positions": POSITIONS}, tmp_path))
    assert capsys.readouterr().err.count("Note: negative reported a value for nodes that cannot be") == 1
    instead = ". For this entrant, use depth or time_ms instead."
    assert warnings.limit_warnings(study) == [
        f"over did not keep to its limit: given 100 nodes, it went on to a median of 5,000 in 1 of 1 searches{instead}",
        f"short did not keep to its limit: given 9,000 nodes, it stopped at a median of 5 in 1 of 1 searches{instead}",
        f"endless did not keep to its limit: given 100 nodes, it timed out in 1 of 1 games and test positions{instead}",
    ]
    assert any("cannot be: 1 of 1 by negative." in text for text in warnings.warnings(study))
    assert any("Mock 1.0 (over, short, mating, endless and negative)" in text for text in method.history(study))
