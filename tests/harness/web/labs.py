"""A lab whose command does each step only when the test says so."""

import contextlib
import os
from pathlib import Path

import pytest

import harness
from harness.web.lab_runs import Lab
from harness.web.offer import Offer
from tests.harness.web.apps import app_on

MENU = {"name": "one", "quotas": {"alphabeta": {"1": 2}, "killer": {"2": 2}}, "sample": 0, "max_plies": 4}
PLUGIN = "def order(node, move):\n    return move.to_square\n"


class Stepped:
    """In place of `Command`. Its games are real, and its report is a stub."""

    last = None

    def __init__(self, words, log, on_failure):
        self.words, self.folder, self._alive = words[4:], log.parent, True
        self._on_failure, Stepped.last = on_failure, self

    def is_alive(self):
        return self._alive

    def play(self):
        extend = "--extend" in self.words
        self.run = harness.run(Path(self.words[0]), self.folder, workers=1, quiet=True, report=False, extend=extend)
        return self

    def report(self):
        (report := self.folder / "report").mkdir(exist_ok=True)
        (report / "report.docx").write_text("")
        sizes = [len(self.run.config["entrants"]), len(self.run.games), 1, self.run.positions["position_id"].nunique()]
        (report / "index.html").write_text(f'<html lang="{self.run.language}"><p class="subtitle">{sizes}</p>')
        for path in (*self.folder.glob("*.*"), report / "index.html"):  # A coarse clock must not hide what comes next.
            os.utime(path, (path.stat().st_mtime - 1,) * 2)
        self.stop()

    def fail(self, cause):
        self._on_failure(cause)
        self.stop()

    def stop(self):
        self._alive = False


@pytest.fixture
def lab(tmp_path):
    with contextlib.closing(Lab(tmp_path / "results", Offer(tmp_path))) as lab:
        yield lab


@pytest.fixture
def app(lab, tmp_path):
    return app_on("lab", lab=lab, offer=Offer(tmp_path))


@pytest.fixture
def stepped(monkeypatch):
    monkeypatch.setattr("harness.web.lab_runs.Command", Stepped)
    monkeypatch.setattr("harness.web.live_app._PERIOD_S", 0.15)
    return Stepped
