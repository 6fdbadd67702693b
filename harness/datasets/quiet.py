"""What `quiet` means, for `export`, `tune` and `train` alike: the position is quiet, and so is the played move."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.backends.features import Packed, pack
from harness.errors import InputError


def quiet_moves(sans: pa.ChunkedArray) -> NDArray[np.bool_]:
    """No capture and no promotion."""
    return ~np.asarray(pc.match_substring_regex(sans, "[x=]").fill_null(True))


def checked_positions(fens: Any, needed: NDArray[np.bool_], file: Path | str, lines: Sequence[int] = ()) -> Packed:
    """Of a column of text. Raises `InputError` if a needed one is impossible, with its line if there are `lines`."""
    packed = pack(fens)
    for at in np.flatnonzero(needed & ~packed.is_sound)[:1].tolist():
        raise InputError(f"impossible position ({str(fens[at])[:100]})", file, lines[at] if lines else None)
    return packed
