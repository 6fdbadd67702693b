"""The words for imported games, of which only what their files say is known."""

from collections import Counter
from collections.abc import Iterator

from harness.languages import later, sentences, tr, tr_n
from harness.players.imported import IMPORTED
from harness.report.analysis import strength
from harness.report.analysis.study import MOST_RATED, RunStudy
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Tables, Topic, always
from harness.report.exhibits.wording import entrant_column, listed
from harness.report.topics import endings, results
from harness.store.manifest import is_chess960

_MOST_NAMED, _MOST_ACTIVE = 12, 50
_SKIPPED = {
    "variant": later("{n:,} of a variant of chess"),
    "unfinished": later("{n:,} without a result"),
    "cut": later("{n:,} cut short"),
    "empty": later("{n:,} without moves"),
    "invalid": later("{n:,} with an error in the record"),
}


def overview(study: RunStudy) -> str:
    """What there is to say where no two players are the question."""
    scores = Counter(study.run.games["white_score"])
    totals = tr(
        "White won {white:,} of the games, Black won {black:,}, and {draws:,} were drawn.",
        white=scores[1],
        black=scores[0],
        draws=scores[0.5],
    )
    if study.is_crowd:
        return sentences(totals, tr("No ratings are estimated, as there are more than {n} players.", n=MOST_RATED))
    table = results.results(study)
    return sentences(totals, table.reading if table else "")


def players(study: RunStudy) -> Table:
    rows = sorted(strength.standings(study), key=lambda own: -own.games)
    data = frame(own._asdict() for own in rows).drop(columns="rating")
    titles = {"games": tr("Games"), "wins": tr("Wins"), "draws": tr("Draws"), "losses": tr("Losses")}
    columns = [entrant_column("entrant"), *(Column(key, title, count) for key, title in titles.items())]
    columns.append(Column("score_percent", tr("Score (%)"), fixed(1)))
    reading = tr("The median number of games of a player is {n:,g}.", n=data["games"].median())
    note = tr(
        "Those with the most games come first. The players met different opponents, so their scores do not rank them."
    )
    return Table("results", tr("Results by entrant"), reading, data, columns, note, most_rows=_MOST_ACTIVE)


def method(study: RunStudy) -> list[str]:
    return [sentences(*_source(study)), sentences(*_pairs(study)), sentences(*_measures(study))]


def _source(study: RunStudy) -> Iterator[str]:
    manifest = study.run.manifest
    record, named = manifest[IMPORTED], {name: name for name in study.names}
    named |= {name: f"{name} ({own})" for name, own in manifest["id_names"].items() if own != name}
    yield tr(
        "The games were imported from {files} on {date}.",
        files=listed([own["name"] for own in record["files"]], _MOST_NAMED),
        date=manifest["created"][:10],
    )
    if is_chess960(manifest):
        yield tr("The games are of Chess960.")
    if skipped := [tr(_SKIPPED[why], n=n) for why, n in record["skipped"].items()]:
        yield tr("Some games were left out: {counts}.", counts=listed(skipped))
    if len(named) <= _MOST_NAMED:
        yield tr_n(
            "The player is {names}.",
            "The players are {names}.",
            len(named),
            names=listed([*named.values()], _MOST_NAMED),
        )
    yield tr("Players are told apart by their names alone.")
    if len(controls := {own.get("tc") for own in study.entrants}) == 1 and (control := controls.pop()):
        yield tr("Every game gives its time control as {control}.", control=control)
    yield tr(
        "Every move was checked against the rules of chess, and the results are those that were recorded. The "
        "players' settings, the machines, and the rules for choosing openings and for ending games were not imported."
    )


def _pairs(study: RunStudy) -> Iterator[str]:
    games, paired = len(study.run.games), 2 * int((study.pairs["games"] == 2).sum())
    if paired == games:
        yield tr("All the games form pairs, in which two players played one opening twice, with colours swapped.")
    elif paired:
        yield tr(
            "Of the {n:,} games, {paired:,} form pairs, in which two players played one opening with colours swapped. "
            "Each other game counts as an observation of its own.",
            n=games,
            paired=paired,
        )
    else:
        yield tr("No pairs of games with one opening and swapped colours were found.")
    if alone := games - int(study.contests["games"].sum()):
        yield tr_n(
            "In {n:,} game both sides have the same name, so it says nothing of strength.",
            "In {n:,} games both sides have the same name, so they say nothing of strength.",
            alone,
        )


def _measures(study: RunStudy) -> Iterator[str]:
    if study.is_crowd:
        return
    if study.has_costs:
        yield tr("The costs of the moves are those that the games' comments give, and were not measured again.")
    if coarse := study.coarsely_timed:
        yield tr("The times of {names} are left out, because most of them are recorded as 0.", names=listed(coarse))
    if study.pairings:
        yield tr("Strength is given in Elo.")
        yield results.observation_note(study)
    if study.pairings or study.has_costs:
        yield tr(
            "Intervals are at 95%, and are not adjusted for the number of comparisons. A difference is called clear "
            "if its interval excludes equality."
        )


CROWD_TOPIC = Topic(
    "results",
    later("Results of the games"),
    [Tables(endings.terminations, in_terminal=always), Tables(players), Tables(endings.failures)],
)
"""It stands for all the topics that go through the entrants one by one."""
