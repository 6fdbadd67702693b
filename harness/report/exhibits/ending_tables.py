"""Tables of how the games ended, and of what failed."""

import pandas as pd

from harness.files.paths import without_folders
from harness.languages import later, phrase, tr
from harness.players.termination import Termination
from harness.report.analysis import endings
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.wording import entrant_column

_MOST_FAILURES = 50
_ENDINGS: dict[str, str] = {
    Termination.CHECKMATE: later("checkmate"),
    Termination.STALEMATE: later("stalemate"),
    Termination.INSUFFICIENT_MATERIAL: later("insufficient material"),
    Termination.THREEFOLD_REPETITION: later("threefold repetition"),
    Termination.FIFTY_MOVES: later("the fifty-move rule"),
    Termination.MAX_PLIES: later("the move limit"),
    Termination.ADJUDICATED_DRAW: later("adjudicated draw"),
    Termination.ADJUDICATED_RESIGN: later("adjudicated resignation"),
    Termination.ILLEGAL_MOVE: later("forfeit (illegal move)"),
    Termination.TIMEOUT: later("forfeit (no answer in time)"),
    Termination.CRASH: later("forfeit (crash)"),
    Termination.EXCEPTION: later("forfeit (exception)"),
    Termination.TIME_FORFEIT: later("time forfeit"),
    Termination.TIME_WITHOUT_MATERIAL: later("time forfeit against insufficient material"),
}


def terminations(study: Study) -> Table | None:
    games = study.run.games
    if games.empty:
        return None
    data = endings.by_termination(study)
    words = [tr(_ENDINGS[own]) if own in _ENDINGS else own for own in data["termination"]]
    columns = [Column("termination", tr("Ending")), Column("games", tr("Games"), count)]
    columns += [Column("percent", tr("Share (%)"), fixed(1)), Column("mean_plies", tr("Mean plies"), count)]
    reading = tr("The commonest ending of the {n:,} games is {ending}.", n=len(games), ending=words[0])
    return Table("terminations", tr("How the games ended"), reading, data, columns, worded={"termination": words})


def failure_count(study: Study) -> str | None:
    lost, failed = len(endings.forfeits(study)), len(endings.failed_searches(study))
    if not lost and not failed:
        return None
    return tr(
        "{lost:,} game(s) were lost by forfeit, and {failed:,} search(es) of a test position failed.",
        lost=lost,
        failed=failed,
    )


def failures(study: Study) -> Table | None:
    reading = failure_count(study)
    if not reading:
        return None
    rows = [
        (phrase(lambda id: tr("game {id}", id=id), game.game_id), game.loser, f"{game.termination}, {game.detail}")
        for game in endings.forfeits(study)[:_MOST_FAILURES]
    ] + [
        (phrase(lambda id: tr("position {id}", id=id), search.position_id), search.entrant, search.error)
        for search in endings.failed_searches(study)[:_MOST_FAILURES]
    ]
    columns = [Column("where", tr("Where")), entrant_column("entrant"), Column("reason", tr("Reason"))]
    data = pd.DataFrame(rows, columns=[column.key for column in columns])
    data["reason"] = data["reason"].map(without_folders)
    note = tr("At most {n} of each are listed.", n=_MOST_FAILURES)
    return Table("failures", tr("Failures"), reading, data, columns, note)
