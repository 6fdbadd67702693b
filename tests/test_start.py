"""`start.py`, on systems that are hard to set up."""

import os
import subprocess
import sys

import pytest

import start


class SetUpBegan(Exception):
    pass


def begin(*_, **__):
    raise SetUpBegan


def pretend(monkeypatch, folder, system, machine):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(start, "ENVIRONMENT", folder)
    monkeypatch.setattr(start, "PYTHON", folder / "python")
    monkeypatch.setattr("venv.create", begin)


def test_an_intel_python_on_a_mac_is_told_before_anything_is_installed(monkeypatch, tmp_path):
    """Under Rosetta, too, Python calls its machine x86_64."""
    pretend(monkeypatch, tmp_path, "Darwin", "x86_64")
    with pytest.raises(SystemExit, match=r"(?s)Numba.*no wheel for Intel Macs.*Rosetta.*arm64"):
        start.main(["run", "quick"])


def test_with_no_arguments_it_points_to_the_lab_and_installs_nothing(monkeypatch, tmp_path, capsys):
    pretend(monkeypatch, tmp_path, "Linux", "x86_64")
    assert start.main([]) == 0 and "Start with: python start.py lab" in capsys.readouterr().out


@pytest.mark.parametrize(("system", "machine"), [("Darwin", "arm64"), ("Linux", "x86_64"), ("Windows", "AMD64")])
def test_other_systems_are_set_up(monkeypatch, tmp_path, system, machine):
    pretend(monkeypatch, tmp_path, system, machine)
    with pytest.raises(SetUpBegan):
        start.main(["run", "quick"])


@pytest.fixture
def lacking(monkeypatch, tmp_path):
    """Takes modules away from every Python that is started, and leaves a half-made environment."""
    monkeypatch.setattr(start, "PYTHON", tmp_path / "venv" / start.PYTHON.relative_to(start.ENVIRONMENT))
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path / "venv")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    start.PYTHON.parent.mkdir(parents=True)
    if os.name != "nt":
        start.PYTHON.symlink_to(tmp_path / "a Python that is gone")
    return lambda module: (tmp_path / f"{module}.py").write_text("raise ImportError")


def test_without_ensurepip_the_outer_pip_fills_the_environment(lacking, tmp_path):
    pytest.importorskip("pip")
    lacking("ensurepip")
    pip = start.environment_with_pip()
    assert pip == start.environment_with_pip()
    assert subprocess.run([*pip, "freeze", "--all"], capture_output=True, check=True).stdout == b""


def test_without_any_pip_it_says_what_to_install(lacking):
    lacking("ensurepip")
    lacking("pip")
    with pytest.raises(SystemExit, match=rf"apt install python3\.{sys.version_info.minor}-venv"):
        start.environment_with_pip()
