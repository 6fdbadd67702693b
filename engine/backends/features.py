"""Positions as the numbers that an evaluation's weights multiply. Importing this module loads the compiler."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.backends.packed_weights import packed_weights
from engine.constants import FULL_BLEND
from engine.core.evaluation.features import Sample, take_samples
from engine.core.jit.records import allocate, dtype_of
from engine.core.state import Node, Request
from engine.errors import PositionError
from engine.evaluations.presets import PRESETS
from engine.evaluations.terms import Evaluation, Terms

_SPREAD = {"/": "", **{str(gap): "1" * gap for gap in range(2, 9)}}
_BATCH = 5_000


class ImpossibleError(PositionError):
    def __init__(self, fen: str, at: int) -> None:
        super().__init__(f"impossible position ({fen[:100]})")
        self.at = at
        """Its place among the positions, from 0."""


class Features(NamedTuple):
    """A row for each position, from the side to move.

    But for rounding and `mobility`, the score is `counts` times each stage's `vector_of`, blended by `share`, plus
    `mop_up`, and divided by the leader's divisor.
    """

    counts: NDArray[np.int16]
    share: NDArray[np.float64]
    """The opening's, from 0 to 1."""
    mop_up: NDArray[np.int64]
    our_divisor: NDArray[np.int64]
    their_divisor: NDArray[np.int64]


def vector_of(terms: Terms) -> NDArray[np.float64]:
    """Piece values, square tables and positional weights, in the order of `Features.counts`."""
    return np.concatenate([terms.pieces, *terms.squares, terms.positional], dtype=np.float64)


def with_vector(terms: Terms, vector: NDArray[np.float64]) -> Terms:
    """The inverse of `vector_of`, rounded."""
    pieces, *squares, positional = (
        tuple(part.tolist()) for part in np.split(np.rint(vector).astype(int), range(6, 6 + 7 * 64, 64))
    )
    return replace(terms, pieces=pieces, squares=tuple(squares), positional=positional)


def features_of(fens: Sequence[str], evaluation: Evaluation) -> Features:
    """The evaluation gives only the stages and the two switches. Raises `ImpossibleError`."""
    samples = _samples(fens, evaluation)
    squares, positional = samples["squares"], samples["ours"]["counts"] - samples["theirs"]["counts"]
    counts = np.hstack([squares.sum(2, dtype=np.int16), squares.reshape(-1, 6 * 64), positional])
    share = np.take(evaluation.blend, samples["phase"], mode="clip") / FULL_BLEND
    ours, theirs = (np.where(evaluation.drawish, samples[key], 1) for key in ("our_divisor", "their_divisor"))
    return Features(counts, share, samples["mop_up"] * evaluation.mop_up, ours, theirs)


def are_quiet(fens: Sequence[str]) -> NDArray[np.bool_]:
    """The mover is not in check, and no capture or promotion wins material by the static exchange evaluation.

    Raises `ImpossibleError`.
    """
    quiet = np.zeros(len(fens), bool)
    for first in range(0, len(fens), _BATCH):
        quiet[first : first + _BATCH] = _samples(fens[first : first + _BATCH], PRESETS["material"], first)["is_quiet"]
    return quiet


def _samples(fens: Sequence[str], evaluation: Evaluation, first: int = 0) -> Any:
    samples: Any = np.zeros(len(fens), dtype_of(Sample))
    take_samples(packed_weights(evaluation), allocate(Node), _requests(fens), samples)
    if not samples["is_sound"].all():
        raise ImpossibleError(fens[at := int(samples["is_sound"].argmin())], first + at)
    return samples


def _requests(fens: Sequence[str]) -> Any:
    """No term depends on castling or en passant, so those are left out. A board of the wrong size stays empty."""
    fields = [fen.lstrip().partition(" ") for fen in fens]
    boards = "".join([field[0] + " " for field in fields])
    for short, spread in _SPREAD.items():
        boards = boards.replace(short, spread)
    text = "".join([board if len(board) == 64 else "1" * 64 for board in boards.split(" ")[:-1]])
    cells = np.frombuffer(text.encode("ascii", "replace"), np.uint8).reshape(-1, 8, 8)[:, ::-1].reshape(-1, 64)

    def where(letter: str) -> NDArray[np.uint64]:
        return np.packbits(cells == ord(letter), axis=1, bitorder="little").view("<u8")[:, 0]

    white, black = (np.stack(list(map(where, letters)), axis=1) for letters in ("PNBRQK", "pnbrqk"))
    requests = np.zeros(len(fens), dtype_of(Request))
    requests["black"] = turned = np.array([field[2][:1] == "b" for field in fields], bool)
    requests["pieces"] = white | black
    requests["us"] = np.where(turned, black.sum(1), white.sum(1))
    requests["them"] = np.where(turned, white.sum(1), black.sum(1))
    return requests
