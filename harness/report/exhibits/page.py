"""A page: exhibits and paragraphs in sections, in no format yet."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any

from markupsafe import Markup

from harness.report.exhibits.style import Chart
from harness.report.exhibits.table import Table

Item = Table | Chart | Markup | str
"""A plain string is a paragraph, and `Markup` is ready HTML."""
Track = Callable[[Sequence[Any], str], Iterable[Any]]
"""Gives back the steps of a named task, and may show how far they have come."""


def untracked(steps: Sequence[Any], _task: str) -> Iterable[Any]:
    return steps


class Place(IntEnum):
    """In a chapter, whose order differs from a page's."""

    LEAD = auto()
    METHOD = auto()
    RESULTS = auto()
    DISCUSSION = auto()
    CAVEATS = auto()
    APPENDIX = auto()


@dataclass
class Section:
    title: str
    items: list[Item | None]
    """`None` is what this run has no data for. A section with nothing else is left out."""
    place: Place = Place.RESULTS


@dataclass
class Page:
    title: str
    subtitle: str
    sections: list[Section]
    warnings: list[str] = field(default_factory=list)

    def filled(self) -> list[tuple[str, list[Item]]]:
        """The title and items of each section that has any."""
        return [(section.title, items) for section in self.sections if (items := list(filter(None, section.items)))]

    def tables(self) -> dict[str, Table]:
        return {item.id: item for _, items in self.filled() for item in items if isinstance(item, Table)}


@dataclass
class Report:
    page: Page
    highlights: list[Table | str]
    """The few tables and paragraphs that the terminal shows."""
