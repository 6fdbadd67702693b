"""How a topic is declared. One declaration serves `report`, `compare`, the terminal, Word and `harness.plots`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from harness.languages import tr
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits.page import Item, Place

Condition = Callable[[Any], bool]
"""Of a study."""


def always(_: Study) -> bool:
    return True


def never(_: Study) -> bool:
    return False


def one_run(study: Study) -> bool:
    """True in `report`, and false in `compare`."""
    return isinstance(study, RunStudy)


def says(message: str) -> Callable[[Study], str]:
    """Makes a fixed paragraph of a message that `later` has marked."""
    return lambda _: tr(message)


class Scope(Enum):
    JOINT = auto()
    """`report` makes it of its run, and `compare` of all its runs together."""
    EACH_RUN = auto()
    """It holds only within a run, so `compare` makes it once for each."""
    REPORT_ONLY = auto()
    COMPARE_ONLY = auto()


@dataclass(frozen=True)
class Part:
    make: Callable[[Any], Item | list[Any] | None]
    """From a study to one item or a list of items, or to `None` if the study has no data for it."""
    scope: Scope = Scope.JOINT
    when: Condition = always
    """Whether the report has it. The condition is given the same study as `make`."""
    in_terminal: Condition = never
    """Whether the terminal's summary has it too. The condition is given the study of the whole report."""


class Tables(Part):
    pass


class Text(Part):
    pass


@dataclass(frozen=True)
class Plot(Part):
    needs: str = field(kw_only=True)
    """What `harness.plots` says that a run lacks, if it has no data for this plot."""


@dataclass(frozen=True)
class Topic:
    id: str
    """Its section of the page is at `index.html#topic-ID`."""
    title: str
    parts: Sequence[Part]
    place: Place = Place.RESULTS
    """In the Word chapter."""
    leads: Condition = never
    """Whether it answers the question that a run was set up to ask. It then comes before the other topics."""
