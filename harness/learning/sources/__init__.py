"""The one reader of what there is to learn from: runs, exports and files of labelled positions."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from harness.books.position import fen_key
from harness.datasets.folders import open_runs
from harness.errors import InputError
from harness.learning.sources.exports import is_export, read_export
from harness.learning.sources.labelled import read_labelled
from harness.learning.sources.part import NO_GAME, Part
from harness.learning.sources.runs import read_runs

LEAST_GAMES, LEAST_DECISIVE = 100, 20
POSITIONS_A_GAME = 10
"""So many positions whose games are unknown count as one game."""


class Examples(NamedTuple):
    rows: pd.DataFrame
    """A row for each position in which no capture or promotion was played.

    It has `fen`, `game`, `quiet` and `held_out`, and from the mover's side `score`, `result` and `target`.
    """
    title: str
    """It names the sources."""
    forfeited: int
    repeated: int
    """Games, like `forfeited`."""
    overlap: int
    """Positions that were left out because another source has them."""


def read_sources(paths: Sequence[Path], seed: int = 1, decay: float = 1, quiet: bool = True) -> Examples:
    """`seed` chooses what is held out, and `decay` is the λ of the targets. Raises `InputError`."""
    if missing := [path for path in paths if not path.exists()]:
        raise InputError("there is no such file or folder", missing[0])
    files = [path for path in paths if not path.is_dir()]
    for first, second in combinations(files, 2):
        if first.samefile(second):
            raise InputError("this file is given twice", second)
    runs, exports = open_runs([path for path in paths if path.is_dir()]), list(filter(is_export, files))
    parts = [read_export(path, decay) for path in exports]  # They come first, so that their splits hold.
    parts += [read_runs(runs, seed, decay)] if runs else []
    parts += [read_labelled(path, seed, decay, quiet) for path in files if path not in exports]
    rows = _joined(parts)
    examples = Examples(
        rows,
        ("Sources: " if files else "Runs: ") + ", ".join(name for part in parts for name in part.names),
        sum(part.forfeited for part in parts),
        sum(part.repeated for part in parts),
        sum(len(part.rows) for part in parts) - len(rows),
    )
    _require_enough(examples)
    return examples


def games_in(rows: pd.DataFrame) -> int:
    return int(rows["game"][rows["game"] != NO_GAME].nunique())


def worth_in_games(rows: pd.DataFrame) -> int:
    return games_in(rows) + int((rows["game"] == NO_GAME).sum()) // POSITIONS_A_GAME


def _joined(parts: Sequence[Part]) -> pd.DataFrame:
    """A position belongs to the first part that has it, so no part trains on what another holds back."""
    frames, taken, games = [], np.zeros(0, np.uint64), 0
    for part in parts:
        rows = part.rows
        if len(parts) > 1:
            rows = rows[~pd.Index(keys := _keys(rows["fen"])).isin(taken)]
            taken = np.concatenate([taken, keys, _keys(part.reserved)])
        numbers, found = pd.factorize(rows["game"])
        frames.append(rows.assign(game=np.where(rows["game"] == NO_GAME, NO_GAME, numbers + games)))
        games += len(found)
    return pd.concat(frames, ignore_index=True)


def _keys(fens: "pd.Series[str] | tuple[()]") -> np.ndarray:
    return pd.util.hash_array(np.array(list(map(fen_key, fens)), object), categorize=False)


def _require_enough(examples: Examples) -> None:
    rows, forfeited, repeated = examples.rows, examples.forfeited, examples.repeated
    loose = (rows["game"] == NO_GAME).any()
    rule = f", where {POSITIONS_A_GAME} labelled positions count as one" if loose else ""
    if (games := worth_in_games(rows)) < LEAST_GAMES:
        left_out = f" ({forfeited:,} forfeited and {repeated:,} repeated ones are left out)"
        have = f"there are {games:,}{rule}{left_out * bool(forfeited or repeated)}"
        raise InputError(f"a fit needs at least {LEAST_GAMES} different games, and {have}; a few thousand are good")
    if (decisive := worth_in_games(rows[rows["result"] != 0.5])) < LEAST_DECISIVE:
        have = f"a fit needs at least {LEAST_DECISIVE} games that were won, and there are {decisive}{rule}"
        raise InputError(have + "; play more games, or raise max_plies" * (not loose))
    if rows["held_out"].nunique() < 2:
        raise InputError("these games are too much alike to hold any out; play from more openings")
    if rows["held_out"][rows["quiet"]].nunique() < 2:
        raise InputError("there are too few quiet positions; play longer games")
