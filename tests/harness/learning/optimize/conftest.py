import pytest

from tests.inline import Inline


@pytest.fixture
def inline(monkeypatch):
    """No worker is started."""
    monkeypatch.setattr("harness.learning.optimize.command.open_executor", Inline)
    monkeypatch.setattr("harness.running.setup._executor", Inline)
