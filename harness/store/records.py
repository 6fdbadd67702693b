"""Single rows of a run's CSV files, as the run writes them: for readers that cannot wait for a whole table."""

import csv
import functools
import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from harness.books.position import fen_key
from harness.errors import InputError
from harness.store import layout


class GameRecord(NamedTuple):
    game_id: int
    pair_id: int
    white: str
    black: str
    opening_fen: str
    white_score: float
    termination: str
    plies: int
    white_nodes: int | None
    black_nodes: int | None
    white_time_ns: int | None
    black_time_ns: int | None
    opening: str
    detail: str
    moves_hash: str


class MoveRecord(NamedTuple):
    ply: int
    move: str
    san: str
    depth: int | None
    score: int | None
    nodes: int | None
    time_ns: int | None
    clock_ms: int | None = None
    clock_after_ms: int | None = None


class Sighting(NamedTuple):
    """A position that a game went through."""

    game_id: int
    ply: int
    fen: str


class PositionRecord(NamedTuple):
    position_id: str
    entrant: str
    solved: int | None
    nodes: int | None
    time_ns: int | None


class Search(NamedTuple):
    """Who searched which position. The fields are in the order of the file's columns."""

    position_id: str
    entrant: str
    fen: str
    pair_id: int | None


class Choice(NamedTuple):
    """What an entrant played in a test position. The move is empty if it failed."""

    position_id: str
    fen: str
    move: str


class Judgement(NamedTuple):
    """A move's worth, beside that of the judge's own. Both scores are the mover's, before any cap."""

    fen: str
    move: str
    score: int
    depth: int | None
    nodes: int | None
    best_move: str
    best_score: int


Judgements = dict[tuple[str, str], Judgement]
"""By FEN and move."""


def whole_number(cell: str | bytes) -> int:
    """Also as other programs write one: `17.0`, `1.2E+11`."""
    return int(cell) if cell.isdigit() else int(float(cell))


Record = TypeVar("Record", GameRecord, MoveRecord, Sighting, PositionRecord, Search, Choice, Judgement)
_READERS: dict[Any, Callable[[str], Any]] = {
    int: whole_number,
    float: float,
    str: layout.unguarded,
    int | None: lambda cell: whole_number(cell) if cell else None,
}


class Parser(Generic[Record]):
    """Turns a line into a record, whose fields name the columns that it wants. An old file may lack the last ones."""

    def __init__(self, kind: type[Record], columns: Sequence[str]) -> None:
        self._make: Callable[..., Record] = kind
        self._width = len(columns)
        wanted = [name for name in kind._fields if name in columns or name not in kind._field_defaults]
        self._fields = [(columns.index(name), _READERS[kind.__annotations__[name]]) for name in wanted]

    def __call__(self, line: bytes) -> Record:
        """Raises `ValueError`."""
        cells = cells_of(line)
        if len(cells) != self._width:
            raise ValueError(f"the row has {len(cells)} cells, not {self._width}")
        return self._make(*[read(cells[at]) for at, read in self._fields])


def cells_of(line: bytes) -> list[str]:
    """Line by line, so that one damaged row cannot swallow those after it. Raises `ValueError`."""
    text = line.decode().removesuffix("\n")
    try:
        return next(csv.reader([text])) if '"' in text else text.split(",")
    except csv.Error as error:
        raise ValueError(str(error)) from None


def columns_of(path: Path) -> tuple[str, ...]:
    """A file's own columns, or today's if it has no whole header yet.

    Raises `InputError` if another program has saved the file.
    """
    if not path.exists():
        return layout.COLUMNS[path.name]
    with path.open("rb") as file:
        columns = columns_in(path.name, file.readline())
    if columns is None:
        message = "another program has saved this file, so the run cannot add to it; `report` still reads it"
        raise InputError(message, path, 1)
    return columns


@functools.lru_cache(maxsize=16)
def columns_in(name: str, first_line: bytes) -> tuple[str, ...] | None:
    """`None` unless the line is a header that some version writes, whole or torn."""
    released, text = ",".join(layout.RELEASED[name]), first_line.rstrip(b"\0").decode(errors="replace")
    if not text.endswith("\n"):
        torn = released.startswith(text) or re.fullmatch(rf"{released}(,\w*){{0,99}}", text)
        return layout.COLUMNS[name] if torn else None
    return tuple(text[:-1].split(",")) if re.fullmatch(rf"{released}(,\w+)*\n", text) else None


def moves_hash(opening_fen: str, moves: str) -> str:
    """Of moves in UCI notation, parted by spaces. The letter keeps a spreadsheet from reading 12e45 as a number."""
    text = " ".join(filter(None, [fen_key(opening_fen), moves]))
    return "h" + hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
