"""A table that `export` wrote. Its user may have dropped rows or columns, or set the splits anew."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from harness.datasets.exporting.games import SPLITS
from harness.errors import InputError
from harness.files.text import read_bytes
from harness.learning.sources.part import NO_GAME, Part, colors_of, is_turned, mover_rows
from harness.players.termination import UNPLAYED

_NEEDED = {"fen": pa.string(), "result": pa.float64(), "split": pa.string()}
_TYPES = _NEEDED | {"game_id": pa.int64(), "ply": pa.int64(), "score": pa.float64(), "quiet": pa.bool_()}
_TYPES |= {"termination": pa.string()}


def is_export(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix == ".parquet" or (suffix == ".csv" and b"fen" in read_bytes(path, 10_000).partition(b"\n")[0].lower())


def read_export(path: Path, decay: float) -> Part:
    """`validation` is held out, and `test` is not used at all."""
    table = _read(path)
    unplayed = table["termination"].isin(UNPLAYED)
    moves = table[~unplayed & (table["split"] != "test")]
    if not (moves["split"] == "validation").any() or not (moves["split"] == "train").any():
        raise InputError("a fit needs rows in the splits train and validation; export games from more openings", path)
    moves = moves.assign(game=moves["game_id"].fillna(NO_GAME).astype(int), color=colors_of(moves["fen"]))
    in_order = moves["game_id"].notna().all() and moves["ply"].notna().all()
    moves = moves.sort_values(["game_id", "ply"]) if in_order else moves.drop(columns="game_id")
    moves = moves.reset_index(drop=True).assign(
        white_score=lambda own: own["result"].where(own["color"] == "white", 1 - own["result"]),
        held_out=lambda own: own["split"] == "validation",
        quiet_move=lambda own: own["quiet"].astype("boolean").fillna(True).astype(bool),
    )
    if is_turned(moves, moves["white_score"] - 0.5):
        raise InputError("result must be the mover's points, but these seem to be White's", path)
    forfeited = int(table["game_id"][unplayed].nunique())
    return Part([path.name], mover_rows(moves, decay, path), forfeited, reserved=table["fen"])


def _read(path: Path) -> pd.DataFrame:
    """A column that the file lacks is empty."""
    try:
        if path.suffix.lower() == ".csv":
            cells = {"include_columns": list(_TYPES), "include_missing_columns": True, "strings_can_be_null": True}
            table = csv.read_csv(path, convert_options=csv.ConvertOptions(column_types=_TYPES, **cells))
        else:
            table = parquet.read_table(path, columns=[own for own in parquet.read_schema(path).names if own in _TYPES])
        absent = pa.nulls(len(table))
        columns = {own: table[own] if own in table.column_names else absent for own in _TYPES}
        frame: pd.DataFrame = pa.table(columns).cast(pa.schema(_TYPES)).to_pandas(categories=["split", "termination"])
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read it as a table: {str(error)[:200]}", path) from None
    if lacking := [column for column in _NEEDED if frame[column].isna().all()]:
        raise InputError(f"it has no {lacking[0]}; a table needs fen, result and split, as export writes them", path)
    for column, good, expected in (
        ("fen", frame["fen"].str.contains(r"^\S+ [wb] ", na=False), "a FEN"),
        ("result", frame["result"].between(0, 1), "from 0 to 1"),
        ("split", frame["split"].isin(SPLITS), "train, validation or test"),
    ):
        if not good.all():
            at = int(good.argmin())
            raise InputError(f"in row {at + 1:,}, {column} must be {expected}, but is '{frame[column][at]}'", path)
    return frame
