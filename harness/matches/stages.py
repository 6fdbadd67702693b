"""The games of a run that was extended. Each stage only adds games, after all those of the stages before it."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.matches.schedule import SELF_PLAY, Pairing, draw_by_quota, plan_matches, round_robin, shortfall
from harness.seeds import Stream


class Stage(NamedTuple):
    entrants: list[str]
    games: int
    """The config's `games`: a quota, or games for each pairing. 0 if the stage has no matches."""
    own_quotas: list[int | None]


class Fixture(NamedTuple):
    game_id: int
    pair_id: int
    white: str
    black: str
    opening: int
    """Its place in the sequence of openings."""


class Totals(NamedTuple):
    games: int
    by_entrant: Counter[str]
    openings: int


class Schedule:
    """It follows from the stages and the seed alone, never from which games happen to be played."""

    def __init__(self, pairing: str, stages: Sequence[Stage], seed: int) -> None:
        self._pairing, self._stages, self._seed = pairing, [stage for stage in stages if stage.games], seed

    def totals(self) -> Totals:
        if len(self._stages) == 1 or self._pairing == SELF_PLAY:  # No need to draw up to ten million games.
            stage = self._stages[-1]
            plan = plan_matches(self._pairing, stage.games, stage.own_quotas)
            return Totals(
                plan.games, Counter(dict(zip(stage.entrants, plan.games_by_entrant, strict=True))), plan.openings
            )
        played, openings = Counter[str](), 0
        for fixture in self:
            played.update((fixture.white, fixture.black))
            openings = max(openings, fixture.opening + 1)
        return Totals(played.total() // 2, played, openings)

    def __iter__(self) -> Iterator[Fixture]:
        return self._self_play() if self._pairing == SELF_PLAY else self._in_pairs()

    def _self_play(self) -> Iterator[Fixture]:
        """The entrants take turns, and each game has an opening of its own."""
        played, game_ids = Counter[str](), itertools.count(1)
        for stage in self._stages:
            for turn, name in ((turn, name) for turn in range(stage.games) for name in stage.entrants):
                if played[name] == turn:
                    played[name], game_id = turn + 1, next(game_ids)
                    yield Fixture(game_id, game_id, name, name, game_id - 1)

    def _in_pairs(self) -> Iterator[Fixture]:
        game_ids, pair_ids = itertools.count(1), itertools.count(1)
        played, openings = Counter[str](), 0
        met: Counter[frozenset[str]] = Counter()
        singles: dict[frozenset[str], Fixture] = {}
        for number, stage in enumerate(self._stages):
            # Two entrants have only each other, so they meet their quotas as a round robin of two does.
            drawn = self._pairing == "random" and not (number and len(stage.entrants) == 2)
            if self._pairing == "random" and not drawn:
                pairings = round_robin(2, min(quota or stage.games for quota in stage.own_quotas), gauntlet=False)
            elif drawn:
                pairings = self._draw(number, played, openings)
            else:
                pairings = round_robin(len(stage.entrants), stage.games, gauntlet=self._pairing == "gauntlet")
            earlier = met.copy()
            for first, second, games, opening in pairings:
                white, black = stage.entrants[first], stage.entrants[second]
                sides = frozenset((white, black))
                # Every pairing of a round robin takes the openings in turn, so this many games on this one are had.
                had = 0 if drawn else max(earlier[sides] - 2 * opening, 0)
                if had >= games:
                    continue
                if had:  # An odd `games` left a single game, which now gets its return game.
                    _, pair_id, black, white, _ = singles[sides]
                else:
                    pair_id = next(pair_ids)
                for colours in [(white, black), (black, white)][: games - had]:
                    singles[sides] = Fixture(next(game_ids), pair_id, *colours, opening)
                    yield singles[sides]
                    played.update(colours)
                    met[sides] += 1
                openings = max(openings, opening + 1)

    def _draw(self, number: int, played: Counter[str], first_opening: int) -> Iterator[Pairing]:
        stage = self._stages[number]
        plan = plan_matches("random", stage.games, stage.own_quotas)
        if not number:
            return plan.pairings(self._seed)
        wanted = dict(zip(stage.entrants, plan.games_by_entrant, strict=True))
        left = [max(quota - played[name], 0) for name, quota in wanted.items()]
        # A newcomer needs opponents. Those who have met their quotas play on, a pair each in turn.
        neediest, lacking = left.index(max(left)), shortfall(sum(left), max(left)) - plan.unmet
        beyond = {at: max(played[name] - quota, 0) for at, (name, quota) in enumerate(wanted.items()) if at != neediest}
        while lacking > 0 and max(left):
            at, games = min(beyond, key=beyond.__getitem__), min(lacking, 2)
            left[at], beyond[at], lacking = left[at] + games, beyond[at] + games, lacking - games
        drawn = draw_by_quota(left, Stream(self._seed, "pairing", number + 1))
        return (pairing._replace(opening=first_opening + pairing.opening) for pairing in drawn)
