"""`start.py`, on systems that it cannot set up."""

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
