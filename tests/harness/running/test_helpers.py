"""Helpers change when a result is there, and nothing else."""

import os

import psutil
import pytest

import harness
from harness.report import write, write_report
from harness.running.helpers import Helpers
from tests.runs import is_gone, wait_for


def unless_elsewhere(pid, folder):
    if os.getpid() != pid:
        (folder / "tried").touch()
        os._exit(1)
    return "made here"


def test_a_call_is_made_by_a_helper_which_then_goes(tmp_path):
    with Helpers(1) as helpers:
        pid = helpers.start(os.getpid)
        helpers.start((tmp_path / "next").touch)
        wait_for((tmp_path / "next").exists)
        assert pid() != os.getpid()
        helper = psutil.Process(pid())
    assert is_gone(helper)


def test_the_calls_of_a_helper_that_dies_are_made_here_with_their_own_errors(tmp_path):
    with Helpers(1) as helpers:
        first, second = helpers.start(unless_elsewhere, os.getpid(), tmp_path), helpers.start(int, "x")
        wait_for((tmp_path / "tried").exists)
        assert first() == "made here"
        with pytest.raises(ValueError, match="invalid literal"):
            second()


def test_a_report_has_the_same_bytes_with_a_helper_as_without(tmp_path, monkeypatch, drawing):
    config = {"entrants": [{"depth": [1, 2]}], "matches": {"games": 6, "max_plies": 8, "pairing": "round_robin"}}
    run, answers, ask = harness.run(config, tmp_path / "run", workers=1, quiet=True, report=False), [], Helpers._ask
    write_report(run, tmp_path / "alone", language="id")

    def waiting_for_the_helper(self, *call, start=Helpers.start):
        count, result = len(answers), start(self, *call)
        wait_for(lambda: len(answers) > count)
        return result

    monkeypatch.setattr(Helpers, "_ask", lambda *own: answers.append(ask(*own)) or answers[-1])
    monkeypatch.setattr(Helpers, "start", waiting_for_the_helper)
    monkeypatch.setattr(write, "_MANY_ENTRANTS", 2)
    monkeypatch.setattr(write, "default_workers", lambda: 2)
    write_report(run, tmp_path / "helped", language="id")
    alone, helped = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir() if path.suffix not in (".docx", ".xlsx")}
        for name in ("alone", "helped")
    )
    assert alone == helped
    assert all(answers) and len(answers) == 2 + sum(name.endswith(".png") for name in alone) > 4
