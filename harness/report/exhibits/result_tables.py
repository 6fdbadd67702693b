"""Tables of who won: standings and ratings, the crosstable, each pairing's Elo, and SPRT."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from harness.languages import later, phrase, sentences, spoken, tr
from harness.report.analysis import strength
from harness.report.analysis.elos import Pairing
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.table import Column, Table, spread
from harness.report.exhibits.wording import entrant_column, rating_note, reference_of
from harness.stats.estimates import Estimate
from harness.stats.sprt import Hypothesis, SequentialTest

_CROSSTABLE_LIMIT = 60
_MODELS = {"normalized": later("normalized"), "logistic": later("logistic")}
_DECISIONS = {
    Hypothesis.H1: later("H1 is accepted: the lead of {first} over {second} is {high} rather than {low}."),
    Hypothesis.H0: later("H0 is accepted: the lead of {first} over {second} is {low} rather than {high}."),
    None: later("No decision yet between a lead of {low} and {high} for {first} over {second}."),
}


def results(study: Study) -> Table | None:
    if study.run.games.empty:
        return None
    standings = strength.standings(study)
    ratings = [standing.rating for standing in standings if standing.rating]
    data = pd.DataFrame(
        {key: value for key, value in standing._asdict().items() if key != "rating"}
        | spread("elo", standing.rating.elo if standing.rating else Estimate())
        | {"group": standing.rating and standing.rating.group}
        for standing in standings
    )
    titles = {"games": tr("Games"), "wins": tr("Wins"), "draws": tr("Draws"), "losses": tr("Losses")}
    titles |= {"forfeits": tr("Forfeits")} if data["forfeits"].any() else {}
    columns = [entrant_column("entrant"), *(Column(key, title, count) for key, title in titles.items())]
    columns.append(Column("score_percent", tr("Score (%)"), fixed(1)))
    columns.append(Column("elo", "Elo [95%]", fixed(0), interval=True))
    reading = tr("{entrant} rates highest, scoring {score_percent:.1f}% in {games:,} games.", **standings[0]._asdict())
    zero = tr("Elo is relative to {reference}.", reference=reference_of(ratings))
    if (groups := len({rating.group for rating in ratings})) > 1:
        columns.append(Column("group", tr("Group"), count))
        reading = tr("No games connect these {n} groups: compare ratings within a group only.", n=groups)
        zero = tr("In each group, Elo is relative to the entrant that has 0 and no interval, or else to the mean.")
    notes = [zero, rating_note(ratings), tr("Intervals treat a pair of games as one observation.")]
    if len(ratings) < len(standings):
        notes.append(tr("An entrant that no games connect to the others has no rating."))
    return Table("results", tr("Results by entrant"), reading, data, columns, sentences(*notes))


@dataclass(frozen=True)
class _ScoreCell:
    score: strength.Score

    def __str__(self) -> str:
        """For the CSV, as a spreadsheet would read 3/4 as a date."""
        return f"{self.score.points:.10g} of {self.score.games}"

    def fraction(self) -> str:
        return spoken().number(f"{self.score.points:.10g}/{self.score.games}")


def crosstable(study: Study) -> Table | None:
    if study.run.games.empty or len(study.names) > _CROSSTABLE_LIMIT:
        return None
    scores = {pairing: _ScoreCell(score) for pairing, score in strength.head_to_head(study).items()}
    numbered = list(enumerate(study.names, 1))
    data = pd.DataFrame(
        {"number": number, "entrant": name, **{f"against_{at}": scores.get((name, other)) for at, other in numbered}}
        for number, name in numbered
    )
    columns = [Column("number", "#", count), entrant_column("entrant")]
    columns += [Column(f"against_{at}", str(at), _ScoreCell.fraction) for at, _ in numbered]
    reading = tr("Each cell is the row's points out of its games against the column.")
    return Table("crosstable", tr("Crosstable"), reading, data, columns, keys=2)


def _pentanomial_cells(counts: list[int]) -> dict[str, Any]:
    return {"pairs": sum(counts), "pentanomial": " ".join(map(str, counts))}


def _pentanomial_columns() -> list[Column]:
    return [Column("pairs", tr("Pairs"), count), Column("pentanomial", tr("Pentanomial"), str)]


def _pairing_row(pairing: Pairing) -> dict[str, Any]:
    elo = pairing.elo
    interval = {"margin": elo.margin, "elo_low": elo.low, "elo_high": elo.high}
    return {
        "entrant": pairing.entrant,
        "opponent": pairing.opponent,
        **_pentanomial_cells(pairing.pentanomial),
        "elo": None if elo.is_sweep else elo.elo,
        **{key: value if math.isfinite(value) else None for key, value in interval.items()},
        "nelo": None if elo.nelo_is_bound else elo.nelo,
        "los_percent": 100 * elo.los,
        "verdict": phrase(str, elo),
        "note": elo.note,
        "games": pairing.games,
        "score_percent": 100 * pairing.points / pairing.games,
    }


def pairings(study: Study) -> Table | None:
    found = study.pairings.values()
    if not found:
        return None
    data = pd.DataFrame(map(_pairing_row, found))
    columns = [entrant_column("entrant"), Column("opponent", tr("Opponent")), Column("games", tr("Games"), count)]
    columns += [Column("score_percent", tr("Score (%)"), fixed(1)), *_pentanomial_columns()]
    columns += [Column("verdict", "Elo (95%)", str), Column("nelo", "nElo", fixed(1))]
    columns.append(Column("los_percent", "LOS (%)", fixed(1)))
    reading = tr(
        "In {n} of {total} pairings, the likelihood of superiority (LOS) is beyond 2.5% or 97.5%.",
        n=sum(pairing.is_clear for pairing in found),
        total=len(data),
    )
    note = tr(
        "Elo follows from the score of all the games. The pentanomial counts the different, whole pairs in which the "
        "entrant scored 0, ½, 1, 1½ and 2 points. Where few pairs differ from the rest, the interval and LOS come from "
        "methods for small samples."
    )
    return Table("pairings", tr("Strength by pairing"), reading, data, columns, note, keys=2)


def sprt(study: Study, test: SequentialTest) -> Table:
    settings, (first, second) = study.run.config["matches"]["sprt"], study.names
    unit = "nElo" if settings["model"] == "normalized" else "Elo"
    low, high = (spoken().number(f"{settings[key]:+g} {unit}") for key in ("elo0", "elo1"))
    reading = tr(_DECISIONS[test.decision], first=first, second=second, low=low, high=high)
    row = settings | {"model": phrase(tr, _MODELS[settings["model"]])} | _pentanomial_cells(test.pentanomial)
    row |= {"llr": test.llr, "lower": test.lower, "upper": test.upper}
    row["decision"] = phrase(lambda: str(test.decision or tr("none")))
    columns = [Column("model", tr("Model")), *_pentanomial_columns(), Column("llr", "LLR", fixed(2))]
    columns += [Column("lower", tr("Lower"), fixed(2)), Column("upper", tr("Upper"), fixed(2))]
    columns.append(Column("decision", tr("Decision")))
    note = tr("Error rates: alpha {alpha:g}, beta {beta:g}. An early stop biases the Elo.", **settings)
    return Table("sprt", tr("Sequential probability ratio test"), reading, pd.DataFrame([row]), columns, note)
