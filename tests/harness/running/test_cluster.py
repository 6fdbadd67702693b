"""A real Dask scheduler and workers, bound to loopback, with no dashboard."""

import json
import os
import subprocess
import sys

import pytest

import harness
from harness import InputError, RunError
from tests.harness.learning.optimize.test_command import SMALL, optimize
from tests.runs import ROOT, contents, interrupt, line_count, start, wait_for, write_config

distributed = pytest.importorskip("distributed")

CONFIG = {
    "name": "cluster",
    "entrants": [{"depth": [2, 4], "killer": "recent"}, {"algorithm": "random"}],
    "matches": {"pairing": "round_robin", "games": 30, "max_plies": 60},
    "positions": {"from": "matches", "sample": 20},
}


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self):
        contact = self.folder / "scheduler.json"
        self.spawn("scheduler", "--port", "0", "--scheduler-file", contact)
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]

    def spawn(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        environment = os.environ | {"PYTHONPATH": str(ROOT), "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1"}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_workers(self, count, *extra, nanny="--no-nanny"):
        with distributed.Client(self.address) as client:
            present = len(client.nthreads())
            workers = [self.spawn("worker", self.address, "--nthreads", 1, nanny, *extra) for _ in range(count)]
            client.wait_for_workers(present + count, timeout=120)
        return workers

    def busy(self):
        with distributed.Client(self.address) as client:
            return any(client.run(lambda dask_worker: len(dask_worker.active_keys)).values())


@pytest.fixture
def dask(tmp_path):
    cluster = Dask(tmp_path)
    try:
        cluster.start()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def launch(dask, config):
    return start(
        "run", write_config(dask.folder, config), "--out", dask.folder / "out", "--cluster", dask.address, "--no-report"
    )


def test_a_cluster_that_loses_a_worker_gives_a_local_run_s_rows(dask, tmp_path):
    workers, process = dask.add_workers(2), launch(dask, CONFIG)
    wait_for(lambda: line_count(tmp_path / "out" / "games.csv") > 10 or process.poll() is not None)
    workers[0].kill()
    assert line_count(tmp_path / "out" / "games.csv") < 90
    error = process.communicate(timeout=300)[1]
    assert process.returncode == 0, error
    assert contents(tmp_path / "out") == contents(
        harness.run(CONFIG, tmp_path / "local", quiet=True, report=False).folder
    )


def test_workers_adjudicate_and_judge_by_a_tablebase(dask, public_data, tmp_path):
    tables = {"tablebase": str(public_data / "syzygy")}
    (tmp_path / "book.epd").write_text("4k3/2p5/8/3q4/8/8/3R4/3K4 w - -\n")
    matches = {"games": 2, "openings": str(tmp_path / "book.epd"), "adjudication": tables}
    positions = {"fens": "k7/8/8/8/8/8/8/K6R w - -", "judge": tables}
    dask.add_workers(1)
    config = {"entrants": [{"depth": [1, 2]}], "matches": matches, "positions": positions}
    done = harness.run(config, tmp_path / "out", cluster=dask.address, quiet=True, report=False)
    assert (list(done.games["termination"]), list(done.positions["solved"])) == (["tablebase"] * 2, [True] * 2)


def test_a_worker_with_another_signature_is_refused(dask, tmp_path):
    preload = tmp_path / "older_release.py"
    preload.write_text("import engine.signature\nengine.signature._POSITIONS = engine.signature._POSITIONS[:1]\n")
    dask.add_workers(1, "--preload", preload)
    with pytest.raises(InputError, match="refused: its search signature"):
        harness.run(CONFIG, tmp_path / "out", cluster=dask.address, quiet=True)
    assert not (tmp_path / "out").exists()


def test_a_worker_with_several_threads_plays_one_game_at_a_time(dask, tmp_path):
    (tmp_path / "alone.py").write_text(
        "import pathlib, time\nclass P:\n    def play(self, board, limit):\n"
        "        (busy := pathlib.Path(__file__).with_name('busy')).mkdir()\n"
        "        time.sleep(0.1)\n        busy.rmdir()\n        return next(iter(board.legal_moves))\n"
    )
    dask.add_workers(1, "--nthreads", 3)
    entrants = [{"python": f"{tmp_path}/alone.py:P"}, {"depth": 1}]
    config = {"entrants": entrants, "matches": {"games": 6, "max_plies": 6}}
    run = harness.run(config, tmp_path / "out", cluster=dask.address, quiet=True, report=False)
    assert set(run.games["termination"]) == {"max_plies"}


def test_a_worker_that_is_killed_for_memory_names_the_game_and_the_cause(dask, tmp_path):
    dask.add_workers(1, "--memory-limit", "500MB", nanny="--nanny")
    config = {"entrants": [{"depth": [20, 21], "table": "on", "table_mb": 512}], "matches": {"games": 2}}
    with pytest.raises(RunError, match=r"^game 1 \(.+ against .+\) has killed its Dask worker 2 times.*--memory-limit"):
        harness.run(config, tmp_path / "out", cluster=dask.address, quiet=True)


def test_ctrl_c_frees_the_workers_and_a_lost_scheduler_is_a_clear_stop(dask):
    dask.add_workers(1)
    endless = {"entrants": [{"algorithm": "minimax", "depth": [9, 10]}], "matches": {"games": 2}}
    process = launch(dask, endless)
    wait_for(dask.busy)
    interrupt(process)
    process.communicate(timeout=120)
    assert process.returncode == 130
    wait_for(lambda: not dask.busy())

    process = launch(dask, endless)
    wait_for(dask.busy)
    dask.processes[0].kill()
    error = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert "Stopped: " in error


def test_a_cluster_takes_the_steps_of_a_local_tuning(dask, tmp_path):
    dask.add_workers(2)
    config = write_config(tmp_path, SMALL)
    assert optimize(config, tmp_path / "there", "--cluster", dask.address) == 0
    assert optimize(config, tmp_path / "here", "--workers", "1") == 0
    assert (tmp_path / "there" / "steps.csv").read_bytes() == (tmp_path / "here" / "steps.csv").read_bytes()
