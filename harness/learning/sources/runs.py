"""Which games of some runs a fit learns from, and which it is tested on."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from harness.books.position import fen_key
from harness.datasets.quiet import quiet_moves
from harness.learning.sources.part import HELD_OUT, Part, mover_rows
from harness.players.termination import UNPLAYED
from harness.seeds import derive
from harness.store import layout
from harness.store.reader import Run

MANY_OPENINGS = 50


class Games(NamedTuple):
    kept: pd.DataFrame
    """`run` (its place in the list), `game_id`, `white_score` and `held_out`, in an order that the moves alone fix."""
    forfeited: int
    repeated: int


def read_runs(runs: Sequence[Run], seed: int, decay: float) -> Part:
    games = choose_games(runs, seed)
    rows = pd.concat(_rows(runs, games, decay), ignore_index=True).sort_values("game", kind="stable")
    return Part([run.name for run in runs], rows, games.forfeited, games.repeated)


def choose_games(runs: Sequence[Run], seed: int) -> Games:
    """A game that was played twice counts once."""
    every = pd.concat([run.games.assign(run=at) for at, run in enumerate(runs)], ignore_index=True)
    played = every[~every["termination"].isin(UNPLAYED)]
    kept = played.assign(group=_groups(played)).drop_duplicates("moves_hash").sort_values("moves_hash")
    games = Games(kept, len(every) - len(played), len(played) - len(kept))
    groups = sorted(kept["group"].unique(), key=lambda group: derive(seed, "held out", group))
    held_out = kept["group"].isin(groups[: math.ceil(HELD_OUT * len(groups))])
    return games._replace(kept=kept[["run", "game_id", "white_score"]].assign(held_out=held_out))


def _groups(games: pd.DataFrame) -> "pd.Series[str]":
    """Games that are alike stay on one side: those of one opening, or with few openings, pairs that share a game."""
    openings = games["opening_fen"].map(fen_key)
    if openings.nunique() >= MANY_OPENINGS:
        return openings
    group, before = games["moves_hash"], None
    while before is None or not group.equals(before):
        before = group
        group = group.groupby([games["run"], games["pair_id"]]).transform("min")
        group = group.groupby(games["moves_hash"]).transform("min")
    return group


def _rows(runs: Sequence[Run], games: Games, decay: float) -> Iterator[pd.DataFrame]:
    kept = games.kept.assign(game=range(len(games.kept)))
    for at, run in enumerate(runs):
        moves = run.read_moves(["ply", "color", "fen", "san", "score"]).merge(kept[kept["run"] == at], on="game_id")
        moves = moves.sort_values(["game", "ply"], ignore_index=True)
        moves["quiet_move"] = quiet_moves(pa.array(moves["san"].astype("str")))
        yield mover_rows(moves, decay, run.folder / layout.MOVES)
