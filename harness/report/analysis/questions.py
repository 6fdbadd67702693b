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
    """Together they link all the entrants that have searched. Imported games ask one if they have two players."""
    if study.is_imported and (len(study.names) != 2 or not study.pairings):
        return []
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
    return asked + _about_limits(steps, asked)


def _linked_by_baseline(step: Comparison, found: list[Comparison]) -> bool:
    bases = {own.names[1]: own.names[0] for own in found if limits(own.base) != limits(own.variant)}
    return any(name in bases for name in step.names)


def _about(option: str, comparisons: list[Comparison]) -> list[Question]:
    """Each value is compared once, at the greatest limit and in the first setting that has it."""
    alike = defaultdict(list)
    for own in sorted(comparisons, key=lambda own: limits(own.variant), reverse=True):
        keys = (option, "params") if option == "plugin" else (option,)
        alike[
            tuple(str([settings(side).get(key) for key in keys]) for side in own[:2]) if option else own.sides
        ].append(own)
    by_base, seen = defaultdict(list), set[object]()
    for values, (main, *others) in alike.items():
        if not option or not seen.issuperset(values):
            by_base[main.names[0]].append(Contrast(main, others))
        seen.update(values)
    return list(by_base.values())


def _about_limits(steps: list[Comparison], asked: list[Question]) -> list[Question]:
    """Of the family with the most limits, which is best a base. Beside other questions, its two ends are enough."""
    lines, bases = defaultdict(list), {own.main.base["family"] for question in asked for own in question}
    for step in steps:
        lines[step.base["family"], step.option].append(step)
    if not lines:
        return []
    own, *others = sorted(lines.values(), key=lambda own: (-len(own), own[0].base["family"] not in bases))
    ends = Contrast(compare(own[0].base, own[-1].variant), [compare(line[0].base, line[-1].variant) for line in others])
    return [[*(Contrast(step, []) for step in own if len(own) > 1 and not asked), ends]]


def names_in(question: Question) -> list[str]:
    return list(dict.fromkeys(name for contrast in question for name in contrast.main.names))
