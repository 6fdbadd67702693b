"""The rows of a run's CSV files as named tuples, whose fields name the columns to read, and the files' headers."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple, TypeVar

from harness.books.position import fen_key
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
    """Who searched which position."""

    position_id: str
    entrant: str
    fen: str
    pair_id: int | None
    move: str
    """Empty if the entrant failed."""
    loss_cp: int | None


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


Record = TypeVar("Record", GameRecord, MoveRecord, Sighting, PositionRecord, Search, Judgement)


def columns_of(path: Path) -> tuple[str, ...]:
    """Of a file that a run wrote."""
    with path.open("rb") as file:
        return columns_in(path.name, file.readline()) or layout.LEAN[path.name]


def columns_in(name: str, first_line: bytes) -> tuple[str, ...] | None:
    """`None` unless the line is a header that some version writes, whole or torn."""
    released, text = ",".join(layout.RELEASED[name]), first_line.rstrip(b"\0").decode(errors="replace")
    if not text.endswith("\n"):
        torn = released.startswith(text) or re.fullmatch(rf"{released}(,\w*){{0,99}}", text)
        return layout.LEAN[name] if torn else None
    return tuple(text[:-1].split(",")) if re.fullmatch(rf"{released}(,\w+)*\n", text) else None


def moves_hash(opening_fen: str, moves: str) -> str:
    """Of moves in UCI notation, parted by spaces. The letter keeps a spreadsheet from reading 12e45 as a number."""
    text = " ".join(filter(None, [fen_key(opening_fen), moves]))
    return "h" + hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
