"""Which games a fit learns from, and which it is tested on."""

import math
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from harness.books.position import fen_key
from harness.errors import InputError
from harness.players.termination import FORFEITS, Termination
from harness.seeds import derive
from harness.store.reader import Run, load

_UNPLAYED = (*FORFEITS, Termination.TIME, Termination.TIME_WITHOUT_MATERIAL)
"""The result does not come from the board."""
LEAST_GAMES, LEAST_DECISIVE, MANY_OPENINGS = 100, 20, 50
_HELD_OUT = 0.1


class Games(NamedTuple):
    kept: pd.DataFrame
    """`run` (its place in the list), `game_id`, `white_score` and `held_out`, in an order that the moves alone fix."""
    forfeited: int
    repeated: int


def open_runs(folders: Sequence[Path]) -> list[Run]:
    runs = [load(folder) for folder in folders]
    for first, second in combinations(runs, 2):
        if first.folder.samefile(second.folder):
            raise InputError("this run is given twice", second.folder)
    for run in runs:
        if run.games.empty:
            fix = "let it play some" if run.config["matches"] else "its config needs a matches section"
            raise InputError(f"this run has no games, and tune learns from their results; {fix}", run.folder)
    return runs


def choose_games(runs: Sequence[Run], seed: int) -> Games:
    """A game that was played twice counts once. Raises `InputError` if too little is left."""
    every = pd.concat([run.games.assign(run=at) for at, run in enumerate(runs)], ignore_index=True)
    played = every[~every["termination"].isin(_UNPLAYED)]
    kept = played.assign(group=_groups(played)).drop_duplicates("moves_hash").sort_values("moves_hash")
    games = Games(kept, len(every) - len(played), len(played) - len(kept))
    _require_enough(games)
    groups = sorted(kept["group"].unique(), key=lambda group: derive(seed, "held out", group))
    held_out = kept["group"].isin(groups[: math.ceil(_HELD_OUT * len(groups))])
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


def _require_enough(games: Games) -> None:
    kept = games.kept
    if len(kept) < LEAST_GAMES:
        left_out = f" ({games.forfeited:,} forfeited and {games.repeated:,} repeated ones are left out)"
        have = f"these runs have {len(kept):,}{left_out * bool(games.forfeited or games.repeated)}"
        raise InputError(f"tune needs at least {LEAST_GAMES} different games, and {have}; play a few thousand")
    if (decisive := int((kept["white_score"] != 0.5).sum())) < LEAST_DECISIVE:
        have = f"tune needs at least {LEAST_DECISIVE} games that were won, and these runs have {decisive}"
        raise InputError(f"{have}; play more games, or raise max_plies")
    if kept["group"].nunique() < 2:
        raise InputError("these games are too much alike to hold any out; play from more openings")
