"""Play the pairs of games that a course proposes."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.learning.optimize.plan import Plan
from harness.learning.optimize.steps import Outcome, Steps
from harness.players.entrant import Entrant
from harness.players.roster import Roster
from harness.running.executors import Executor, results
from harness.running.jobs import Done, GameJob
from harness.running.progress import Progress, say
from harness.running.work import game_jobs, schedule_of
from harness.seeds import derive
from harness.store import layout
from harness.store.records import GameRecord
from harness.store.row_text import GameRows

_FAILURES_SHOWN, _VALUES_SHOWN = 5, 4


@dataclass(frozen=True)
class PairJob(GameJob):
    """A game and its return game, on one worker, so that each player starts once."""

    unvaried: Entrant

    @property
    def entrants(self) -> list[Entrant]:
        """A worker checks the files and the search of this one, which stay the same from pair to pair."""
        return [self.unvaried]

    def __str__(self) -> str:
        return f"a game of pair {self.pair_id}"

    def run(self, roster: Roster) -> Done:
        roster.renew(self.white)
        roster.renew(self.black)
        both = super().run(roster), GameJob.run(replace(self, white=self.black, black=self.white), roster)
        records = tuple(done.rows.summary for done in both if isinstance(done.rows, GameRows))
        seconds = sum(sum(done.seconds.values()) for done in both)
        return Done(records, {"pairs": seconds}, both[0].failure or both[1].failure)


def play(plan: Plan, steps: Steps, executor: Executor, quiet: bool) -> None:
    course, early, failures = steps.course, dict[int, Outcome](), 0
    left = Counter(pairs=2 * (plan.pairs - course.learnt))
    with contextlib.closing(Progress("tuning", 2 * plan.pairs, 2 * course.learnt, left, quiet, False)) as progress:
        for done in results(executor, _jobs(plan, steps), progress.tick):
            plan.require_unchanged()
            there, back = (own for own in done.rows if isinstance(own, GameRecord))
            faults = bool(there.detail) + bool(back.detail)
            early[there.pair_id] = Outcome(round(2 * (there.white_score - back.white_score)), faults)
            while course.learnt + 1 in early:
                steps.add(early.pop(course.learnt + 1))
            if done.failure and (failures := failures + 1) <= _FAILURES_SHOWN:
                say(f"Warning: {done.failure}." + " The report counts any more." * (failures == _FAILURES_SHOWN))
            shown = zip(plan.parameters[:_VALUES_SHOWN], course.best, strict=False)
            progress.add(done.seconds, " ".join(f"{own.key.split('.')[-1]}={value:.4g}" for own, value in shown), 2)


def _jobs(plan: Plan, steps: Steps) -> Iterator[PairJob | None]:
    experiment, course = plan.experiment, steps.course
    game = next(game_jobs(experiment, schedule_of([{"config": experiment.resolved()}]), {}, layout.ADDED, []))
    usual = PairJob(**vars(game), unvaried=experiment.entrants[0])
    for pair, opening in itertools.islice(enumerate(plan.openings.of_the_tuning(), 1), course.learnt, plan.pairs):
        while pair not in course.open:
            yield None
        duel, seed = course.open[pair], derive(experiment.seed, "pair", pair)
        white, black = plan.entrant(duel.first, "first"), plan.entrant(duel.second, "second")
        yield replace(usual, pair_id=pair, white=white, black=black, opening=opening, seed=seed)
