import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def public_data():
    """A folder of public chess files: perft/, suites/, books/ and pgn/. See docs/development.md."""
    folder = os.environ.get("PLYGROUND_TEST_DATA")
    if not folder:
        pytest.skip("PLYGROUND_TEST_DATA does not name the folder of public chess data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def stockfish():
    found = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")
    if not found:
        pytest.skip("stockfish is not installed")
    return found


@pytest.fixture(scope="session", autouse=True)
def saved_charts():
    """Drawing is most of a report's time. So each kind of chart is drawn once, and later ones get copies."""
    from harness.figures.chart import Chart

    draw, kept = Chart.pictures, {}

    def draw_once(chart):
        if chart.id not in kept:
            kept[chart.id] = draw(chart)
        return kept[chart.id]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Chart, "pictures", draw_once)
        yield draw


@pytest.fixture
def drawing(saved_charts, monkeypatch):
    """For a test whose own charts must be drawn."""
    monkeypatch.setattr("harness.figures.chart.Chart.pictures", saved_charts)


@pytest.fixture(scope="session", autouse=True)
def no_lone_workers():
    """A worker takes a second to start. One that would only run built-in searches, alone, is left out."""
    from harness.running import setup
    from tests.inline import Inline

    def executor(experiment, workers, cluster, usual=setup._executor):
        plain = all(own.kind == "builtin" and not own.player.plugin for own in experiment.entrants)
        return Inline() if plain and workers == 1 and not cluster else usual(experiment, workers, cluster)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(setup, "_executor", executor)
        yield


def pytest_collection_modifyitems(items):
    """The tests that compile an engine of their own go first. At the end, one worker would only wait for the other."""
    items.sort(key=lambda item: "grown" not in item.fixturenames)
