"""Kill real runs, damage their files, and compare what a restart makes of them with an unbroken run."""

import contextlib
import random
import shutil
import sys
import time

import pytest

import harness
from harness import RunError
from tests.runs import cli, contents, descendants, interrupt, is_gone, line_count, mock, start, wait_for, write_config

CONFIG = {
    "name": "resume",
    "entrants": [{"depth": [2, 3]}, {"name": 'é, "x"', "depth": 3, "killer": True}, {"algorithm": "random"}],
    "matches": {"pairing": "round_robin", "games": 20, "max_plies": 80},
    "positions": {"from": "matches", "sample": 400},
}
ENDLESS = {"entrants": [{"algorithm": "minimax", "depth": [9, 10]}], "matches": {"games": 2}}
FILES = ("games.csv", "moves.csv", "games.pgn", "positions.csv")


def resume(folder):
    return harness.run(CONFIG, folder, workers=1, quiet=True, report=False).folder


def launch(tmp_path, config=CONFIG, **options):
    return start(
        "run", write_config(tmp_path, config), "--out", tmp_path / "out", "--workers", 2, "--no-report", **options
    )


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return resume(tmp_path_factory.mktemp("unbroken"))


@pytest.fixture
def copy(unbroken, tmp_path):
    return shutil.copytree(unbroken, tmp_path / "out")


def test_kills_at_many_points_lose_and_repeat_nothing(unbroken, tmp_path):
    out, rng, killed = tmp_path / "out", random.Random(1), 0
    points = [
        ("manifest.json", 1),
        *(("games.csv", n) for n in (2, 40, 80, 121)),
        ("positions.csv", 200),
        ("positions.csv", 900),
    ]
    for name, lines in points:
        process = launch(tmp_path)
        wait_for(lambda: line_count(out / name) >= lines or process.poll() is not None)  # noqa: B023
        time.sleep(rng.random() / 100)
        family = descendants(process) if process.poll() is None else []
        process.kill()
        process.communicate()
        killed += process.returncode != 0
        wait_for(lambda: all(map(is_gone, family)))  # noqa: B023
        assert len(harness.load(out).moves) == harness.load(out).games["plies"].sum()
    assert killed >= 4
    assert contents(resume(out)) == contents(unbroken)


@pytest.mark.parametrize("seed", range(6))
def test_files_cut_at_any_byte_are_repaired(unbroken, copy, seed):
    """Each file on its own, as after a power cut."""
    rng = random.Random(seed)
    for name in FILES:
        data = (copy / name).read_bytes()
        cut = rng.choice([len(data) - rng.randrange(1, 300), rng.randrange(len(data) * 3 // 4, len(data))])
        at_row_start = data[:cut].endswith(b"\n")  # A cut at either end of a row is taken for an edit.
        cut = min(cut + at_row_start, data.index(b"\n", cut) - 2)
        (copy / name).write_bytes(data[:cut] + b"\0" * rng.choice([0, 0, 50]))
    assert contents(resume(copy)) == contents(unbroken)


def test_a_full_disk_is_a_clear_stop_that_resumes(unbroken, tmp_path):
    resource = pytest.importorskip("resource")

    process = launch(tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)))
    error = process.communicate()[1]
    assert process.returncode == 1
    assert "cannot write" in error and "resumes" in error and "Traceback" not in error
    assert contents(resume(tmp_path / "out")) == contents(unbroken)


def test_a_killed_worker_is_replaced_and_its_game_played_again(unbroken, tmp_path):
    process = launch(tmp_path)
    wait_for(lambda: line_count(tmp_path / "out" / "games.csv") > 3)
    descendants(process)[0].kill()
    process.communicate()
    assert process.returncode == 0
    assert contents(tmp_path / "out") == contents(unbroken)


def test_a_job_that_always_kills_its_worker_stops_the_run(tmp_path):
    (tmp_path / "fatal.py").write_text("import os\nclass P:\n    def play(self, board, limit): os._exit(1)\n")
    config = {"entrants": [{"python": f"{tmp_path}/fatal.py:P"}], "positions": {"fens": ["4k3/8/8/8/8/8/8/R3K3 w - -"]}}
    with pytest.raises(RunError, match="killed its worker 3 times"):
        harness.run(config, tmp_path / "out", quiet=True)


def busy_workers(process):
    return wait_for(lambda: [w for w in descendants(process) if w.cpu_times().user > 2])


def test_ctrl_c_stops_an_endless_search_and_a_second_run_is_refused_meanwhile(tmp_path):
    process = launch(tmp_path, ENDLESS)
    try:
        workers = busy_workers(process)
        second = cli("run", tmp_path / "test.yaml", "--out", tmp_path / "out")
        assert (second.returncode, "another run is using" in second.stderr) == (2, True)
        interrupt(process)
        error = process.communicate(timeout=60)[1]
    finally:
        process.kill()
    assert process.returncode == 130
    assert "is slow" in error and "Traceback" not in error
    assert all(map(is_gone, workers))


@pytest.mark.parametrize("victims", ["the run", "the run and its workers"])
def test_no_worker_or_hung_engine_outlives_a_killed_run(tmp_path, victims):
    if victims != "the run" and sys.platform != "linux":
        pytest.skip("only Linux ties a process's life to its parent's")
    log = tmp_path / "log"
    config = {"entrants": [{"uci": mock("silent", log), "depth": 2}, {"depth": 1}], "matches": {"games": 2}}
    process = launch(tmp_path, config)
    wait_for(lambda: log.exists() and log.read_text().count("go depth 2") == 4)
    family = descendants(process)
    workers = [member for member in family if member.ppid() == process.pid]
    assert len(family) == 4
    for victim in [process, *(workers if victims != "the run" else [])]:
        with contextlib.suppress(Exception):
            victim.kill()
    process.communicate()
    wait_for(lambda: all(map(is_gone, family)), 30)
