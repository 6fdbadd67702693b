"""The label that stands for a machine, and its number of cores."""

import builtins
import io
import os
import re

import pytest

from harness.store import machine


@pytest.fixture
def label(tmp_path, monkeypatch):
    """As a new process finds it."""

    def find(user, computer):
        monkeypatch.setattr("platformdirs.user_state_dir", lambda _: str(tmp_path / user))
        monkeypatch.setattr("platform.node", lambda: computer)
        return machine.label.__wrapped__()

    return find


def test_the_label_is_stable_and_tells_apart_the_nodes_that_share_a_home(label):
    first = label("home", "node1")
    assert re.fullmatch("machine-[0-9a-f]{8}", first)
    assert label("home", "node2") != first == label("home", "node1")


def test_knowing_the_computers_name_does_not_give_its_label(label, tmp_path):
    (tmp_path / "damaged" / "host").mkdir(parents=True)
    (tmp_path / "damaged" / "host" / "key").touch()
    assert len({label(user, "laptop") for user in ("owner", "guesser", "damaged")}) == 3
    assert os.name == "nt" or (tmp_path / "owner" / "host" / "key").stat().st_mode & 0o077 == 0


def test_the_host_is_the_label_unless_the_user_names_it(monkeypatch):
    monkeypatch.delenv("PLYGROUND_HOST", raising=False)
    assert machine.host.__wrapped__() == machine.label()
    monkeypatch.setenv("PLYGROUND_HOST", "bench-1")
    assert machine.host.__wrapped__() == "bench-1"


@pytest.mark.parametrize(
    ("files", "workers"),
    [
        ({"cpu.max": "200000 100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ({"cpu.max": "max 100000"}, 24),
    ],
)
def test_a_containers_quota_limits_the_workers_on_a_host_of_24_cores(files, workers, monkeypatch):
    import loky  # noqa: F401 - before `open` is replaced

    files = {f"/sys/fs/cgroup/{name}": text for name, text in files.items()}
    with monkeypatch.context() as patch:
        patch.setattr("os.cpu_count", lambda: 48)
        patch.setattr("os.sched_getaffinity", lambda _: set(range(48)), raising=False)
        patch.setattr("psutil.cpu_count", lambda logical: 24)
        patch.setattr("os.path.exists", files.__contains__)
        patch.setattr(builtins, "open", lambda name: io.StringIO(files[name]))
        found = machine.default_workers()
    assert found == workers
