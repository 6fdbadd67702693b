"""Several runs' rows as one set, in which no name, game or position of one run can be taken for another's."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

import pandas as pd

from harness.report.analysis.comparisons import Described
from harness.report.analysis.study import RunStudy, file_games
from harness.store.manifest import is_chess960
from harness.store.reader import Run

NEAR_FIFTY_MOVES = 80
"""From this halfmove clock on, a search may reach the fifty-move rule, so the clock is part of the position."""


def position_key(fen: str) -> str:
    placement, clock, _ = fen.rsplit(" ", 2)
    return f"{placement} {clock}" if int(clock) >= NEAR_FIFTY_MOVES else placement


def labels_of(folders: Sequence[Path]) -> list[str]:
    """Each folder's name, or all numbered if two are alike. A parent's name could be its user's."""
    names = [folder.resolve().name for folder in folders]
    return names if len(set(names)) == len(names) else [f"{name}-{at}" for at, name in enumerate(names, 1)]


class Member:
    """One run of a pool."""

    def __init__(self, run: Run, label: str) -> None:
        self.run, self.label, self.study = run, label, RunStudy(run)
        self.chess960 = is_chess960(run.manifest)
        self.entrants: dict[str, Described] = {
            own["entrant"]: own | {key: self.qualified(own[key]) for key in ("entrant", "family")}
            for own in run.config["entrants"]
        }
        """By their names in the run, and described under their names in the pool."""

    def qualified(self, name: str) -> str:
        """A label holds no slash, so no two entrants of a pool get the same name."""
        return f"{self.label}/{name}"

    @cached_property
    def searches(self) -> pd.DataFrame:
        """Of test positions, with `key`. Of a repeated position, each entrant's first search that gave a move."""
        rows = self.run.positions
        rows = rows.assign(key=rows["fen"].map(position_key).astype("str") + " Chess960" * self.chess960)
        rows = rows.sort_values("move", key=pd.isna, kind="stable")
        return rows.drop_duplicates(["key", "entrant"]).sort_index()

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(self.searches["key"])

    @property
    def repeats(self) -> int:
        """Test positions that equal an earlier one of the run."""
        return int(self.run.positions["position_id"].nunique()) - len(self.keys)


class Pool:
    """What a `Study` reads. Games get new ids, and a shared position has its key as its id; the rest are left out."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.members = list(map(Member, runs, labels_of([run.folder for run in runs])))
        entrants = [entrant for member in self.members for entrant in member.entrants.values()]
        self.entrant_names: list[str] = [entrant["entrant"] for entrant in entrants]
        self.config: dict[str, Any] = {"entrants": entrants, "matches": any(len(run.games) for run in runs)}
        self.searchers = [member for member in self.members if member.keys]
        """The runs that have searched any test position."""
        keys = [member.keys for member in self.searchers]
        self.shared = keys[0].intersection(*keys) if len(keys) > 1 else frozenset()
        highest = (int(run.games[["game_id", "pair_id"]].to_numpy().max(initial=0)) for run in runs)
        self._offsets = list(zip(self.members, accumulate(highest, initial=0), strict=False))

    @cached_property
    def games(self) -> pd.DataFrame:
        parts = [_moved(member.run.games, member, offset, "white", "black") for member, offset in self._offsets]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def positions(self) -> pd.DataFrame:
        parts = [_moved(m.searches[m.searches["key"].isin(self.shared)], m, by, "entrant") for m, by in self._offsets]
        # Each run's games of a file get numbers of their own.
        parts = [own.assign(file_game=at + len(parts) * file_games(own)) for at, own in enumerate(parts)]
        rows = pd.concat(parts, ignore_index=True)
        # The phase follows from the move number too, on which the runs need not agree.
        return rows.assign(position_id=rows["key"], phase=rows.groupby("key")["phase"].transform("first"))

    def read_moves(self, columns: Sequence[str]) -> pd.DataFrame:
        parts = [_moved(member.run.read_moves(columns), member, by, "entrant") for member, by in self._offsets]
        texts = {"entrant", "phase"}.intersection(columns)
        return pd.concat(parts, ignore_index=True).astype(dict.fromkeys(texts, "category"))


def _moved(rows: pd.DataFrame, member: Member, offset: int, *name_columns: str) -> pd.DataFrame:
    """A run's rows with the pool's ids and names."""
    ids = {column: rows[column] + offset for column in ("game_id", "pair_id") if column in rows}
    names = {name: member.qualified(name) for name in member.entrants}
    return rows.assign(**ids, **{column: rows[column].map(names).astype("str") for column in name_columns})
