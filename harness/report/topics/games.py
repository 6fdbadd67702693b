"""The games themselves: a replay, and the record of each side of each game."""

import pandas as pd

from harness.languages import later, tr
from harness.report.analysis.searches import COSTS
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.page import Place
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.topic import Scope, Tables, Text, Topic
from harness.report.exhibits.wording import entrant_column, mark, mark_note
from harness.viewer.replay import replay

_MOVES_AT_ONCE = 2_000_000
"""Grouping takes several times the memory of the rows."""


def per_game_table(study: Study) -> Table | None:
    if study.run.games.empty or study.is_crowd or not study.has_costs:
        return None
    data = _records(study)
    columns = [Column("game_id", tr("Game"), str), entrant_column("entrant"), Column("opponent", tr("Opponent"))]
    columns += [Column("color", tr("Colour")), Column("score", tr("Score"), fixed(1))]
    columns.append(Column("moves", tr("Moves"), count))
    for cost, group, form in (("nodes", tr("Nodes"), count), ("time_ms", tr("Time (ms)"), significant)):
        columns += [Column(f"total_{cost}", tr("Total"), form, group), Column(f"mean_{cost}", tr("Mean"), form, group)]
    worded = {
        "color": data["color"].map({"white": tr("White"), "black": tr("Black")}).tolist(),
        "entrant": data["entrant"].map({name: name + mark(study, name) for name in study.names}).tolist(),
    }
    reading = tr("Each game has a row for either side, with its total cost and its mean cost per move.")
    title = tr("The record of each game")
    return Table("per_game", title, reading, data, columns, mark_note(study), keys=2, record=True, worded=worded)


def _records(study: Study) -> pd.DataFrame:
    """White comes first. A side that reported no count, or made no move, has no cost."""
    rows, games = study.matches.rows, study.run.games.set_index("game_id")
    white_began = games["opening_fen"].str.contains(" w ")

    def costs_of(own: pd.DataFrame) -> pd.DataFrame:
        color = (own["game_id"].map(white_began) == (own["ply"] % 2 == 1)).rename("color")
        moves = own.astype(dict.fromkeys(COSTS, "float64")).groupby(["game_id", color])
        found = pd.DataFrame({"moves": moves.size()})
        for cost in COSTS:
            found[f"total_{cost}"], found[f"mean_{cost}"] = moves[cost].sum(min_count=1), moves[cost].mean()
        return found

    parts = 1 + len(rows) // _MOVES_AT_ONCE
    part, rows = rows["game_id"] % parts, rows[["game_id", "ply", *COSTS]]
    costs = (
        pd.concat(costs_of(rows[part == number]) for number in range(parts))
        .rename({True: "white", False: "black"}, level="color")
        .reset_index()
        .astype({"game_id": "int64", "color": "str"})
    )
    sides = study.sides[["game_id", "entrant", "opponent", "color", "score"]].sort_values("game_id", kind="stable")
    return sides.merge(costs, how="left").fillna({"moves": 0})


TOPIC = Topic(
    "games",
    later("Games"),
    [
        Text(lambda study: replay(study.run), Scope.REPORT_ONLY, when=lambda study: len(study.run.games) > 0),
        Tables(per_game_table, Scope.REPORT_ONLY),
    ],
    Place.APPENDIX,
)
