import pytest

from tests.inline import Inline


@pytest.fixture
def inline(monkeypatch):
    monkeypatch.setattr("harness.running.setup.LocalPool", Inline)
