"""What each technique of a preset is worth, from games against entrants that depart from the preset."""

import math
from typing import NamedTuple

from engine import Options
from engine.options import LIMITS, OPTIONS
from harness.report.analysis.comparisons import limits
from harness.report.analysis.elos import Rated
from harness.report.analysis.study import Study
from harness.stats.estimates import Estimate
from harness.store.entrants import options_of


class Departure(NamedTuple):
    key: str
    preset: str
    """The preset's value, as a config spells it."""
    own: str
    added: bool
    """The preset leaves the option at its default."""


class Worth(NamedTuple):
    base: str
    entrant: str
    departures: list[Departure]
    added: bool
    """Whether the entrant only adds to the preset. If not, the worth is that of what the preset has in its place."""
    rating: Rated
    """The entrant's, against the base."""

    @property
    def elo(self) -> Estimate:
        return self.rating.elo if self.added else self.rating.elo.negated()


def worths(study: Study) -> list[Worth]:
    """For each limit at which a preset played unchanged: its variants that games connect to it, greatest first."""
    options = {e["entrant"]: options_of(e) for e in study.entrants if e.get("preset", "off") != "off"}
    departures = {name: _departures(own) for name, own in options.items()}
    bases: dict[tuple[object, ...], str] = {}
    for name, own in options.items():
        if not departures[name] and study.games_played[name]:
            bases.setdefault((own.preset, limits(study.by_name[name])), name)
    found = []
    for kind, base in bases.items():
        ratings, rows = dict(zip(study.names, study.ratings_against(base), strict=True)), []
        anchor = ratings[base]
        for name, own in options.items():
            rating, alike = ratings[name], (own.preset, limits(study.by_name[name])) == kind
            if alike and departures[name] and rating and anchor and rating.group == anchor.group:
                differences = departures[name] + _other_size(options[base], own)
                added = all(departure.added for departure in differences)
                rows.append(Worth(base, name, differences, added, rating))
        found += sorted(rows, key=lambda worth: -worth.elo.value)
    return found


def cost_ratio(study: Study, worth: Worth, measure: str) -> float:
    """The mean with the technique over the mean without it."""
    preset, other = (study.fairest.column(name, measure).mean() for name in (worth.base, worth.entrant))
    having, lacking = (other, preset) if worth.added else (preset, other)
    return float(having / lacking) if lacking else math.nan


def _other_size(base: Options, own: Options) -> list[Departure]:
    """A table's size is no technique, so the base may have any. A variant with another must say so."""
    differs = own.table in ("on", "deep") and own.table_mb != base.table_mb
    return [Departure("table_mb", str(base.table_mb), str(own.table_mb), False)] if differs else []


def _departures(options: Options) -> list[Departure]:
    preset, found = Options.parse({"preset": options.preset}), []
    for key in options.given().keys() - {"preset", "table_mb", *LIMITS}:
        option, usual, own = OPTIONS[key], getattr(preset, key), getattr(options, key)
        found.append(Departure(key, option.word(usual), option.word(own), usual == option.default))
    return sorted(found, key=lambda departure: list(OPTIONS).index(departure.key))
