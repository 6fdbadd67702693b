"""Strength and cost along each swept key."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

from engine.options import LIMITS
from harness.config.sweeps import spelled, tag
from harness.players.entrant import MOVES_A_GAME, name_of
from harness.players.protocol import Limit
from harness.players.time_control import read_time_control
from harness.report.analysis import costs
from harness.report.analysis.comparisons import Described, control_of
from harness.report.analysis.elos import Rated
from harness.report.analysis.losses import mean_loss
from harness.report.analysis.searches import COSTS
from harness.report.analysis.study import Study
from harness.stats.estimates import Estimate
from harness.stats.proportions import exact_share


class Curves(NamedTuple):
    """The entrants of one swept key."""

    key: str
    values: dict[str, Any]
    """By how they are spelled. Numbers and clocks rise, and the rest keep the config's order."""
    lines: dict[str, dict[str, str]]
    """For each combination of all else, by the name that it has without this key: the entrant of each value."""

    @property
    def numeric(self) -> bool:
        return all(type(value) in (int, float) for value in self.values.values())

    @property
    def names(self) -> list[str]:
        return [name for line in self.lines.values() for name in line.values()]


def find_curves(entrants: list[Described]) -> list[Curves]:
    by_key = defaultdict(list)
    for entrant in entrants:
        for key in entrant.get("sweep", ()):
            by_key[key].append(entrant)
    return [_curves(key, swept) for key, swept in by_key.items()]


def _curves(key: str, entrants: list[Described]) -> Curves:
    values = {spelled(entrant["sweep"][key]): entrant["sweep"][key] for entrant in entrants}
    order = list(values)
    if Curves(key, values, {}).numeric:
        order.sort(key=values.__getitem__)
    elif key == "tc":
        order.sort(key=lambda text: read_time_control(text).expected_ms(MOVES_A_GAME))
    lines: dict[str, dict[str, str]] = {_name_without(key, entrant): {} for entrant in entrants}
    for entrant in sorted(entrants, key=lambda entrant: order.index(spelled(entrant["sweep"][key]))):
        lines[_name_without(key, entrant)][spelled(entrant["sweep"][key])] = entrant["entrant"]
    return Curves(key, {text: values[text] for text in order}, lines)


def _name_without(key: str, entrant: Described) -> str:
    family, rest = entrant["family"], entrant | {key: None}
    if own := tag(key, entrant["sweep"][key]):
        before, _, after = f"+{family}+".rpartition(f"+{own}+")
        family = f"{before}+{after}".strip("+")
    return name_of(family, Limit(*map(rest.get, LIMITS)), control_of(rest)).lstrip("-")


def scale_of(study: Study, names: list[str]) -> dict[str, Rated]:
    """Of one group: the baseline's if games link it to any of `names`, or else the one with most of them."""
    ratings = {name: own for name, own in zip(study.names, study.ratings, strict=True) if own}
    rated = [ratings[name] for name in names if name in ratings]
    groups = [own.group for own in rated if own.reference in study.references] or [own.group for own in rated]
    group = max(sorted(set(groups)), key=groups.count, default=None)
    return {name: own for name, own in ratings.items() if own.group == group}


def solved_percent(study: Study, name: str) -> Estimate:
    """With Clopper and Pearson's exact interval."""
    grades = costs.grades(study)[name]
    if grades.solved is None:
        return Estimate()
    solved, missed = int(grades.solved), int(grades.graded - grades.solved)
    return Estimate(*(100 * end for end in exact_share(solved, missed)))


def measures_of(study: Study, names: list[str], scale: dict[str, Rated]) -> dict[str, dict[str, Estimate]]:
    """The measures that any of the entrants has, by entrant."""
    found = {
        "elo": {name: scale[name].elo if name in scale else Estimate() for name in names},
        "solved_percent": {name: solved_percent(study, name) for name in names} if costs.is_graded(study) else {},
        "mean_loss_cp": {name: mean_loss(study.positions, name) for name in names},
        **{f"mean_{cost}": {name: study.fairest.mean(name, cost) for name in names} for cost in (*COSTS, "memory_kb")},
    }
    if len({own.value for own in found["mean_memory_kb"].values()}) == 1:
        del found["mean_memory_kb"]
    return {key: own for key, own in found.items() if not all(math.isnan(each.value) for each in own.values())}
