"""What each kind of source is read into. A row takes 50 bytes, and no step copies more than one column at a time."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.backends.features import Boards, men_of
from harness.datasets.quiet import checked_positions
from harness.learning.targets import Columns, blocks, targets_of

NO_GAME = -1
"""The `game` of a position whose game is unknown."""
HELD_OUT = 0.1
BOARD = ("occupied", "first_men", "last_men")
_GIVEN = {"used": bool, "held_out": bool, "game": np.int64, "ply": np.int32, "score": np.float32, "result": np.float32}
_KINDS = dict.fromkeys(BOARD, np.uint64) | {"rights": np.uint16, "black": bool, "quiet": bool} | _GIVEN
_SAMPLE, _TELLING = 20_000, 50
_WORTH = np.array([1, 3, 3, 5, 9, 0, -1, -3, -3, -5, -9, 0, 0])


class Recipe(NamedTuple):
    seed: int = 1
    """It chooses what is held out."""
    decay: float = 1
    """The λ of the targets."""
    loose_decay: float | None = None
    """Another λ, for positions whose games are unknown."""
    most_held_out: int = 2**63
    """Openings, or stretches of lines."""


class Part(NamedTuple):
    names: list[str]
    columns: Columns
    """Those of `Examples`, with `rights`, and `used` for the rows that belong there."""
    forfeited: int = 0
    repeated: int = 0
    reserves: bool = False
    """Whether other sources are also denied the positions that are not used."""


class Collector:
    def __init__(self) -> None:
        self._bytes = defaultdict[str, bytearray](bytearray)

    def add(self, fens: Any, file: Path | str, lines: Sequence[int] = (), **given: Any) -> None:
        """A value or an array for each of `_GIVEN`. `score` and `result` must be the mover's before `finished`."""
        packed = checked_positions(fens, given["used"], file, lines)
        given |= dict(zip(BOARD, packed.boards.T, strict=True))
        given |= {"rights": packed.rights, "black": packed.is_black, "quiet": packed.is_quiet}
        for name, kind in _KINDS.items():
            self._bytes[name] += np.broadcast_to(np.asarray(given[name], kind), len(fens)).tobytes()

    def columns(self) -> Columns:
        return {name: np.frombuffer(self._bytes.pop(name, bytearray()), kind) for name, kind in _KINDS.items()}


def finished(columns: Columns, recipe: Recipe, in_games: bool) -> Columns:
    """With targets, and games numbered from 0. `in_games` says that every row has its game and ply."""
    known = columns["game"] != NO_GAME
    columns["game"] = _ranks(columns["game"])
    columns["game"][~known] = NO_GAME
    if in_games:
        select(columns, np.lexsort((columns.pop("ply"), columns["game"])))
    columns.pop("ply", None)
    decay = recipe.decay if in_games or recipe.loose_decay is None else recipe.loose_decay
    columns["target"] = targets_of(columns, decay, in_games)
    del columns["score"], columns["black"]
    return columns


def _ranks(numbers: NDArray[np.int64]) -> NDArray[np.int32]:
    found = pd.Index(np.sort(pd.unique(numbers)))
    return np.concatenate([found.get_indexer(pd.Index(numbers[own])).astype(np.int32) for own in blocks(numbers)])


def select(columns: Columns, rows: NDArray[Any]) -> None:
    for name in columns:
        columns[name] = columns[name][rows]


def boards_of(columns: Columns | pd.DataFrame, rows: Any = slice(None)) -> Boards:
    return np.column_stack([np.asarray(columns[name])[rows] for name in BOARD])


def keys_of(columns: Columns, rows: slice) -> NDArray[np.uint64]:
    """Equal for FENs that differ only in their counters."""
    keys = columns["rights"][rows].astype(np.uint64)
    for name in BOARD:
        keys = pd.util.hash_array(pd.util.hash_array(keys) ^ columns[name][rows])
    return keys


def is_turned(columns: Columns, name: str, level: float) -> bool:
    """Whether numbers that should favour the mover when above the level do the opposite for Black, by the material."""
    values = columns[name]
    rows = np.flatnonzero(columns["black"] & ((values < level) | (values > level)))
    rows = rows[:: len(rows) // _SAMPLE + 1]
    material = _WORTH[men_of(boards_of(columns, rows))].sum(1)
    agreement = np.sign(material * (values[rows] - level))[np.abs(material) >= 3]
    return bool(len(agreement) >= _TELLING and agreement.mean() < -0.3)
