"""A study of several runs: which of their entrants to compare, and what counts as one observation."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

import pandas as pd

from engine.values import suggest
from harness.errors import InputError
from harness.report.analysis.comparisons import Comparison, compare, find_comparisons, find_ladders, in_order
from harness.report.analysis.elos import Rated
from harness.report.analysis.pooled_runs import Member, Pool
from harness.report.analysis.study import MOST_RATED, Study, linked


class JointStudy(Study):
    run: Pool

    def __init__(self, pool: Pool, baseline: str | None = None) -> None:
        """Raises `InputError` if `baseline` is no entrant, family or run."""
        for crowd in (member.run for member in pool.members if member.study.is_crowd):
            raise InputError(f"compare takes runs of at most {MOST_RATED} imported players; use report", crowd.folder)
        ladders = [steps for member in pool.members for steps in find_ladders(list(member.entrants.values()))]
        super().__init__(pool, _against(pool, baseline) if baseline else _found(pool.members), ladders)
        self.is_crowd = False
        self.by_run = {member.label: member.study for member in pool.members}
        """The study of each run alone, by the run's label."""

    @cached_property
    def ratings(self) -> list[Rated | None]:
        """Each run's own, in groups of their own: no game links two runs, and a name proves no equal strength."""
        found: list[Rated | None] = []
        for member in self.run.members:
            groups = max((rating.group for rating in found if rating), default=0)
            for own in member.study.ratings:
                reference = member.qualified(own.reference) if own and own.reference else None
                found.append(own and own._replace(group=own.group + groups, reference=reference))
        return found

    def clusters_of(self, positions: pd.DataFrame) -> Any:
        """Positions that came from one pair of games, or one game of a file, in any of the runs stay together."""
        own = pd.factorize(positions["position_id"])[0]
        pairs = positions["pair_id"].map(self.pairs["cluster"]).astype("float64")
        games = pairs.fillna(positions["file_game"] + len(self.pairs)).to_numpy()
        sampled = pd.notna(games)
        return linked(len(positions), own[sampled], games[sampled].astype(int))[own]


def namesakes(members: list[Member]) -> list[Comparison]:
    """Each entrant against the one of its name in the first run that has it."""
    return [
        compare(next(other.entrants[name] for other in members if name in other.entrants), entrant)
        for at, member in enumerate(members)
        for name, entrant in member.entrants.items()
        if any(name in other.entrants for other in members[:at])
    ]


def _found(members: list[Member]) -> list[Comparison]:
    """Namesakes, then new entrants that are one option from an earlier run's, then each run's own comparisons."""
    own = [
        compare(*(member.entrants[name] for name in comparison.names))
        for member in members
        for comparison in member.study.all_comparisons
    ]
    return in_order([*namesakes(members), *_newcomers(members), *own])


def _newcomers(members: list[Member]) -> Iterator[Comparison]:
    for earlier, later in combinations(members, 2):
        new = [entrant for name, entrant in later.entrants.items() if name not in earlier.entrants]
        new_names = {entrant["entrant"] for entrant in new}
        for comparison in find_comparisons([*earlier.entrants.values(), *new], None):
            if len(new_names.intersection(comparison.names)) == 1:
                yield comparison


def _against(pool: Pool, baseline: str) -> list[Comparison]:
    entrants = pool.config["entrants"]
    known = dict.fromkeys(entrant[key] for entrant in entrants for key in ("entrant", "family"))
    for name in (baseline, *(member.qualified(baseline) for member in pool.members)):
        if name in known:
            return find_comparisons(entrants, name)
    for base in pool.members:
        if base.label == baseline:
            return _found([base, *(member for member in pool.members if member is not base)])
    hint = suggest(baseline, [*known, *(member.label for member in pool.members)])
    raise InputError(f"baseline: no entrant or run is named '{baseline}'; {hint}")
