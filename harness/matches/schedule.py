"""Who plays whom, with which colour and opening. It follows from the config and its seed alone."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from harness.seeds import Stream

SELF_PLAY = "self_play"


class Pairing(NamedTuple):
    """One opening between two entrants: a game with `first` as White, then one with colours swapped."""

    first: int
    second: int
    games: int
    """2, or 1 where a quota or an odd count leaves no room for the return game."""
    opening: int


@dataclass(frozen=True)
class Plan:
    pairing: str
    games: int
    games_by_entrant: list[int]
    openings: int
    """How many different openings it takes for no game to repeat."""
    unmet: int = 0
    """By how much the quotas must fall short."""
    games_per_pairing: int = 0

    def pairings(self, seed: int) -> Iterator[Pairing]:
        if self.pairing == "random":
            return draw_by_quota(list(self.games_by_entrant), Stream(seed, "pairing"))
        return round_robin(len(self.games_by_entrant), self.games_per_pairing, gauntlet=self.pairing == "gauntlet")


def round_robin(entrants: int, games_per_pairing: int, *, gauntlet: bool) -> Iterator[Pairing]:
    """One opening at a time through all pairings, so that an unfinished run is balanced too."""
    for opening in range((games_per_pairing + 1) // 2):
        games = min(2, games_per_pairing - 2 * opening)
        opponents = itertools.combinations(range(entrants), 2)
        for a, b in itertools.islice(opponents, entrants - 1 if gauntlet else None):
            # A single game's colours go by parity, so that nobody gets White in all of them.
            swap = games == 1 and (a + b) % 2 == 0
            yield Pairing(b, a, games, opening) if swap else Pairing(a, b, games, opening)


def plan_matches(pairing: str, games: int, own_quotas: list[int | None]) -> Plan:
    count = len(own_quotas)
    if pairing == "random":
        quotas = [quota or games for quota in own_quotas]
        unmet = shortfall(sum(quotas), max(quotas))
        total = (sum(quotas) - unmet) // 2
        return Plan(pairing, total, quotas, (total + 1) // 2, unmet)
    if pairing == SELF_PLAY:
        return Plan(pairing, games * count, [games] * count, games * count)
    each = [games * (count - 1)] + [games * (count - 1 if pairing == "round_robin" else 1)] * (count - 1)
    return Plan(pairing, sum(each) // 2, each, (games + 1) // 2, games_per_pairing=games)


def shortfall(total: int, largest: int) -> int:
    """What must stay unplayed: an odd one out, or what the largest quota has over all the others together."""
    return max(total % 2, 2 * largest - total)


def _shortfalls(quotas: list[int]) -> tuple[int, int]:
    """In games, and in whole pairs of games."""
    total, largest = sum(quotas), max(quotas)
    return shortfall(total, largest), shortfall(sum(quota // 2 for quota in quotas), largest // 2)


def draw_by_quota(quotas: list[int], stream: Stream) -> Iterator[Pairing]:
    """Draw two entrants with quota left, unless that would strand a third; then the largest quotas play."""
    for opening in itertools.count():
        waiting = [entrant for entrant, quota in enumerate(quotas) if quota]
        if len(waiting) < 2:
            return
        a = waiting.pop(stream.below(len(waiting)))
        b = waiting[stream.below(len(waiting))]
        first, second, games = _safe_draw(quotas, a, b)
        quotas[first] -= games
        quotas[second] -= games
        yield Pairing(first, second, games, opening)


def _safe_draw(quotas: list[int], a: int, b: int) -> tuple[int, int, int]:
    before = _shortfalls(quotas)

    def harm(first: int, second: int, games: int) -> tuple[int, int]:
        after = list(quotas)
        after[first] -= games
        after[second] -= games
        in_games, in_pairs = _shortfalls(after)
        return in_games - before[0], max(0, in_pairs - before[1])

    def draw(first: int, second: int) -> tuple[int, int, int]:
        return first, second, min(2, quotas[first], quotas[second])

    if harm(*draw(a, b)) == (0, 0):
        return draw(a, b)
    largest, runner_up = sorted(range(len(quotas)), key=lambda entrant: -quotas[entrant])[:2]
    # The last choice, one game between the two largest quotas, never strands anyone.
    choices = [draw(largest, a if b == largest else b), draw(largest, runner_up), (largest, runner_up, 1)]
    return min(choices, key=lambda choice: harm(*choice))
