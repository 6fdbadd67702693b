"""The order of proposals and results, which depends on the config alone and not on the workers."""

from collections.abc import Mapping
from typing import Any

from harness.learning.optimize.methods import Duel, Genetic, Method, Spsa
from harness.learning.optimize.parameters import Parameter
from harness.seeds import Stream


def pairs_at_once(pairs: int) -> int:
    """More would keep more workers busy, but their proposals would come from an older estimate."""
    return min(max(pairs // 50, 4), pairs)


class Course:
    """Results are learnt in the order of the pairs, and each one lets one more pair be proposed."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        """`config` is as a tuning's folder records it."""
        section, self._seed = config["optimize"], config["seed"]
        self.parameters = [Parameter(**own) for own in section["vary"].values()]
        self.pairs: int = section["games"] // 2
        self.method: Method = Spsa(self.parameters, self.pairs)
        if section["method"] == "genetic":
            self.method = Genetic(self.parameters, self.pairs, section["population"])
        self.learnt = 0
        self.open: dict[int, Duel] = {}
        """The pairs that are proposed, and not yet learnt from."""
        for _ in range(pairs_at_once(self.pairs)):
            self._propose()

    @property
    def best(self) -> list[float]:
        return [own.playable(value) for own, value in zip(self.parameters, self.method.estimate, strict=True)]

    @property
    def has_moved(self) -> bool:
        return self.best != [own.start for own in self.parameters]

    def learn(self, result: int) -> None:
        self.learnt += 1
        self.open.pop(self.learnt).learn(result)
        self._propose()

    def _propose(self) -> None:
        if (pair := self.learnt + len(self.open) + 1) <= self.pairs:
            self.open[pair] = self.method.propose(pair, Stream(self._seed, "optimize", pair))
