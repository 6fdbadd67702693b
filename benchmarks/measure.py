"""How every row is measured: the contenders take turns, and each figure is a median."""

import statistics
from collections.abc import Callable
from typing import NamedTuple

import chess

from harness.books import read_positions
from harness.config import shipped_folder


class Row(NamedTuple):
    measure: str
    ours: str
    peer: str
    result: str


def interleaved(rounds: int, *contenders: Callable[[], float]) -> list[float]:
    """Each contender's median. The order turns round every time, so a drifting machine favours none."""
    samples: list[list[float]] = [[] for _ in contenders]
    for number in range(rounds):
        for at in sorted(range(len(contenders)), reverse=number % 2 == 1):
            samples[at].append(contenders[at]())
    return [statistics.median(own) for own in samples]


def ratio_row(measure: str, ours: str, peer: str, ratio: float) -> Row:
    return Row(measure, ours, peer, f"{ratio:.{2 if ratio < 10 else 0}f}×")


def middlegames(count: int) -> list[chess.Board]:
    return [chess.Board(p.fen) for p in read_positions(shipped_folder() / "middlegames.epd").positions[:count]]
