"""A table that `export` wrote. Its user may have dropped rows or columns, or set the splits anew."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet
from tqdm import tqdm

from harness.datasets.exporting.games import SPLITS
from harness.errors import InputError
from harness.files.text import read_bytes
from harness.learning.sources.part import NO_GAME, Collector, Part, Recipe, finished, is_turned
from harness.players.termination import UNPLAYED

_NEEDED = {"fen": pa.string(), "result": pa.float64(), "split": pa.string()}
_TYPES = _NEEDED | {"game_id": pa.int64(), "ply": pa.int64(), "score": pa.float64(), "quiet": pa.bool_()}
_TYPES |= {"termination": pa.string()}


def is_export(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix == ".parquet" or (suffix == ".csv" and b"fen" in read_bytes(path, 10_000).partition(b"\n")[0].lower())


def read_export(path: Path, recipe: Recipe, quiet: bool) -> Part:
    """`validation` is held out, and `test` is not used at all."""
    collector, forfeited, splits, in_games = Collector(), set[int](), set[str](), True
    for table in _tables(path, quiet):
        unplayed = table["termination"].isin(UNPLAYED)
        taken = ~unplayed & (table["split"] != "test")
        forfeited.update(table["game_id"][unplayed].dropna().unique())
        splits.update(table["split"][taken].unique())
        in_games &= bool(table[["game_id", "ply"]][taken].notna().all(axis=None))
        collector.add(
            table["fen"].array,
            path,
            used=(taken & table["quiet"].astype("boolean").fillna(True)).to_numpy(bool),
            held_out=table["split"] == "validation",
            game=table["game_id"].fillna(NO_GAME).where(taken, NO_GAME),
            ply=table["ply"].fillna(0),
            score=table["score"].where(taken),
            result=table["result"],
        )
    if len(splits) < 2:
        raise InputError("a fit needs rows in the splits train and validation; export games from more openings", path)
    columns = collector.columns()
    if is_turned(columns, "result", 0.5):
        raise InputError("result must be the mover's points, but these seem to be White's", path)
    return Part([path.name], finished(columns, recipe, in_games), len(forfeited), reserves=True)


def _tables(path: Path, quiet: bool) -> Iterator[pd.DataFrame]:
    """A column that the file lacks is empty."""
    done = 0
    try:
        with tqdm(desc=path.name, unit=" rows", unit_scale=True, disable=quiet, delay=1) as bar:
            for batch in filter(len, _batches(path)):
                columns = {own: batch[own] if own in batch.column_names else pa.nulls(len(batch)) for own in _TYPES}
                frame = pa.table(columns).cast(pa.schema(_TYPES)).to_pandas(categories=["split", "termination"])
                _check(frame, done, path)
                yield frame
                done += len(frame)
                bar.update(len(frame))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read it as a table: {str(error)[:200]}", path) from None


def _batches(path: Path) -> Iterator[pa.RecordBatch]:
    if path.suffix.lower() == ".csv":
        cells = {"include_columns": list(_TYPES), "include_missing_columns": True, "strings_can_be_null": True}
        with csv.open_csv(path, convert_options=csv.ConvertOptions(column_types=_TYPES, **cells)) as batches:
            yield from batches
    else:
        with parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield from file.iter_batches(columns=[own for own in file.schema_arrow.names if own in _TYPES])


def _check(frame: pd.DataFrame, done: int, path: Path) -> None:
    if not done and (lacking := [column for column in _NEEDED if frame[column].isna().all()]):
        raise InputError(f"it has no {lacking[0]}; a table needs fen, result and split, as export writes them", path)
    for column, good, expected in (
        ("fen", frame["fen"].str.contains(r"^\S+ [wb] ", na=False), "a FEN"),
        ("result", frame["result"].between(0, 1), "from 0 to 1"),
        ("split", frame["split"].isin(SPLITS), "train, validation or test"),
    ):
        if not good.all():
            at = int(good.argmin())
            raise InputError(
                f"in row {done + at + 1:,}, {column} must be {expected}, but is '{frame[column][at]}'", path
            )
