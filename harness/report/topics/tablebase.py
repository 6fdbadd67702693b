"""How often the chosen moves keep a tablebase's result. These are parts of the topics `move_quality` and `method`."""

from typing import Any

from harness.languages import later, sentences, tr
from harness.report.analysis.study import RunStudy
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.wording import by_entrant, entrant_column, extremes, mark_note
from harness.stats.estimates import Estimate
from harness.stats.proportions import clustered_share

RULE = later(
    "A Syzygy tablebase judged the moves, by the result under best play and the fifty-move rule. A move solves a won "
    "position if it keeps the win, however slowly, and a drawn position if it keeps the draw. A search that failed "
    "solves nothing. Lost positions are not graded, nor are the rare moves whose result the tables leave open."
)


def is_judged(study: RunStudy) -> bool:
    return bool(study.run.positions["tablebase_before"].notna().any())


def results_kept(study: RunStudy) -> Table:
    rows = study.run.positions.assign(cluster=study.clusters_of(study.run.positions))
    graded = rows.dropna(subset="solved").astype({"solved": int})

    def cells(name: str) -> dict[str, Any]:
        own, found = graded[graded["entrant"] == name], dict[str, Any]()
        for key, results in (("kept", ["win", "draw"]), ("wins_kept", ["win"]), ("draws_kept", ["draw"])):
            solved = own[own["tablebase_before"].isin(results)].groupby("cluster")["solved"]
            found[f"{key}_percent"] = Estimate(*(100 * end for end in clustered_share(solved.sum(), solved.size())))
        return {"positions": len(own), **found, "moves_that_lose": int((own["tablebase_after"] == "loss").sum())}

    data, keeping = by_entrant(study, cells), tr("Moves that keep the result (%)")
    columns = [
        entrant_column(),
        Column("positions", tr("Positions"), count),
        Column("kept_percent", tr("All"), fixed(1), keeping, interval=True),
        Column("wins_kept_percent", tr("Wins"), fixed(1), keeping, interval=True),
        Column("draws_kept_percent", tr("Draws"), fixed(1), keeping, interval=True),
        Column("moves_that_lose", tr("Losing moves"), count),
    ]
    reading = extremes(data, "kept_percent", tr("The percentage of moves that keep the win or the draw"), fixed(1))
    kinds = rows.drop_duplicates("position_id")["tablebase_before"].value_counts()
    note = tr(
        "By the tablebase, the side to move wins {win:,} of the positions, draws {draw:,} and loses {loss:,}. The lost "
        "ones are left out.",
        **{own: int(kinds.get(own, 0)) for own in ("win", "draw", "loss")},
    )
    return Table("results_kept", tr("Wins and draws kept"), reading, data, columns, sentences(note, mark_note(study)))
