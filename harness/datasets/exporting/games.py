"""Which games an export holds, in which order, and in which split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from chess import STARTING_FEN

from harness.books.position import fen_key
from harness.errors import InputError
from harness.players.termination import UNPLAYED
from harness.seeds import derive
from harness.store import layout
from harness.store.reader import Run

SPLITS = ("train", "validation", "test")
IDS_OF_A_RUN = 10**9
"""The second run's game 12 has the id 1,000,000,012."""
OPENING_PLIES = 8
"""Of a game from the starting position, these count as its opening."""


@dataclass
class Games:
    """An element for each game that is kept, in the order of the table."""

    ids: np.ndarray
    starts: np.ndarray
    """The place of each game's first row, and then the number of rows."""
    opening_plies: np.ndarray
    """The ply whose position decides the split."""
    white_scores: np.ndarray
    terminations: "pd.Categorical[str]"
    splits: np.ndarray
    """Places in `SPLITS`. They are filled in while the moves are read."""
    played: pd.DataFrame
    """For each run: its `games` and their `moves`, and how many games are `kept` and `repeated`."""

    @property
    def moves(self) -> int:
        return int(self.starts[-1])

    def at(self, places: np.ndarray) -> np.ndarray:
        """The game of each row."""
        return np.searchsorted(self.starts, places, "right") - 1


def split_of(opening_fen: str) -> int:
    """It depends on nothing else, so that all exports agree. It must never change."""
    return max(0, derive("split", fen_key(opening_fen)) % 10 - 7)


def choose_games(runs: Sequence[Run]) -> Games:
    """Of equal games, the first is kept whose result came from the board. Raises `InputError` if none has a move."""
    every = pa.concat_tables(_blocks(runs)).to_pandas(categories=["termination"])
    every = every.assign(unplayed=every["termination"].isin(UNPLAYED)).sort_values(["unplayed", "game_id"])
    every["repeated"] = every["moves_hash"].duplicated() & every["moves_hash"].notna()
    every["kept"] = ~every["repeated"] & (every["plies"] > 0)
    played = every.groupby(every["game_id"] // IDS_OF_A_RUN).agg(
        games=("plies", "size"), moves=("plies", "sum"), kept=("kept", "sum"), repeated=("repeated", "sum")
    )
    kept = every[every["kept"]].sort_values("game_id")
    if kept.empty:
        raise InputError("no game has a move, so there is nothing to export", runs[0].folder)
    plies = kept["plies"].to_numpy()
    return Games(
        kept["game_id"].to_numpy(),
        np.concatenate([[0], plies.cumsum()]),
        np.minimum(1 + OPENING_PLIES * kept["from_start"].to_numpy(), plies),
        kept["white_score"].to_numpy(),
        pd.Categorical(kept["termination"]),
        np.zeros(len(kept), np.int8),
        played,
    )


def _blocks(runs: Sequence[Run]) -> Iterator[pa.Table]:
    columns = ["plies", "white_score", "termination", "moves_hash"]
    for at, run in enumerate(runs):
        for block in run.audit.sources[layout.GAMES].tables(["game_id", "opening_fen", *columns]):
            ids = pc.add(block["game_id"], at * IDS_OF_A_RUN)
            from_start = pc.starts_with(block["opening_fen"], fen_key(STARTING_FEN))
            yield block.select(columns).append_column("game_id", ids).append_column("from_start", from_start)
