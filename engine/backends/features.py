"""Packed positions, and the numbers that an evaluation's weights multiply. Importing this module loads the compiler."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.backends.packed_weights import packed_weights
from engine.constants import FULL_BLEND
from engine.core.evaluation.features import Board, Reading, Sample, read_fens, take_samples
from engine.core.jit.records import allocate, dtype_of
from engine.core.state import Node, Request
from engine.evaluations.presets import PRESETS
from engine.evaluations.terms import Evaluation, Terms

Boards = NDArray[np.uint64]
"""A row of three numbers for each position. See `Board`."""


class Packed(NamedTuple):
    boards: Boards
    rights: NDArray[np.uint16]
    """With its board, it tells a position from all others."""
    is_black: NDArray[np.bool_]
    is_sound: NDArray[np.bool_]
    """The other boards are empty."""
    is_quiet: NDArray[np.bool_]
    """The mover is not in check, and no capture or promotion wins material by the static exchange evaluation."""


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


def features_of(boards: Boards, evaluation: Evaluation) -> Features:
    """Of sound boards. The evaluation gives only the stages and the two switches."""
    samples: Any = np.zeros(len(boards), dtype_of(Sample))
    records: Any = boards.flatten().view(dtype_of(Board))
    take_samples(packed_weights(evaluation), allocate(Node), allocate(Request), records, samples)
    squares, positional = samples["squares"], samples["ours"]["counts"] - samples["theirs"]["counts"]
    counts = np.hstack([squares.sum(2, dtype=np.int16), squares.reshape(-1, 6 * 64), positional])
    share = np.take(evaluation.blend, samples["phase"], mode="clip") / FULL_BLEND
    ours, theirs = (np.where(evaluation.drawish, samples[key], 1) for key in ("our_divisor", "their_divisor"))
    return Features(counts, share, samples["mop_up"] * evaluation.mop_up, ours, theirs)


def pack(fens: Any) -> Packed:
    """Of a list or an Arrow column of text."""
    cells = pa.table({"fen": fens})["fen"].cast(pa.large_string()).combine_chunks()
    readings: Any = np.zeros(len(cells), dtype_of(Reading))
    if len(cells):
        starts: Any = np.frombuffer(cells.buffers()[1], np.int64, len(cells) + 1, 8 * cells.offset).copy()
        text: Any = np.frombuffer(cells.buffers()[2] or b"", np.uint8)
        read_fens(packed_weights(PRESETS["material"]), allocate(Node), allocate(Request), readings, starts, text)
    boards = np.column_stack([readings["board"]["occupied"], readings["board"]["men"]])
    return Packed(boards, readings["rights"].astype(np.uint16), *(readings[own] != 0 for own in Packed._fields[2:]))


def men_of(boards: Boards) -> NDArray[np.int8]:
    """For each board, the man on each square as `Board` numbers it, or -1."""
    cells = np.ascontiguousarray(boards, "<u8").view(np.uint8)
    occupied = np.unpackbits(cells[:, :8], axis=1, bitorder="little")
    men = np.stack([cells[:, 8:] & 15, cells[:, 8:] >> 4], axis=2).reshape(-1, 32).astype(np.int8)
    return np.where(occupied, np.take_along_axis(men, occupied.cumsum(1, np.int8) - 1, 1), np.int8(-1))
