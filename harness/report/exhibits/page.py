"""A page: exhibits and paragraphs in sections, in no format yet."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, Self

from markupsafe import Markup

from harness.figures.chart import Chart
from harness.languages import sentences
from harness.report.exhibits.table import Table

Item = Table | Chart | Markup | str
"""A plain string is a paragraph, and `Markup` is ready HTML."""
Track = Callable[[Sequence[Any], str], Iterable[Any]]
"""Gives back the steps of a named task, and may show how far they have come."""


class Advised(str):
    """A paragraph that ends in advice to the author. A chapter has only its `fact`."""

    fact: str

    def __new__(cls, fact: str, advice: str) -> Self:
        whole = super().__new__(cls, sentences(fact, advice))
        whole.fact = fact
        return whole


def fact_of(text: str) -> str:
    return text.fact if isinstance(text, Advised) else text


def labelled(label: str, text: str) -> Advised:
    whole = Advised("", f"{label}: {text}")
    whole.fact = fact_of(text) and f"{label}: {fact_of(text)}"
    return whole


def untracked(steps: Sequence[Any], _task: str) -> Iterable[Any]:
    return steps


class Place(IntEnum):
    """In a chapter, whose order differs from a page's."""

    LEAD = auto()
    METHOD = auto()
    RESULTS = auto()
    DISCUSSION = auto()
    CAVEATS = auto()
    CONCLUSION = auto()
    APPENDIX = auto()
    NOWHERE = auto()
    """It helps the author to plan."""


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
        self._tables = {own.id: own for section in self.sections for own in section.items if isinstance(own, Table)}
        for items in (self.highlights, *(section.items for section in self.sections)):
            items[:] = [own for own in items if not (isinstance(own, Table) and own.is_idle)]
        self.sections = [section for section in self.sections if section.items]

    def tables(self) -> dict[str, Table]:
        """The idle ones too."""
        return self._tables

    def charts(self) -> list[Chart]:
        return [item for section in self.sections for item in section.items if isinstance(item, Chart)]
