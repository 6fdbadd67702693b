"""A table: full-precision data for its CSV file, and columns that say how people see it."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import pandas as pd
from tabulate import tabulate

from harness.languages import Phrase, sentences, tr
from harness.report.exhibits.numbers import Format
from harness.stats.estimates import Estimate

Row = Mapping[Any, Any]
MOST_ROWS = 5_000
"""For people to read. The CSV file has every row."""


def frame(rows: Iterable[Row]) -> pd.DataFrame:
    """A table's data. An `Estimate` becomes the three cells that an interval column reads."""
    return pd.DataFrame([dict(cell for key, value in row.items() for cell in _cells(key, value)) for row in rows])


def _cells(key: str, value: object) -> Iterable[tuple[str, object]]:
    if not isinstance(value, Estimate):
        return [(key, value)]
    if value.is_bound:  # It has only its finite end.
        value = Estimate(math.nan, *(end if math.isfinite(end) else math.nan for end in value[1:]))
    return zip((key, f"{key}_low", f"{key}_high"), value, strict=True)


class Cell(NamedTuple):
    value: str
    interval: str = ""
    """What follows the value: a space, and the two ends in brackets."""

    @property
    def text(self) -> str:
        return self.value + self.interval


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    """With the unit."""
    format: Format | None = None
    """`None` for text, which is aligned left."""
    group: str = ""
    """A heading above neighbouring columns."""
    interval: bool = False
    """Show `KEY_low` and `KEY_high` in brackets after the value."""

    def parts(self, row: Row) -> Cell:
        value = row[self.key]
        if pd.isna(value):
            return Cell(self._bound(row) if self.interval else "")
        if self.format is None:
            return Cell(str(value))
        if not self.interval or pd.isna(row[f"{self.key}_low"]):
            return Cell(self.format(value))
        low, high = (self.format(row[f"{self.key}_{end}"]) for end in ("low", "high"))
        return Cell(self.format(value), "" if low == high else " " + tr("[{low}, {high}]", low=low, high=high))

    def _bound(self, row: Row) -> str:
        """Only an Elo can be one."""
        low, high = (row.get(f"{self.key}_{end}") for end in ("low", "high"))
        if pd.isna(low) == pd.isna(high):
            return ""
        return tr("above {elo:+z.0f}", elo=low) if pd.isna(high) else tr("below {elo:+z.0f}", elo=high)

    @property
    def label(self) -> str:
        """What stands above it."""
        return f"{self.title} [95%]" if self.interval else self.title

    def in_group(self, text: str) -> str:
        """For formats with one row of headings."""
        return f"{self.group}: {text}" if self.group else text


@dataclass(frozen=True)
class Table:
    id: str
    """The stem of its files."""
    title: str
    reading: str
    """One line on what the numbers say."""
    data: pd.DataFrame
    """The same in every language. A column may be given as `Phrase`s, of which it keeps the English."""
    columns: list[Column]
    """Those that are empty in every row are left out."""
    note: str = ""
    """Sample sizes and method."""

    keys: int = 1
    """How many leading columns say what a row is about. Each part of a table that is too wide repeats them."""
    record: bool = False
    """It lists the data, may run over many pages, and belongs in an appendix."""
    idle: bool = False
    """It has nothing to say. Its files are written for the programs that read them, but no page shows it."""
    most_rows: int = MOST_ROWS
    worded: dict[str, list[str]] = field(default_factory=dict, repr=False)
    """What people see of the columns of phrases."""

    def __post_init__(self) -> None:
        for key in map(str, self.data.select_dtypes(include="object", exclude="str").columns):
            if len(self.data) and isinstance(self.data[key].iloc[0], Phrase):
                self.worded[key] = [own.shown for own in self.data[key]]
                self.data[key] = [own.english for own in self.data[key]]
        filled = {re.sub("_(low|high)$", "", str(key)) for key in self.data if self.data[key].notna().any()}
        self.columns[self.keys :] = [column for column in self.columns[self.keys :] if column.key in filled]

    @property
    def is_idle(self) -> bool:
        return self.idle or len(self.columns) <= self.keys

    @property
    def shown(self) -> pd.DataFrame:
        return self.data.assign(**self.worded)

    @cached_property
    def parts(self) -> list[list[Cell]]:
        """The cells, for formats that set an interval apart from its value."""
        rows = self.shown.head(self.most_rows).to_dict("records")
        return [[column.parts(row) for column in self.columns] for row in rows]

    def note_on(self, rows: int) -> str:
        """The note, for a format that shows no more rows than these."""
        rows = rows if rows > MOST_ROWS else min(rows, self.most_rows)  # A workbook holds more than people read.
        cut = tr("The first {rows:,} of {total:,} rows; {id}.csv has all.", rows=rows, total=len(self.data), id=self.id)
        return sentences(cut if rows < len(self.data) else None, self.note)

    def cells(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.parts]

    def groups(self) -> list[tuple[str, int]]:
        """The upper heading row as (title, span), or nothing if no column has a group."""
        spans = [(group, len(list(run))) for group, run in groupby(column.group for column in self.columns)]
        return spans if any(group for group, _ in spans) else []

    def as_text(self, style: str, headings: list[str], rows: list[list[str]]) -> str:
        """In one of tabulate's formats."""
        sides = ["right" if column.format else "left" for column in self.columns]
        return tabulate(rows, headings, style, disable_numparse=True, colalign=sides)

    def to_markdown(self) -> str:
        headings = [_escape(column.in_group(column.label)) for column in self.columns]
        body = self.as_text("pipe", headings, [list(map(_escape, row)) for row in self.cells()])
        below = _escape(sentences(self.reading, self.note_on(MOST_ROWS)))
        return f"**{_escape(self.title)}**\n\n{body}\n\n{below}".rstrip() + "\n"

    def _repr_markdown_(self) -> str:
        """How Jupyter shows it."""
        return self.to_markdown()


def _escape(text: str) -> str:
    """For Markdown, whose tables have a line for each row."""
    return re.sub(r"([\\`*_<>|$&]|\](?=\())", r"\\\1", text).replace("\n", " ")
