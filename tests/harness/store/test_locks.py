"""A file system on which `flock` fails, as in the home folders of some clusters."""

import os
import signal
import socket

import pytest
from filelock import Timeout

import harness
from engine import Searcher
from engine.system.locks import file_lock
from tests.runs import ROOT, cli, contents, line_count, start, wait_for, write_config

pytest.importorskip("fcntl")

NO_FLOCK = """
import fcntl
def flock(*_):
    raise OSError(37, "No locks available")
fcntl.flock = flock
import engine.system.locks
engine.system.locks.LEASE_S = 1.0
"""


@pytest.fixture(params=[37, 38, 95, 524])
def no_flock(request, monkeypatch):
    def flock(*_):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr("fcntl.flock", flock)
    monkeypatch.setattr("engine.system.locks.LEASE_S", 0.3)


@pytest.fixture
def environment(tmp_path):
    """For commands in which `flock` fails."""
    Searcher()
    (tmp_path / "sitecustomize.py").write_text(NO_FLOCK)
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}


def test_a_lock_has_one_holder_and_leaves_nothing(no_flock, tmp_path):
    with file_lock(tmp_path / "lock"), pytest.raises(Timeout):
        file_lock(tmp_path / "lock").acquire(timeout=0)
    with file_lock(tmp_path / "lock", wait=False) as lock:
        assert lock.is_locked
    assert list(tmp_path.iterdir()) == []


def test_an_empty_file_that_a_crash_left_blocks_nobody(no_flock, tmp_path):
    for name in ("lock", "lock.lease"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    with file_lock(tmp_path / "lock", wait=False) as lock:
        assert lock.is_locked


def test_a_run_that_loses_its_lease_stops(environment, tmp_path):
    config = write_config(tmp_path, {"entrants": [{"depth": [1, 2]}], "matches": {"games": 100_000}})
    with start("run", config, "--out", tmp_path / "run", "--workers", 1, "--quiet", env=environment) as process:
        try:
            wait_for(lambda: line_count(tmp_path / "run" / "games.csv") > 1)
            (tmp_path / "other").write_text("the lease of a run that took the folder over")
            (tmp_path / "other").replace(tmp_path / "run" / "run.lock.lease")
            assert "lost its folder's lock" in process.communicate(timeout=120)[1]
        finally:
            process.kill()


def test_a_run_keeps_a_second_out_and_resumes_after_a_kill(environment, tmp_path):
    config = {"name": "test", "entrants": [{"depth": [1, 2]}], "matches": {"games": 600, "max_plies": 10}}
    out = tmp_path / "run"
    words = ("run", write_config(tmp_path, config), "--out", out, "--workers", 1, "--quiet", "--no-report")
    with start(*words, env=environment) as first:
        try:
            wait_for(lambda: line_count(out / "games.csv") > 1)
            first.send_signal(signal.SIGSTOP)
            assert "another run is using this folder" in cli(*words, env=environment).stderr
        finally:
            first.kill()
    assert line_count(out / "games.csv") < 600
    for name in ("run.lock.lease", "run.owner"):
        assert socket.gethostname() not in (out / name).read_text()
    resumed = cli(*words, env=environment)
    assert resumed.returncode == 0, resumed.stderr
    assert contents(out) == contents(
        harness.run(config, tmp_path / "whole", workers=1, quiet=True, report=False).folder
    )
