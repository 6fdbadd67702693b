"""Open a run's folder: finished, unfinished or still being written. Nothing here writes."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from engine.options import OPTIONS
from engine.options.kinds import Switch
from engine.options.real import Real
from engine.values import nearest
from harness.errors import InputError
from harness.languages import ENGLISH
from harness.matches.judging import loss_cp
from harness.store import entrants, layout
from harness.store.audit import audit
from harness.store.contents import Contents
from harness.store.distrust import require_trust
from harness.store.frames import read_frame
from harness.store.manifest import plugin_columns, read_manifest
from harness.store.records import GameRecord, Judgement, MoveRecord

_SWITCHES = [key for key, option in OPTIONS.items() if isinstance(option, Switch)]
_BAR: dict[str, Any] = {"delay": 1, "unit": " rows", "unit_scale": True}
_MOVES_KEPT = 2_000_000
"""An audit has to read every move. Up to so many are kept for `Run.moves`, which halves the wait for them."""


class Run:
    """A run's data as DataFrames, each read on first use and sorted by its ids.

    Counters have the nullable type `Int64`, where `<NA>` is what a player did not report.
    """

    quiet = True
    """Whether to read a large file without a progress bar."""

    def __init__(self, folder: str | Path, columns: Iterable[str] | None = None) -> None:
        self.folder = Path(folder)
        self.manifest = read_manifest(self.folder)
        self.config = self.manifest["config"]
        self.name: str = self.config["name"]
        self.language: str = str(self.manifest.get("language", ENGLISH))
        """Of its report, as the config last asked."""
        self.entrant_names: list[str] = [entrant["entrant"] for entrant in self.config["entrants"]]
        known = self._columns(layout.MOVES)
        self._move_columns = known if columns is None else _chosen(columns, known)
        self._audited_moves: pd.DataFrame | None = None

    @classmethod
    def load(cls, folder: str | Path, columns: Iterable[str] | None = None) -> Self:
        """Open a run's folder. Raises `InputError` if it is not one, or has lost rows. Lesser damage is a warning.

        With `columns`, `moves` has only those, which saves time and memory in a large run.
        """
        run = cls(folder, columns)
        for text in run.warnings:
            warnings.warn(text, stacklevel=2)
        return run

    def __repr__(self) -> str:
        return f"<Run {self.name!r} in {self.folder}>"

    def __fspath__(self) -> str:
        return str(self.folder)

    @cached_property
    def audit(self) -> Contents:
        """What is whole. Raises `InputError` if rows are missing, doubled or unreadable."""
        require_trust(self.folder)
        contents = Contents(self.folder, self.manifest)
        if not contents.intact:
            source = contents.sources[layout.MOVES]
            is_kept = source.lines <= _MOVES_KEPT and layout.is_older(source.name, source.columns)
            columns = self._move_columns if is_kept else ()
            moves = audit(contents, to_record=False, move_columns=columns)
            if columns and not source.left_out and not source.start.lines:
                self._audited_moves = moves[list(columns)]
        if contents.faults:
            raise contents.refusal(contents.faults)
        return contents

    @cached_property
    def warnings(self) -> list[str]:
        """Damage that leaves the rows readable."""
        sources = self.audit.sources
        found = [f"{fault.path.name}: {fault.text}; only whole games are used" for fault in self.audit.torn]
        for first, *others in (edited.values() for edited in self.audit.edited.values() if edited):
            more = f", and so were {len(others):,} more" if others else ""
            found.append(f"{first.path.name}: {first.text}{more}; `run --repair` replaces what was edited")
        if self.config["positions"] and sources[layout.POSITIONS].absent and not sources[layout.GAMES].absent:
            found.append(f"{layout.POSITIONS} is missing or empty; `run` searches its positions again")
        return found

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """One row for each entrant, in the config's order, with every resolved option."""
        columns, rows = entrants.rows_of(self.manifest)
        return _typed(pd.DataFrame(rows, columns=columns, dtype=object))

    @cached_property
    def games(self) -> pd.DataFrame:
        return _typed(self._frame(layout.GAMES, layout.COLUMNS[layout.GAMES], ["game_id"]))

    @cached_property
    def moves(self) -> pd.DataFrame:
        """The moves of finished games."""
        if self.audit and self._audited_moves is not None:
            return _typed(self._audited_moves)
        order, columns = ["game_id", "ply"], list(self._move_columns)
        return _typed(self._frame(layout.MOVES, list(dict.fromkeys([*order, *columns])), order))[columns]

    @cached_property
    def positions(self) -> pd.DataFrame:
        """`loss_cp` comes from the judgements, so it is there even where the file does not have it."""
        frame = self._frame(layout.POSITIONS, self._columns(layout.POSITIONS))
        if judged := self.audit.judgements:
            found = map(judged.get, zip(frame["fen"], frame["move"], strict=True))
            losses = pd.Series([own and loss_cp(own.best_score, own.score) for own in found], dtype="Int64")
            frame["loss_cp"] = losses.fillna(frame["loss_cp"])
        frame = _typed(frame).astype({"solved": "boolean"})
        return frame.sort_values(["position_id", "entrant"], ignore_index=True)

    @cached_property
    def judgements(self) -> pd.DataFrame:
        """The judge's raw scores: one row for each `fen` and `move`."""
        rows = [own for _, own in sorted(self.audit.judgements.items())]
        return _typed(pd.DataFrame(rows, columns=list(Judgement._fields), dtype=object))

    def read_moves(self, columns: Sequence[str]) -> pd.DataFrame:
        """Some columns of `moves`, for large runs: unsorted, with numbers as floats and text as categories."""
        rows = self.packed_moves(columns)
        return rows.astype(dict.fromkeys(filter(layout.is_number, rows.columns), "float64"))

    def packed_moves(self, columns: Sequence[str]) -> pd.DataFrame:
        """The same in far less memory. Its numbers are as narrow as can be, so widen them before any arithmetic."""
        columns = list(dict.fromkeys(["game_id", *columns]))
        return read_frame(
            self.audit.sources[layout.MOVES], columns, (), self.blocks(layout.MOVES, columns), packed=True
        )

    def games_with_moves(self, game_ids: Sequence[int]) -> list[tuple[GameRecord, list[MoveRecord]]]:
        """Some finished games as named tuples, in the order given."""
        games = [self.audit.games[game_id] for game_id in game_ids]
        moves = dict(self.audit.sources[layout.MOVES].moves_by_game({game.game_id: game.plies for game in games}))
        return [(game, moves.get(game.game_id, [])) for game in games]

    def blocks(self, name: str, columns: Sequence[str]) -> Iterator[pa.Table]:
        """Some columns of a file, a few thousand rows at a time, with 0 for the counters that it need not hold."""
        source, idle = self.audit.sources[name], entrants.zero_counters(self.manifest)
        with tqdm(desc=f"reading {name}", total=source.lines - 1, disable=self.quiet, **_BAR) as bar:
            for table in source.filled_tables(columns, idle):
                yield table
                bar.update(len(table))

    def _frame(self, name: str, columns: Sequence[str], order: Sequence[str] = ()) -> pd.DataFrame:
        return read_frame(self.audit.sources[name], columns, order, self.blocks(name, columns))

    def _columns(self, name: str) -> tuple[str, ...]:
        return layout.widened(name, layout.COLUMNS[name], plugin_columns(self.manifest))


load = Run.load


def _chosen(columns: Iterable[str], known: Sequence[str]) -> tuple[str, ...]:
    chosen = (columns,) if isinstance(columns, str) else tuple(dict.fromkeys(columns))
    if not chosen:
        raise InputError("columns is empty; name some columns of moves, or leave it out to get them all")
    for name in (own for own in chosen if own not in known):
        hint = (
            "it is in games; merge the two on game_id"
            if name in layout.COLUMNS[layout.GAMES]
            else nearest(str(name), known)
        )
        raise InputError(f"moves has no column '{name}'; {hint or 'its columns are ' + ', '.join(known)}")
    return chosen


def _typed(frame: pd.DataFrame) -> pd.DataFrame:
    def dtype(column: str) -> str:
        if column in ("white_score", "timeout_s") or isinstance(OPTIONS.get(column), Real):
            return "float64"
        if column in ("game_id", "ply", "plies") or (column == "pair_id" and "game_id" in frame):
            return "int64"
        if column in _SWITCHES:  # `quiescence` may be `full` too.
            return "object" if any(isinstance(value, str) for value in frame[column]) else "boolean"
        return "Int64" if layout.is_number(column) else "str"

    return frame.astype({column: dtype(column) for column in frame.columns})
