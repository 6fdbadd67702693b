"""A table: full-precision data for its CSV file, and columns that say how people see it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

Format = Callable[[Any], str]
Row = Mapping[Any, Any]


def count(value: float) -> str:
    return f"{value:,.0f}"


def significant(value: float) -> str:
    """Three significant digits, and never an exponent."""
    places = max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    return f"{value:,.{places}f}"


def fixed(places: int) -> Format:
    return lambda value: f"{round(value, places) + 0.0:,.{places}f}"


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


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

    def cell(self, row: Row) -> str:
        value = row[self.key]
        if pd.isna(value):
            return ""
        if self.format is None:
            return str(value)
        text = self.format(value)
        if self.interval and not pd.isna(row[f"{self.key}_low"]):
            text += f" [{self.format(row[f'{self.key}_low'])}, {self.format(row[f'{self.key}_high'])}]"
        return text


@dataclass(frozen=True)
class Table:
    id: str
    """The stem of its files."""
    title: str
    reading: str
    """One line on what the numbers say."""
    data: pd.DataFrame
    columns: list[Column]
    note: str = ""
    """Sample sizes and method."""

    def cells(self) -> list[list[str]]:
        return [[column.cell(row) for column in self.columns] for row in self.data.to_dict("records")]

    def groups(self) -> list[tuple[str, int]]:
        """The upper heading row as (title, span), or nothing if no column has a group."""
        spans = [(group, len(list(run))) for group, run in groupby(column.group for column in self.columns)]
        return spans if any(group for group, _ in spans) else []

    def _repr_markdown_(self) -> str:
        """How Jupyter shows it."""
        from harness.report.formats import markdown

        return markdown(self)
