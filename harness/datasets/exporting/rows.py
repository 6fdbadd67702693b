"""The rows of an export. The runs are read once, in whatever order their games were written."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.options import LATER_COUNTERS
from harness.books.position import fen_key
from harness.datasets.exporting.buckets import Buckets
from harness.datasets.exporting.columns import ESSENTIAL
from harness.datasets.exporting.games import IDS_OF_A_RUN, SPLITS, Games, split_of
from harness.datasets.quiet import checked_positions, quiet_moves
from harness.errors import RunError
from harness.files.paths import Paths
from harness.store import layout
from harness.store.csv_reader import where
from harness.store.reader import Run

_ROWS, _POSITIONS = 100_000, 500_000
"""In a bucket. One of rows becomes a row group of Parquet."""
_PLACE = "#place"


def run_names(runs: Sequence[Run]) -> list[str]:
    """Those of the configs, which a rebuilt run keeps. A second run of one name is `NAME#2`."""
    names = [run.name for run in runs]
    return [name + f"#{names[: at + 1].count(name)}" * (name in names[:at]) for at, name in enumerate(names)]


class Rows:
    def __init__(self, runs: Sequence[Run], games: Games, folder: Path) -> None:
        self._runs, self._games = runs, games
        self._rows, self._positions = Buckets(folder), Buckets(folder)
        self._stored = list(dict.fromkeys(own for run in runs for own in run.audit.sources[layout.MOVES].columns))
        self._values = {own: set[object]() for own in ("run", *self._stored) if own not in ESSENTIAL}
        """Enough of each column's values to tell whether it varies."""

    def read(self, advance: Callable[[int], object]) -> None:
        """It also fills in the games' splits."""
        for at, (run, name) in enumerate(zip(self._runs, run_names(self._runs), strict=True)):
            entrants = pa.array(run.entrant_names)
            shown = pa.array(map(Paths(run.folder).hide, run.entrant_names))  # Older runs name entrants by paths.
            for block in run.blocks(layout.MOVES, self._stored):
                block = self._placed(block, at * IDS_OF_A_RUN)
                block = _with(block, run=pa.repeat(name, len(block)))
                self._add(_with(block, entrant=shown.take(pc.index_in(block["entrant"], entrants))), run)
                advance(len(block))

    def left_out(self) -> dict[str, object]:
        """The one value of each column that does not vary. Nor does a counter that is only ever 0 or empty."""
        idle = {own: 0 for own in LATER_COUNTERS if self._values.get(own) == {0, None}}
        return {column: next(iter(values)) for column, values in self._values.items() if len(values) == 1} | idle

    def in_order(self) -> Iterator[pa.Table]:
        games, seen, done = self._games, self._seen_in_train(), 0
        columns = [*ESSENTIAL, *(column for column in self._values if column not in self.left_out())]
        for bucket in self._rows:
            bucket = bucket.select([own for own in bucket.column_names if own in (*columns, _PLACE)]).sort_by(_PLACE)
            places = np.arange(done, done := min(done + _ROWS, games.moves))
            if not np.array_equal(bucket[_PLACE], places):
                break
            at = games.at(places)
            points, is_black = games.white_scores[at], np.asarray(pc.equal(bucket["color"], "black").fill_null(False))
            yield _with(
                bucket,
                result=np.where(is_black, 1 - points, points),
                split=pa.array(SPLITS).take(games.splits[at]),
                seen_in_train=np.isin(places, seen[slice(*np.searchsorted(seen, [places[0], done]))]),
                termination=pa.array(games.terminations[at]).cast(pa.string()),
            ).select(columns)
        else:
            if done == games.moves:
                return
        raise RunError("a run's moves.csv changed while it was read, and nothing was written; export it again")

    def close(self) -> None:
        self._rows.close()
        self._positions.close()

    def _placed(self, block: pa.Table, first_id: int) -> pa.Table:
        """The rows of the games that are kept, each with its place in the table."""
        games, ids, plies = self._games, block["game_id"].to_numpy() + first_id, block["ply"].to_numpy()
        at = np.searchsorted(games.ids, ids).clip(max=len(games.ids) - 1)
        is_kept = games.ids[at] == ids
        opens = is_kept & (plies == games.opening_plies[at])
        games.splits[at[opens]] = list(map(split_of, block["fen"].filter(opens).to_pylist()))
        return where(_with(block, game_id=ids, **{_PLACE: games.starts[at] + plies - 1}), is_kept)

    def _add(self, block: pa.Table, run: Run) -> None:
        for column, values in self._values.items():
            if len(values) < 3:
                values.update(block[column].unique()[:3].to_pylist())
        fens, places = block["fen"].to_numpy(), block[_PLACE].to_numpy()
        quiet = quiet_moves(block["san"])
        quiet &= checked_positions(block["fen"], quiet, run.folder / layout.MOVES).is_quiet
        self._rows.add(_with(block, quiet=quiet), places // _ROWS)
        keys = pd.util.hash_array(np.array(list(map(fen_key, fens)), object), categorize=False)
        self._positions.add(pa.table({"key": keys, _PLACE: places}), keys % (self._games.moves // _POSITIONS + 1))

    def _seen_in_train(self) -> np.ndarray:
        """The places of those rows, in order. Equal positions are in the same bucket."""
        found = [np.zeros(0, int)]
        for bucket in self._positions:
            keys, places = (column.to_numpy() for column in bucket.columns)
            held_out = self._games.splits[self._games.at(places)] > 0
            found.append(places[held_out][pd.Index(keys[held_out]).isin(keys[~held_out])])
        return np.sort(np.concatenate(found))


def _with(table: pa.Table, **columns: object) -> pa.Table:
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)
