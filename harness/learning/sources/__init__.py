"""The one reader of what there is to learn from: runs, exports and files of labelled positions."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from harness.datasets.folders import open_runs
from harness.errors import InputError
from harness.learning.sources.exports import is_export, read_export
from harness.learning.sources.labelled import read_labelled
from harness.learning.sources.part import NO_GAME, Part, Recipe, keys_of, select
from harness.learning.sources.runs import read_runs
from harness.learning.targets import blocks

LEAST_GAMES, LEAST_DECISIVE = 100, 20
POSITIONS_A_GAME = 10
"""So many positions whose games are unknown count as one game."""


class Examples(NamedTuple):
    rows: pd.DataFrame
    """A row for each position in which no capture or promotion was played.

    It has `game`, `quiet` and `held_out`, and from the mover's side `result`, `target` and a board. See `boards_of`.
    """
    title: str
    """It names the sources."""
    forfeited: int
    repeated: int
    """Games, like `forfeited`."""
    overlap: int
    """Positions that were left out because another source has them."""

    def left_out(self) -> list[str]:
        games = f"Left out: {self.forfeited:,} forfeited games, and {self.repeated:,} that repeat another."
        positions = f"Left out: {self.overlap:,} positions that another source has."
        return [games] * bool(games_in(self.rows)) + [positions] * bool(self.overlap)


def read_sources(paths: Sequence[Path], recipe: Recipe = Recipe(), quiet: bool = True) -> Examples:  # noqa: B008
    """Raises `InputError`."""
    if missing := [path for path in paths if not path.exists()]:
        raise InputError("there is no such file or folder", missing[0])
    files = [path for path in paths if not path.is_dir()]
    for first, second in combinations(files, 2):
        if first.samefile(second):
            raise InputError("this file is given twice", second)
    runs, exports = open_runs([path for path in paths if path.is_dir()]), list(filter(is_export, files))
    for run in runs:
        run.quiet = quiet
    parts = [read_export(path, recipe, quiet) for path in exports]  # They come first, so that their splits hold.
    parts += [read_runs(runs, recipe)] if runs else []
    parts += [read_labelled(path, recipe, quiet) for path in files if path not in exports]
    used = sum(int(part.columns["used"].sum()) for part in parts)
    rows = _joined(parts)
    examples = Examples(
        rows,
        ("Sources: " if files else "Runs: ") + ", ".join(name for part in parts for name in part.names),
        sum(part.forfeited for part in parts),
        sum(part.repeated for part in parts),
        used - len(rows),
    )
    _require_enough(examples)
    return examples


def games_in(rows: pd.DataFrame, among: Any = slice(None)) -> int:
    return int((pd.unique(rows["game"].to_numpy()[among]) != NO_GAME).sum())


def worth_in_games(rows: pd.DataFrame, among: Any = slice(None)) -> int:
    return games_in(rows, among) + int((rows["game"].to_numpy()[among] == NO_GAME).sum()) // POSITIONS_A_GAME


def _joined(parts: Sequence[Part]) -> pd.DataFrame:
    """A position belongs to the first part that has it, so no part trains on what another holds back."""
    taken, games = list[np.ndarray](), 0
    for part in parts:
        columns, used = part.columns, part.columns.pop("used")
        claimed, count = np.empty(len(used) * (part is not parts[-1]), np.uint64), 0
        for block in blocks(used) if len(parts) > 1 else ():
            keys = keys_of(columns, block)
            if len(claimed):
                own = keys if part.reserves else keys[used[block]]
                claimed[count : (count := count + len(own))] = own
            order = keys.argsort()  # Looking them up in order is several times quicker.
            for earlier in filter(len, taken):
                used[block][order] &= earlier.take(earlier.searchsorted(keys[order]), mode="clip") != keys[order]
        claimed[:count].sort()
        taken.append(claimed[:count])
        del columns["rights"]
        select(columns, used)
        np.add(columns["game"], games, out=columns["game"], where=columns["game"] != NO_GAME)
        games = max(games, int(columns["game"].max(initial=NO_GAME)) + 1)
    del taken, claimed
    names = list(parts[0].columns)
    return pd.DataFrame({own: np.concatenate([part.columns.pop(own) for part in parts]) for own in names}, copy=False)


def _require_enough(examples: Examples) -> None:
    rows, forfeited, repeated = examples.rows, examples.forfeited, examples.repeated
    loose = (rows["game"] == NO_GAME).any()
    rule = f", where {POSITIONS_A_GAME} labelled positions count as one" if loose else ""
    if (games := worth_in_games(rows)) < LEAST_GAMES:
        left_out = f" ({forfeited:,} forfeited and {repeated:,} repeated ones are left out)"
        have = f"there are {games:,}{rule}{left_out * bool(forfeited or repeated)}"
        raise InputError(f"a fit needs at least {LEAST_GAMES} different games, and {have}; a few thousand are good")
    if (decisive := worth_in_games(rows, rows["result"] != 0.5)) < LEAST_DECISIVE:
        have = f"a fit needs at least {LEAST_DECISIVE} games that were won, and there are {decisive}{rule}"
        raise InputError(have + "; play more games, or raise max_plies" * (not loose))
    if rows["held_out"].nunique() < 2:
        raise InputError("these games are too much alike to hold any out; play from more openings")
    if len(pd.unique(rows["held_out"].to_numpy()[rows["quiet"]])) < 2:
        raise InputError("there are too few quiet positions; play longer games")
