"""The games themselves: a replay, and the record of each side of each game."""

from harness.languages import later, tr
from harness.report.analysis.per_game import per_game
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.page import Place
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.topic import Scope, Tables, Text, Topic
from harness.report.exhibits.wording import entrant_column, mark, mark_note
from harness.viewer.replay import replay


def per_game_table(study: Study) -> Table | None:
    if study.run.games.empty:
        return None
    data = per_game(study)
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


TOPIC = Topic(
    "games",
    later("Games"),
    [
        Text(lambda study: replay(study.run), Scope.REPORT_ONLY, when=lambda study: len(study.run.games) > 0),
        Tables(per_game_table, Scope.REPORT_ONLY),
    ],
    Place.APPENDIX,
)
