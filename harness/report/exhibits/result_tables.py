"""Tables of who won: standings and ratings, the crosstable, each pairing's Elo, and SPRT."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from harness.report.analysis import strength
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.table import Column, Table, spread
from harness.stats.sprt import Hypothesis, SequentialTest

_CROSSTABLE_LIMIT = 60


def results(study: Study) -> Table | None:
    if study.run.games.empty:
        return None
    standings = strength.standings(study)
    ratings = [standing.rating for standing in standings if standing.rating]
    data = pd.DataFrame(
        {key: value for key, value in standing._asdict().items() if key != "rating"}
        | spread("elo", strength.interval_of(standing.rating))
        | {"group": standing.rating and standing.rating.group}
        for standing in standings
    )
    columns = [
        Column("entrant", "Entrant"),
        *(Column(key, key.capitalize(), count) for key in ("games", "wins", "draws", "losses")),
    ]
    columns += [Column("forfeits", "Forfeits", count)] if data["forfeits"].any() else []
    columns += [Column("score_percent", "Score (%)", fixed(1)), Column("elo", "Elo [95%]", fixed(0), interval=True)]
    top = standings[0]
    reading = f"{top.entrant} rates highest, scoring {top.score_percent:.1f}% in {top.games:,} games."
    note = "Ratings are maximum-likelihood estimates with mean 0; intervals treat a pair of games as one observation."
    if any(rating.regularised for rating in ratings):
        note += (
            " A clean sweep has no finite rating, so one virtual draw per entrant is added: the gap may be far larger."
        )
    if (groups := len({rating.group for rating in ratings})) > 1:
        columns.append(Column("group", "Group", count))
        reading = f"No games connect these {groups} groups: compare ratings within a group only."
    if len(ratings) < len(standings):
        note += " An entrant that no games connect to the others has no rating."
    return Table("results", "Results by entrant", reading, data, columns, note)


@dataclass(frozen=True)
class _ScoreCell:
    score: strength.Score

    def __str__(self) -> str:
        """For the CSV, as a spreadsheet would read 3/4 as a date."""
        return f"{self.score.points:.10g} of {self.score.games}"

    def fraction(self) -> str:
        return f"{self.score.points:.10g}/{self.score.games}"


def crosstable(study: Study) -> Table | None:
    if study.run.games.empty or len(study.names) > _CROSSTABLE_LIMIT:
        return None
    scores = {pairing: _ScoreCell(score) for pairing, score in strength.head_to_head(study).items()}
    numbered = list(enumerate(study.names, 1))
    data = pd.DataFrame(
        {"number": number, "entrant": name, **{f"against_{at}": scores.get((name, other)) for at, other in numbered}}
        for number, name in numbered
    )
    columns = [Column("number", "#", count), Column("entrant", "Entrant")]
    columns += [Column(f"against_{at}", str(at), _ScoreCell.fraction) for at, _ in numbered]
    return Table(
        "crosstable", "Crosstable", "Each cell is the row's points out of its games against the column.", data, columns
    )


def _pentanomial_cells(counts: list[int]) -> dict[str, Any]:
    return {"pairs": sum(counts), "pentanomial": " ".join(map(str, counts))}


def _pairing_row(pairing: strength.Pairing) -> dict[str, Any]:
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
        "verdict": str(elo),
        "note": elo.note,
    }


def pairings(study: Study) -> Table | None:
    found = strength.by_pairing(study)
    if not found:
        return None
    data = pd.DataFrame(map(_pairing_row, found))
    columns = [Column("entrant", "Entrant"), Column("opponent", "Opponent"), Column("pairs", "Pairs", count)]
    columns += [Column("pentanomial", "Pentanomial", str), Column("verdict", "Elo (95%)", str)]
    columns += [Column("nelo", "nElo", fixed(1)), Column("los_percent", "LOS (%)", fixed(1))]
    clear = sum(pairing.is_clear for pairing in found)
    reading = f"In {clear} of {len(data)} pairings, the likelihood of superiority (LOS) is beyond 2.5% or 97.5%."
    note = (
        "The pentanomial counts the pairs in which the entrant scored 0, ½, 1, 1½ and 2 points. Repeated pairs count "
        "once, and single games not at all. Where every pair ended alike, the interval is an exact bound. With fewer "
        "than about 30 pairs, the other intervals are too narrow."
    )
    return Table("pairings", "Strength by pairing", reading, data, columns, note)


def sprt(study: Study, test: SequentialTest) -> Table:
    settings, (first, second) = study.run.config["matches"]["sprt"], study.names
    unit = "nElo" if settings["model"] == "normalized" else "Elo"
    low, high = (f"{settings[key]:+g} {unit}" for key in ("elo0", "elo1"))
    reading = {
        Hypothesis.H1: f"H1 is accepted: the lead of {first} over {second} is {high} rather than {low}.",
        Hypothesis.H0: f"H0 is accepted: the lead of {first} over {second} is {low} rather than {high}.",
        None: f"No decision yet between a lead of {low} and {high} for {first} over {second}.",
    }[test.decision]
    row = settings | _pentanomial_cells(test.pentanomial)
    row |= {"llr": test.llr, "lower": test.lower, "upper": test.upper, "decision": str(test.decision or "none")}
    columns = [Column("model", "Model"), Column("pairs", "Pairs", count), Column("pentanomial", "Pentanomial", str)]
    columns += [Column(key, title, fixed(2)) for key, title in (("llr", "LLR"), ("lower", "Lower"), ("upper", "Upper"))]
    note = f"Error rates: alpha {settings['alpha']:g}, beta {settings['beta']:g}. An early stop biases the Elo."
    columns.append(Column("decision", "Decision"))
    return Table("sprt", "Sequential probability ratio test", reading, pd.DataFrame([row]), columns, note)
