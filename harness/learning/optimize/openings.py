"""Keep some openings for the final match, and give the tuning the rest."""

import itertools
from collections.abc import Iterator
from functools import cached_property

from harness.books import Position
from harness.config import Experiment
from harness.running.progress import say
from harness.running.work import opening_supply, openings


class Openings:
    def __init__(self, experiment: Experiment) -> None:
        """The match gets at most half of the openings, and plays none of them twice. Raises `InputError`."""
        assert experiment.matches
        self._experiment, wanted, supply = experiment, experiment.matches.games, opening_supply(experiment)
        self.match_games = wanted if supply is None else min(wanted, supply - supply % 2)
        if not self.match_games:
            cause = "the final match needs openings that the tuning never saw, and there is only one"
            raise experiment.document.error(("matches", "openings"), f"{cause}; add 'random_plies: 8'")
        if self.match_games < wanted:
            cause = f"there are only {supply:,} openings, so the final match has {self.match_games:,} games"
            say(f"Note: {cause}; for more, add or raise random_plies.")

    @cached_property
    def of_the_match(self) -> list[Position]:
        """Fewer than planned if a book with random plies gives out."""
        drawn = list(itertools.islice(openings(self._experiment), self.match_games + self.match_games % 2))
        return drawn[: len(drawn) // 2]

    def of_the_tuning(self) -> Iterator[Position]:
        """They never end. If they repeat, they do so between other values."""
        kept = {opening.key for opening in self.of_the_match}
        return itertools.cycle(opening for opening in openings(self._experiment) if opening.key not in kept)
