"""What each kind of source is read into."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from harness.datasets.quiet import quiet_positions
from harness.learning.targets import white_targets

NO_GAME = -1
"""The `game` of a position whose game is unknown."""
HELD_OUT = 0.1
_SAMPLE, _TELLING = 20_000, 50
_WORTH = {"P": 1, "N": 3, "B": 3, "R": 5, "Q": 9}


class Part(NamedTuple):
    names: list[str]
    rows: pd.DataFrame
    """See `Examples`."""
    forfeited: int = 0
    repeated: int = 0
    reserved: "pd.Series[str] | tuple[()]" = ()
    """Further positions, which no other source may bring in."""


def mover_rows(moves: pd.DataFrame, decay: float, file: Path | str) -> pd.DataFrame:
    """`moves` has what `white_targets` needs, `fen`, `game` and `quiet_move`. It may have each position's `line`."""
    points = pd.DataFrame({"result": moves["white_score"], "target": white_targets(moves, decay)})
    points = points.where(moves["color"] == "white", 1 - points)
    rows = moves[["fen", "game", "held_out", "score"]].astype({"fen": "str"}).join(points)[moves["quiet_move"]]
    lines = moves["line"][rows.index].tolist() if "line" in moves else ()
    return rows.assign(quiet=quiet_positions(rows["fen"].array, file, lines))


def colors_of(fens: "pd.Series[str]") -> "pd.Series[str]":
    return fens.str.contains(" b ", regex=False).map({False: "white", True: "black"}).astype("str")


def is_turned(moves: pd.DataFrame, white_leads: "pd.Series[float]") -> bool:
    """Whether numbers that should favour White when above 0 do the opposite with Black to move, going by material."""
    black = moves["fen"][(moves["color"] == "black") & (white_leads.fillna(0) != 0)]
    boards = black.iloc[:: len(black) // _SAMPLE + 1].str.replace(" .*", "", regex=True)
    material = sum(worth * (boards.str.count(man) - boards.str.count(man.lower())) for man, worth in _WORTH.items())
    agreement = np.sign(material * white_leads[boards.index])[np.abs(material) >= 3]
    return bool(len(agreement) >= _TELLING and agreement.mean() < -0.3)
