"""What `quiet` means, for `export` and `tune` alike: the position is quiet, and so is the move that was played."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.backends.features import ImpossibleError, are_quiet
from harness.errors import InputError


def quiet_moves(sans: pa.ChunkedArray) -> NDArray[np.bool_]:
    """No capture and no promotion."""
    return ~np.asarray(pc.match_substring_regex(sans, "[x=]").fill_null(True))


def quiet_positions(fens: Any, file: Path | str, lines: Sequence[int] = ()) -> NDArray[np.bool_]:
    """Of an array of text. Raises `InputError`, with the position's line if there are `lines`."""
    try:
        return are_quiet(fens)
    except ImpossibleError as error:
        raise InputError(str(error), file, lines[error.at] if lines else None) from None
