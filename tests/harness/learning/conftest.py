import pytest

import harness


@pytest.fixture(scope="package")
def run(tmp_path_factory):
    config = {
        "entrants": [{"depth": [1, 2], "quiescence": True, "captures": True, "repetition": "second"}],
        "matches": {"games": 140, "max_plies": 60, "adjudication": {"resign": {"plies": 2, "score": 600}}},
    }
    return harness.run(config, tmp_path_factory.mktemp("games"), workers=1, quiet=True, report=False)
