"""A released option's counts never change."""

import json

import pytest

from tests.release import observe
from tests.runs import RELEASE_1, rows

PINNED = rows(RELEASE_1, "counts.csv")


@pytest.mark.parametrize("game", observe.GAMES)
def test_a_grid_of_options_gives_the_released_names_counts_and_refusals(game):
    own = [row for row in PINNED if row["game"] == game]
    assert len(own) > 80
    for row in own:
        options = json.loads(row["options"])
        name, found = observe.counts(options, game)
        if row["searches"].startswith("the reference backend has no quiescence") and "no quiescence" not in found:
            continue  # It has now.
        assert name == row["name"], options
        assert until_an_overrun(found, row["searches"], options.get("nodes")) == row["searches"], options


def until_an_overrun(found, released, budget):
    """Where the release let depth 1 pass its budget, the search now stops, and the game may go another way."""
    if not budget or " / " not in released:
        return found
    ours, theirs = found.split(" / "), released.split(" / ")
    for at, search in enumerate(theirs):
        if int(search.split()[4]) > budget:
            assert ours[at].split()[1:5] == ["None", "0", search.split()[3], str(budget)]
            return " / ".join(ours[:at] + theirs[at:])
    return found
