"""How the games ended, and what failed. These are parts of the topic `results`."""

import pandas as pd

from harness.files.paths import without_folders
from harness.languages import later, phrase, sentences, tr, tr_n
from harness.players.termination import FORFEITS, Termination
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
    Termination.TABLEBASE: later("tablebase adjudication"),
    Termination.ILLEGAL_MOVE: later("forfeit (illegal move)"),
    Termination.TIMEOUT: later("forfeit (no answer in time)"),
    Termination.CRASH: later("forfeit (crash)"),
    Termination.EXCEPTION: later("forfeit (exception)"),
    Termination.TIME_FORFEIT: later("time forfeit"),
    Termination.TIME_WITHOUT_MATERIAL: later("time forfeit against insufficient material"),
    Termination.RESIGNATION: later("resignation"),
    Termination.AGREEMENT: later("agreement"),
    Termination.FORFEIT: later("forfeit"),
    Termination.UNKNOWN_WIN: later("a win with no recorded reason"),
    Termination.UNKNOWN_DRAW: later("a draw with no recorded reason"),
}


def terminations(study: Study) -> Table | None:
    games = study.run.games
    if games.empty:
        return None
    data = games.groupby("termination").agg(games=("plies", "size"), mean_plies=("plies", "mean")).reset_index()
    data = data.sort_values("games", ascending=False, kind="stable").assign(percent=100 * data["games"] / len(games))
    words = [tr(_ENDINGS[own]) if own in _ENDINGS else own for own in data["termination"]]
    columns = [Column("termination", tr("Ending")), Column("games", tr("Games"), count)]
    columns += [Column("percent", tr("Share (%)"), fixed(1)), Column("mean_plies", tr("Mean plies"), count)]
    reading = tr("The commonest ending of the {n:,} games is {ending}.", n=len(games), ending=words[0])
    return Table("terminations", tr("How the games ended"), reading, data, columns, worded={"termination": words})


def by_colour(study: Study) -> Table | None:
    games = study.run.games[study.run.games["white"] == study.run.games["black"]]
    if games.empty:
        return None
    scores = {"white_wins": 1, "draws": 0.5, "black_wins": 0}
    rows = games.assign(
        games=1, moves=games["plies"], **{key: games["white_score"] == own for key, own in scores.items()}
    )
    titles = {"games": tr("Games"), "moves": tr("Moves"), "white_wins": tr("White wins"), "draws": tr("Draws")}
    titles["black_wins"] = tr("Black wins")
    data = rows.groupby(rows["white"].rename("entrant"))[list(titles)].sum().reset_index()
    reading = tr(
        "Self-play gave {games:,} games and {moves:,} moves. White won {white_wins:,}, Black won {black_wins:,}, and "
        "{draws:,} were drawn.",
        **data[list(titles)].sum(),
    )
    columns = [entrant_column("entrant"), *(Column(key, title, count) for key, title in titles.items())]
    return Table("self_play", tr("Results of self-play"), reading, data, columns)


def _forfeits(study: Study) -> pd.DataFrame:
    return study.run.games[study.run.games["termination"].isin(FORFEITS)]


def _failed_searches(study: Study) -> pd.DataFrame:
    return study.run.positions.dropna(subset="error")


def failure_count(study: Study) -> str:
    lost, failed = len(_forfeits(study)), len(_failed_searches(study))
    forfeits = tr_n("{n:,} game was lost by forfeit.", "{n:,} games were lost by forfeit.", lost)
    searches = tr_n("{n:,} search of a test position failed.", "{n:,} searches of test positions failed.", failed)
    return sentences(forfeits if lost else None, searches if failed else None)


def failures(study: Study) -> Table | None:
    if not (reading := failure_count(study)):
        return None
    rows = []
    for game in _forfeits(study).head(_MOST_FAILURES).to_dict("records"):
        where = phrase(lambda id: tr("game {id}", id=id), game["game_id"])
        rows.append(
            (where, game["black" if game["white_score"] else "white"], f"{game['termination']}, {game['detail']}")
        )
    for search in _failed_searches(study).head(_MOST_FAILURES).to_dict("records"):
        where = phrase(lambda id: tr("position {id}", id=id), search["position_id"])
        rows.append((where, search["entrant"], search["error"]))
    columns = [Column("where", tr("Where")), entrant_column("entrant"), Column("reason", tr("Reason"))]
    data = pd.DataFrame(rows, columns=[column.key for column in columns])
    data["reason"] = data["reason"].map(without_folders)
    note = tr("At most {n} of each are listed.", n=_MOST_FAILURES)
    return Table("failures", tr("Failures"), reading, data, columns, note)
