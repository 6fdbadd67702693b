"""Which games of some runs a fit learns from, and which it is tested on."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from harness.books.position import fen_key
from harness.datasets.quiet import quiet_moves
from harness.learning.sources.part import HELD_OUT, Collector, Part, Recipe, finished
from harness.players.termination import UNPLAYED
from harness.seeds import derive
from harness.store import layout
from harness.store.csv_reader import where
from harness.store.reader import Run

MANY_OPENINGS = 50


class Games(NamedTuple):
    kept: pd.DataFrame
    """`run` (its place in the list), `game_id`, `white_score` and `held_out`, in an order that the moves alone fix."""
    forfeited: int
    repeated: int


def read_runs(runs: Sequence[Run], recipe: Recipe) -> Part:
    games, collector = choose_games(runs, recipe), Collector()
    for at, run in enumerate(runs):
        _collect(run, games.kept.assign(game=range(len(games.kept)))[games.kept["run"] == at], collector)
    columns = finished(collector.columns(), recipe, in_games=True)
    return Part([run.name for run in runs], columns, games.forfeited, games.repeated)


def choose_games(runs: Sequence[Run], recipe: Recipe) -> Games:
    """A game that was played twice counts once."""
    every = pd.concat([run.games.assign(run=at) for at, run in enumerate(runs)], ignore_index=True)
    played = every[~every["termination"].isin(UNPLAYED)]
    kept = played.assign(group=_groups(played)).drop_duplicates("moves_hash").sort_values("moves_hash")
    games = Games(kept, len(every) - len(played), len(played) - len(kept))
    groups = sorted(kept["group"].unique(), key=lambda group: derive(recipe.seed, "held out", group))
    held_out = kept["group"].isin(groups[: min(math.ceil(HELD_OUT * len(groups)), recipe.most_held_out)])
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


def _collect(run: Run, games: pd.DataFrame, collector: Collector) -> None:
    ids = pd.Index(games["game_id"])
    for block in run.blocks(layout.MOVES, ["game_id", "ply", "color", "fen", "san", "score"]):
        at = ids.get_indexer(block["game_id"].to_numpy())
        block, own = where(block, at >= 0), games.iloc[at[at >= 0]]
        points = own["white_score"].to_numpy()
        collector.add(
            block["fen"],
            run.folder / layout.MOVES,
            used=quiet_moves(block["san"]),
            result=np.where(block["color"].to_pandas() == "white", points, 1 - points),
            **{name: own[name] for name in ("game", "held_out")},
            **{name: block[name].to_numpy() for name in ("ply", "score")},
        )
