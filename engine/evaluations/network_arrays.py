"""A network's arrays: their layout in a file, and the score that they give, in plain NumPy."""

import functools
import io
import zipfile
from collections.abc import Mapping
from typing import Any, NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

from engine.constants import HIDDEN_ONE, MAX_NETWORK_BYTES, MAX_UNITS, NETWORK_INPUTS, OUTPUT_ONE


class Arrays(NamedTuple):
    """In integers. The fields are the names in the file."""

    hidden_weights: NDArray[np.int16]
    """A row for each input. See `inputs_of`."""
    hidden_biases: NDArray[np.int16]
    output_weights: NDArray[np.int16]
    """A row for the mover's view, and one for the opponent's."""
    output_bias: NDArray[np.int32]
    scale: NDArray[np.int32]
    """The centipawns of an output of 1."""

    def score(self, board: chess.Board) -> int:
        """Centipawns for the side to move."""
        views = [self.hidden_weights[inputs_of(board, color)].sum(0) for color in (board.turn, not board.turn)]
        hidden = np.clip(np.array(views, np.int64) + self.hidden_biases, 0, HIDDEN_ONE)
        output = int((hidden**2 * self.output_weights).sum()) + HIDDEN_ONE * int(self.output_bias)
        return output * int(self.scale) // (HIDDEN_ONE**2 * OUTPUT_ONE)

    def encoded(self) -> bytes:
        """The file. Equal arrays give equal bytes."""
        np.savez(file := io.BytesIO(), **self._asdict())
        return file.getvalue()


class _Rule(NamedTuple):
    one: int
    """What a real 1 becomes."""
    largest: int
    kind: type[np.signedinteger[Any]]


# Within these limits, 32 men and a bias fit 16 bits, and so does a hidden value times its output weight.
RULES = {
    "hidden_weights": _Rule(HIDDEN_ONE, 992, np.int16),
    "hidden_biases": _Rule(HIDDEN_ONE, 992, np.int16),
    "output_weights": _Rule(OUTPUT_ONE, 128, np.int16),
    "output_bias": _Rule(HIDDEN_ONE * OUTPUT_ONE, 10**6, np.int32),
    "scale": _Rule(1, 10_000, np.int32),
}


def inputs_of(board: chess.Board, viewer: chess.Color) -> list[int]:
    """The viewer's own men come first, pawn to king, each on the squares from a1 to h8. Black sees a8 as a1."""
    return [
        384 * (man.color != viewer) + 64 * (man.piece_type - 1) + (square if viewer else square ^ 56)
        for square, man in board.piece_map().items()
    ]


def quantised(given: Mapping[str, Any]) -> Arrays:
    """Integers stay as they are, and real numbers are scaled and rounded. Raises `ValueError`."""
    if given.keys() != RULES.keys():
        raise ValueError(f"expected the arrays {', '.join(RULES)}, but it has {', '.join(given)[:200] or 'none'}")
    units = np.size(given["hidden_biases"])
    if not 1 <= units <= MAX_UNITS:
        raise ValueError(f"a network has 1 to {MAX_UNITS:,} hidden units, but hidden_biases has {units:,}")
    shapes = (NETWORK_INPUTS, units), (units,), (2, units), (), ()
    arrays = Arrays(*(_in_integers(key, np.asarray(given[key]), own) for key, own in zip(RULES, shapes, strict=True)))
    if arrays.scale < 1:
        raise ValueError(f"scale must be the centipawns of an output of 1, like 400, but is {given['scale']}")
    return arrays


def _in_integers(key: str, array: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    rule, is_real = RULES[key], array.dtype.kind == "f"
    if array.squeeze().shape != np.empty(shape).squeeze().shape:
        hint = "; transpose it" * (array.shape[::-1] == shape)
        raise ValueError(f"{key} must have the shape {shape}, but has {array.shape}{hint}")
    if array.dtype.kind not in "fiu":
        raise ValueError(f"{key} must hold numbers, but holds {array.dtype}")
    whole = np.rint(array.astype(float) * (rule.one if is_real else 1))
    if not (np.abs(whole) <= rule.largest).all():
        limit, worst = rule.largest / (rule.one if is_real else 1), array.flat[np.abs(whole).argmax()]
        raise ValueError(f"{key} must stay within ±{round(limit, 2):,.10g}, but holds {worst:,.7g}")
    return np.array(whole, rule.kind).reshape(shape)


@functools.lru_cache(maxsize=16)
def decoded(data: bytes) -> Arrays:
    """Nothing is ever unpickled. Raises `ValueError`."""
    if len(data) > MAX_NETWORK_BYTES:
        raise ValueError(f"the file is past the limit of {MAX_NETWORK_BYTES // 10**6} MB")
    if not data.startswith(b"PK"):
        raise ValueError("expected a .npz file, as `train` or numpy.savez writes it; other formats are not read")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {own.filename: own.file_size for own in archive.infolist()}
        if not all(name.endswith(".npy") for name in members) or sum(members.values()) > MAX_NETWORK_BYTES:
            raise ValueError("it holds more than a network's arrays, as a file of torch.save does")
        given = dict(np.load(io.BytesIO(data), allow_pickle=False))
    except Exception as error:  # A damaged archive raises whatever its decompressor does.
        raise ValueError(f"cannot read it as arrays of numbers: {error}") from None
    return quantised(given)
