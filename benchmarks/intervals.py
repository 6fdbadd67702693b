"""How often each kind of 95% interval holds the truth, in seeded samples from populations whose truth is known."""

import itertools
import math
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import harness
from benchmarks.measure import Row
from harness.matches.judging import BLUNDER_CP
from harness.report.analysis.study import study_of
from harness.stats import jackknife
from harness.stats.estimates import Estimate
from harness.stats.pentanomial import SCORES, effective_counts, elo, logistic_elo
from harness.stats.proportions import clustered_share
from harness.stats.ratings import fit_ratings

SIZES = (3, 4, 5, 7, 10, 20, 40, 100, 300)
_LARGE = 200_000
_RUN = {
    "entrants": [{"depth": [2, 4], "killer": ["off", "weighted"], "captures": ["off", "mvv_lva"]}],
    "matches": {"games": 300},
    "positions": {"from": "matches", "sample": 3000},
}
_PENTANOMIALS = {
    "level": (0.1, 0.2, 0.4, 0.2, 0.1),
    "drawish": (0.005, 0.05, 0.87, 0.07, 0.005),
    "decisive": (0.3, 0, 0.2, 0, 0.5),
    "ahead": (0.03, 0.07, 0.25, 0.3, 0.35),
    "far ahead": (0.005, 0.005, 0.04, 0.15, 0.8),
}

Trial = Callable[[int], bool | None]
"""Draws a sample of that many clusters. Whether its interval holds the truth, or `None` if it has none."""


def intervals(rounds: int) -> Iterator[Row]:
    random, trials = np.random.default_rng(1), 800 * rounds
    means, pairs = _made_up(random)
    real_means, real_pairs = _searched()

    def sampled(method: Callable[..., Estimate], *columns: Any) -> Trial:
        truth = method(*columns).value
        return lambda size: _holds(
            method(*(own[at] for at in [_drawn(random, columns, size)] for own in columns)), truth
        )

    def row(measure: str, method: Callable[..., Any], populations: dict[str, Any]) -> Row:
        ours = {name: sampled(lambda *own: method(*own).estimate(), *own) for name, own in populations.items()}
        return _row(measure, ours, trials)

    yield row("mean cost, real searches", jackknife.mean, real_means)
    yield row("mean cost, made up", jackknife.mean, means)
    yield row("saving on positions, real searches", jackknife.ratio_of_totals, real_pairs)
    yield row("saving on positions, made up", jackknife.ratio_of_totals, pairs)
    logs = {name: (np.log(top / bottom), np.ones(len(top))) for name, (top, bottom) in (real_pairs | pairs).items()}
    yield row("geometric mean of ratios", jackknife.geometric_mean, logs)
    yield _row(
        "saving in matches", {name: _unpaired(random, *own) for name, own in (real_means | means).items()}, trials
    )
    changes = {f"{share:.0%} differ": _losses(random, share) - _losses(random, share / 2) for share in (0.1, 0.4)}
    changed = {
        name: sampled(partial(jackknife.mean_difference, large=BLUNDER_CP), own, np.ones(_LARGE))
        for name, own in changes.items()
    }
    yield _row("change in mean loss", changed, trials)
    hits = {f"{share:.0%}": random.binomial(8, random.beta(6 * share, 6 - 6 * share, _LARGE)) for share in (0.03, 0.4)}
    yield _row("share", {name: sampled(clustered_share, own, np.full(_LARGE, 8)) for name, own in hits.items()}, trials)
    yield _row("Elo of a pairing", {name: _pairing(random, own) for name, own in _PENTANOMIALS.items()}, trials)
    yield _row("Elo with copies", {name: _pairing(random, own, 3) for name, own in _PENTANOMIALS.items()}, trials)
    yield _row("ratings", {name: _rating(random, own) for name, own in _PENTANOMIALS.items()}, trials // 4)
    copied = {name: _rating(random, own, copied=0.5) for name, own in _PENTANOMIALS.items()}
    yield _row("ratings with copies", copied, trials // 4)


def _drawn(random: np.random.Generator, columns: Any, size: int) -> Any:
    return random.integers(len(columns[0]), size=size)


def _holds(found: Estimate, truth: float) -> bool | None:
    return bool(found.low <= truth <= found.high) if found.has_interval else None


def _coverages(populations: dict[str, Trial], trials: int, sizes: tuple[int, ...]) -> dict[tuple[str, int], float]:
    found = {}
    for (name, trial), size in itertools.product(populations.items(), sizes):
        held = [own for _ in range(trials) if (own := trial(size)) is not None]
        found[name, size] = sum(held) / len(held) if held else math.nan
    return found


def _row(measure: str, populations: dict[str, Trial], trials: int) -> Row:
    found = _coverages(populations, trials, SIZES)
    (name, size), worst = min(found.items(), key=lambda item: item[1])
    large = np.mean([own for (_, size), own in found.items() if size == SIZES[-1]])
    result = f"{worst:.1%} ({name}, {size})"
    return Row(f"coverage: {measure}", f"{large:.1%} at {SIZES[-1]}", "", result)


def _made_up(random: np.random.Generator) -> tuple[dict[str, Any], dict[str, Any]]:
    """Totals with their counts, and a variant's costs with its base's."""
    ones, costs = np.ones(_LARGE), {sigma: random.lognormal(0, sigma, _LARGE) for sigma in (0.25, 1, 1.5)}
    means = {f"lognormal {sigma}": (own, ones) for sigma, own in costs.items()}
    means |= {"exponential": (random.exponential(size=_LARGE), ones), "losses": (_losses(random, 0.35), ones)}
    pairs = {f"lognormal {sigma}": (own * random.lognormal(0, 0.6, _LARGE), own) for sigma, own in costs.items()}
    spikes = 1 + random.pareto(1.2, _LARGE) / 20
    return means, pairs | {"twins with outliers": (spikes, spikes[::-1])}


def _losses(random: np.random.Generator, share: float) -> Any:
    """Most moves lose nothing."""
    return (random.random(_LARGE) < share) * np.minimum(random.lognormal(4, 1.2, _LARGE), 2000)


def _searched() -> tuple[dict[str, Any], dict[str, Any]]:
    """The same from the node counts of a large run."""
    with tempfile.TemporaryDirectory() as scratch:
        study = study_of(harness.run(_RUN, scratch, quiet=True, report=False))
        means, pairs = {}, {}
        for name in study.names:
            sums = (
                study.matches.column(name, "nodes").groupby(study.matches.column(name, "cluster")).agg(["sum", "size"])
            )
            means[f"games of {name}"] = tuple(sums.to_numpy(float).T)
            means[name] = (study.positions.column(name, "nodes").to_numpy(), np.ones(study.positions.count(name)))
        for comparison in study.comparisons:
            both = study.positions.side_by_side(*comparison.names, "nodes")
            pairs[f"{comparison.option} in {comparison.names[1]}"] = tuple(both.to_numpy().T[::-1])
    return means, pairs


def _unpaired(random: np.random.Generator, totals: Any, counts: Any) -> Trial:
    """Two entrants of equal cost that never met."""

    def trial(size: int) -> bool | None:
        at, first = _drawn(random, [totals], 2 * size), np.arange(2 * size) < size
        sides = (own[at] * side for side in (first, ~first) for own in (totals, counts))
        return _holds(jackknife.ratio_of_means(*sides).estimate(), 1)

    return trial


def _pairing(random: np.random.Generator, shares: tuple[float, ...], most_copies: int = 1) -> Trial:
    """Each different pair is played up to so many times."""
    truth = logistic_elo(float(np.dot(shares, SCORES)))

    def trial(size: int) -> bool:
        cells, copies = random.choice(5, size, p=shares), random.integers(1, most_copies + 1, size)
        found = elo(effective_counts(cells.tolist(), (2 * copies).tolist()))
        return found.low <= truth <= found.high

    return trial


def _rating(random: np.random.Generator, shares: tuple[float, ...], copied: float = 0) -> Trial:
    """A gauntlet against three equal entrants, which play the same games from the share `copied` of the openings."""
    lead = logistic_elo(float(np.dot(shares, SCORES)))

    def trial(size: int) -> bool | None:
        points, pairs = 2 * random.choice(SCORES, 3 * size, p=shares), np.arange(3 * size)
        clusters = np.where(random.random(size).repeat(3) < copied, pairs - pairs % 3, pairs)
        found = fit_ratings(4, 0 * pairs, 1 + pairs % 3, 2 + 0 * pairs, points[clusters], clusters)[1]
        assert found
        return _holds(Estimate(found.elo, found.elo - found.margin, found.elo + found.margin), -lead / 4)

    return trial
