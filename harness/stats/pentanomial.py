"""Elo from a pentanomial: the numbers of game pairs in which one side scored 0, ½, 1, 1½ and 2 points."""

import math
from collections.abc import Sequence
from enum import StrEnum
from statistics import NormalDist
from typing import NamedTuple

from harness.languages import tr
from harness.stats import few_pairs

SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
NELO_SCALE = 800 / math.log(10)
Z95 = NormalDist().inv_cdf(0.975)
_ENOUGH_UNUSUAL, _ENOUGH_FOR_LOS = 25, 100
"""For the normal approximation: pairs with another result than the commonest, and for its LOS, pairs in all."""


class Degenerate(StrEnum):
    """Where the normal approximation fails. `Elo.note` holds the value, as a `str` that any version unpickles."""

    EMPTY = "no pairs"
    FEW = "few pairs: cite both ends of the interval"
    LEVEL = "every pair was level"
    ALIKE = "every pair ended alike: nElo is a bound"
    SWEEP = "a clean sweep: Elo and nElo are bounds"


class Elo(NamedTuple):
    """A difference in strength. No field is ever `nan`."""

    elo: float
    """Logistic Elo. A clean sweep has no finite estimate, so this understates it; cite `low` or `high`."""
    margin: float
    """Half the width of the 95% interval; infinite if the interval is open on one side."""
    nelo: float
    """Normalized Elo: the lead in standard deviations, which does not depend on the draw rate."""
    los: float
    """Likelihood of superiority, from 0 to 1."""
    low: float
    high: float
    note: str = ""

    @property
    def is_sweep(self) -> bool:
        """One side won every game, so `elo` is a bound."""
        return self.note == Degenerate.SWEEP

    @property
    def nelo_is_bound(self) -> bool:
        return self.note in (Degenerate.ALIKE, Degenerate.SWEEP)

    def __str__(self) -> str:
        if math.isinf(self.low) and math.isinf(self.high):
            return tr("too few pairs to tell")
        if math.isfinite(self.margin) and self.note in (Degenerate.FEW, Degenerate.ALIKE):
            elo, low, high = (f"{own:+z.0f}" for own in (self.elo, self.low, self.high))
            return f"{elo} " + tr("[{low}, {high}]", low=low, high=high)
        if math.isfinite(self.margin):
            return tr("{elo:+z.1f} ± {margin:.1f}", elo=self.elo, margin=self.margin)
        above = math.isinf(self.high)
        bound = tr("above {elo:+z.0f}", elo=self.low) if above else tr("below {elo:+z.0f}", elo=self.high)
        if not self.is_sweep:
            return f"{self.elo:+z.0f}, {bound}"
        bound = tr("too few pairs") if self.low < 0 < self.high else bound
        return tr("won all: {bound}", bound=bound) if self.elo > 0 else tr("lost all: {bound}", bound=bound)


def checked_counts(pentanomial: Sequence[float]) -> list[float]:
    counts = [float(count) for count in pentanomial]
    if len(counts) != 5 or not all(0 <= count < math.inf for count in counts):
        raise ValueError(f"a pentanomial is five counts of game pairs, none negative; got {counts}")
    return counts


def effective_counts(cells: Sequence[int], games: Sequence[int]) -> list[float]:
    """The pentanomial of different pairs that each stand for so many games: 1 if half played, and 4 if played twice.

    Its mean is the score of all the games, and its total is Kish's effective sample size. Pairs of equal weight
    count 1 each.
    """
    totals = [0] * len(SCORES)
    for cell, weight in zip(cells, games, strict=True):
        totals[cell] += weight
    squares = sum(weight**2 for weight in games)
    return [total * sum(totals) / squares for total in totals]


def moments(shares: Sequence[float]) -> tuple[float, float]:
    """Mean and variance of a pair's score per game."""
    mean = sum(share * score for share, score in zip(shares, SCORES, strict=True))
    return mean, sum(share * (score - mean) ** 2 for share, score in zip(shares, SCORES, strict=True))


def logistic_elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def elo(pentanomial: Sequence[float]) -> Elo:
    """The estimate and its 95% interval. In a large sample they are those of fastchess and Fishtest."""
    counts = checked_counts(pentanomial)
    pairs = sum(counts)
    if not pairs:
        return Elo(0.0, math.inf, 0.0, 0.5, -math.inf, math.inf, Degenerate.EMPTY.value)
    score, variance = moments([count / pairs for count in counts])
    error, normal = math.sqrt(variance / pairs), pairs - max(counts) >= _ENOUGH_UNUSUAL
    low, high = map(logistic_elo, score_interval(counts))
    los = NormalDist().cdf((score - 0.5) / error) if normal and pairs >= _ENOUGH_FOR_LOS else few_pairs.los(counts)
    if max(counts) < pairs:
        remark = "" if normal else Degenerate.FEW.value
        return Elo(logistic_elo(score), (high - low) / 2, _nelo(score, variance), los, low, high, remark)
    if score == 0.5:
        return Elo(0.0, high, 0.0, los, low, high, Degenerate.LEVEL.value)
    # Finite estimates that understate the lead: as if half a pair had scored half a point nearer to level.
    sweep, share = score in (0, 1), min(0.5, 0.5 / pairs)
    softened = score - math.copysign(0.25 * share, score - 0.5)
    nelo, note = _nelo(softened, share * (1 - share) / 16), Degenerate.SWEEP if sweep else Degenerate.ALIKE
    return Elo(logistic_elo(softened if sweep else score), (high - low) / 2, nelo, los, low, high, note.value)


def score_interval(counts: Sequence[float]) -> tuple[float, float]:
    """Of the mean score per game, from at least one pair."""
    pairs = sum(counts)
    if pairs - max(counts) < _ENOUGH_UNUSUAL:
        return few_pairs.least_score(counts), 1 - few_pairs.least_score(counts[::-1])
    score, variance = moments([count / pairs for count in counts])
    reach = Z95 * math.sqrt(variance / pairs)
    return score - reach, score + reach


def normal_margin(counts: Sequence[float]) -> float | None:
    """The margin that fastchess prints: by the normal approximation, however few the pairs. `None` if it has none."""
    if not (pairs := sum(counts)):
        return None
    score, variance = moments([count / pairs for count in counts])
    reach = Z95 * math.sqrt(variance / pairs)
    margin = (logistic_elo(score + reach) - logistic_elo(score - reach)) / 2
    return margin if math.isfinite(margin) else None


def _nelo(score: float, variance: float) -> float:
    return (score - 0.5) / math.sqrt(2 * variance) * NELO_SCALE
