"""A page: exhibits and paragraphs in sections, in no format yet."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any

from markupsafe import Markup

from harness.figures.chart import Chart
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


class Section:
    def __init__(self, title: str, items: Iterable[Item | None], place: Place = Place.RESULTS, id: str = "") -> None:
        """An item that is `None` has no data, and is left out."""
        self.title, self.items, self.place, self.id = title, [item for item in items if item], place, id


@dataclass
class Page:
    title: str
    subtitle: str
    sections: list[Section]
    """Those without items are left out."""
    warnings: list[str] = field(default_factory=list)
    highlights: list[Item] = field(default_factory=list)
    """The few tables and paragraphs that the terminal shows."""

    def __post_init__(self) -> None:
        self.sections = [section for section in self.sections if section.items]

    def tables(self) -> dict[str, Table]:
        return {item.id: item for section in self.sections for item in section.items if isinstance(item, Table)}

    def charts(self) -> list[Chart]:
        return [item for section in self.sections for item in section.items if isinstance(item, Chart)]
