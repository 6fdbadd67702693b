"""How a table is made to fit the width of a page: its type size, its columns' widths, and its parts."""

import functools
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from harness.report.exhibits.table import Cell, Table

SIZES = (9.0, 8.0, 7.0)
"""Of type, in points. The largest that fits is taken."""
PADDING = 3.0
"""Points on either side of a cell's text."""
_LONGEST_WORD = 16.0
"""In ems. A longer one may break anywhere."""
_NARROW, _WIDE = frozenset(" .,;:'|![]()/-ijltfrI"), frozenset("mwMW%½†")


class Part(NamedTuple):
    columns: list[int]
    widths: list[float]
    """In points."""
    size: float


class _Need(NamedTuple):
    """A column's widths, in ems."""

    least: float
    """With every break taken that leaves numbers and their intervals whole."""
    full: float


def parts_of(table: Table, cells: list[list[Cell]], width: float) -> list[Part]:
    """One part if some size fits. If not, several side by side, which each repeat the table's keys."""
    needs = [_need(table, at, {row[at] for row in cells}) for at in range(len(table.columns))]
    every = list(range(len(needs)))
    for size in SIZES:
        if _least(needs, every, size) <= width:
            return [_part(needs, every, size, width)]
    size = SIZES[1]
    return [_part(needs, own, size, width) for own in _split(table, needs, size, width)]


def _need(table: Table, at: int, cells: set[Cell]) -> _Need:
    column = table.columns[at]
    title = 1.1 * max(map(_ems, column.label.split()), default=0)  # It is bold.
    span = sum(other.group == column.group for other in table.columns)
    title = max(title, 1.1 * max(map(_ems, column.group.split()), default=0) / span)
    least = full = max((_ems(cell.text) for cell in cells), default=0)
    if column.format is None:
        words = {word for cell in cells for word in cell.text.split()}
        least = min(max(map(_ems, words), default=0), _LONGEST_WORD)
    return _Need(max(title, least), max(title, least, full))


@functools.lru_cache(maxsize=1 << 14)
def _ems(text: str) -> float:
    """A little more than in Times New Roman."""
    return sum(
        0.3 if own in _NARROW else 0.9 if own in _WIDE else 0.72 if own.isupper() else 0.53 if own < "\u2e80" else 1.0
        for own in text
    )


def _least(needs: list[_Need], columns: Sequence[int], size: float) -> float:
    return sum(needs[at].least * size + 2 * PADDING for at in columns)


def _part(needs: list[_Need], columns: list[int], size: float, width: float) -> Part:
    """What is spare goes first to the columns whose cells it saves from breaking at least cost, and then to all."""
    widths = {at: _least(needs, [at], size) for at in columns}
    for at in sorted(columns, key=lambda at: needs[at].full - needs[at].least):
        widths[at] += max(min((needs[at].full - needs[at].least) * size, width - sum(widths.values())), 0)
    return Part(columns, [own * width / sum(widths.values()) for own in widths.values()], size)


def _split(table: Table, needs: list[_Need], size: float, width: float) -> Iterator[list[int]]:
    """The columns under one heading stay together."""
    keys, part = list(range(table.keys)), list[int]()
    for _, block in groupby(range(table.keys, len(needs)), lambda at: table.columns[at].group or at):
        columns = list(block)
        if part and _least(needs, keys + part + columns, size) > width:
            yield keys + part
            part = []
        part += columns
    yield keys + part
