"""What a run was set up to ask: one question for each thing that its entrants vary."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from engine.options import OPTIONS
from harness.report.analysis.comparisons import Comparison, compare, contrasts, joins, limit_steps, limits, settings
from harness.report.analysis.study import Study

_ORDER = ("plugin", "params", *OPTIONS)
"""One's own idea comes first."""


class Contrast(NamedTuple):
    main: Comparison
    """At the greatest limit."""
    others: list[Comparison]
    """Of the same two values, at other limits or beside other settings."""


Question = list[Contrast]
"""The values of one option against one base, or the steps from limit to limit."""


@lru_cache(maxsize=1)
def questions(study: Study) -> list[Question]:
    """Together they link all the entrants that have searched."""
    entrants = [
        own for own in study.entrants if study.matches.count(own["entrant"]) or study.positions.count(own["entrant"])
    ]
    found = contrasts(entrants, study.run.config["baseline"])
    found += joins(entrants, found, at_one_limit=True)
    steps = [own for own in limit_steps(entrants) if not _linked_by_baseline(own, found)]
    found += joins(entrants, found + steps, at_one_limit=False)
    ladders = [own for own in study.ladders if all(step.variant in entrants and step.base in entrants for step in own)]
    found += [compare(own[0].base, own[-1].variant) for own in ladders]
    by_option = defaultdict(list)
    for comparison in found:
        by_option[comparison.option if comparison.is_of_one_program else ""].append(comparison)
    options = by_option if ladders else sorted(by_option, key=lambda own: (*_ORDER, own).index(own))
    asked = [question for option in options for question in _about(option, by_option[option])]
    return asked + _about_limits(steps, in_steps=not asked)


def _linked_by_baseline(step: Comparison, found: list[Comparison]) -> bool:
    bases = {own.names[1]: own.names[0] for own in found if limits(own.base) != limits(own.variant)}
    return any(name in bases for name in step.names)


def _about(option: str, comparisons: list[Comparison]) -> list[Question]:
    """Each value is compared once, at the greatest limit and in the first setting that has it."""
    alike = defaultdict(list)
    for own in sorted(comparisons, key=lambda own: limits(own.variant), reverse=True):
        alike[tuple(settings(side).get(option) for side in own[:2]) if option else own.sides].append(own)
    by_base, seen = defaultdict(list), set[object]()
    for values, (main, *others) in alike.items():
        if not option or not seen.issuperset(values):
            by_base[main.names[0]].append(Contrast(main, others))
        seen.update(values)
    return list(by_base.values())


def _about_limits(steps: list[Comparison], in_steps: bool) -> list[Question]:
    """Of the first family that has several limits. Beside other questions, its two ends are enough."""
    if not (
        own := [
            step for step in steps if (step.base["family"], step.option) == (steps[0].base["family"], steps[0].option)
        ]
    ):
        return []
    return [[Contrast(step, []) for step in (own if in_steps else [compare(own[0].base, own[-1].variant)])]]


def names_in(question: Question) -> list[str]:
    return list(dict.fromkeys(name for contrast in question for name in contrast.main.names))
