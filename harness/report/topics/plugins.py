"""The plug-ins: whether each kept its twin's score, and what it counted."""

import pandas as pd

from engine.options.plugin_file import COLUMN_PREFIX
from harness.files.paths import without_folders
from harness.languages import later, phrase, sentences, tr
from harness.report.analysis import plugins
from harness.report.analysis.comparisons import fixed_depth
from harness.report.analysis.study import RunStudy
from harness.report.exhibits.numbers import count, significant
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.topic import Scope, Tables, Topic, always
from harness.report.exhibits.wording import entrant_column, source_note


def kept_scores(study: RunStudy) -> Table | None:
    found = plugins.twins(study)
    if not found:
        return None
    data = pd.DataFrame(
        {
            "entrant": own.entrant["entrant"],
            "twin": own.twin["entrant"] if own.twin else "",
            "positions": own.positions or None,
            "same_score": own.same_score if own.positions else None,
            "same_move": own.same_move if own.positions else None,
            "kept_score": phrase(_verdict, own),
        }
        for own in found
    ).astype(dict.fromkeys(("positions", "same_score", "same_move"), "Int64"))
    columns = [entrant_column("entrant"), Column("twin", tr("Twin")), Column("positions", tr("Positions"), count)]
    columns += [Column("same_score", tr("Same score"), count), Column("same_move", tr("Same move"), count)]
    columns.append(Column("kept_score", tr("Kept the score")))
    note = tr(
        "A twin is the same entrant without the plug-in. One that keeps the score changes only the cost of a search. "
        "One that does not has changed the player, so fewer nodes are no gain until games or a judge show one."
    )
    return Table(
        "plugins",
        tr("Plug-ins beside their twins"),
        _reading(found),
        data,
        columns,
        note,
        idle=not any(own.positions for own in found),
    )


def counters(study: RunStudy) -> Table | None:
    found = plugins.counts(study)
    if not found:
        return None
    columns = [entrant_column("entrant"), Column("counter", tr("Counter")), Column("searches", tr("Searches"), count)]
    columns += [Column("mean", tr("Mean"), significant), Column("per_1000_nodes", tr("Per 1,000 nodes"), significant)]
    names = [own.counter.removeprefix(COLUMN_PREFIX).replace("_", " ") for own in found]
    fields = {"entrant": found[0].entrant, "counter": names[0], "n": significant(found[0].mean)}
    reading = tr("For {entrant}, the counter “{counter}” reaches {n} in a search, on average.", **fields)
    note = sentences(source_note(study.fairest), tr("A counter is whatever the plug-in's own code adds to it."))
    return Table(
        "plugin_counters",
        tr("The plug-ins' counters"),
        reading,
        pd.DataFrame(found),
        columns,
        note,
        keys=2,
        worded={"counter": names},
    )


def _verdict(own: plugins.Twins) -> str:
    if own.positions:
        return tr("yes") if own.same_score == own.positions else tr("no")
    return (
        tr("no twin") if own.twin is None else tr("no positions") if fixed_depth(own.entrant) else tr("no fixed depth")
    )


def _reading(found: list[plugins.Twins]) -> str:
    names = dict.fromkeys(own.entrant["plugin"] for own in found)
    return sentences(*(_kept(name, [own for own in found if own.entrant["plugin"] == name]) for name in names))


def _kept(name: str, rows: list[plugins.Twins]) -> str:
    name = without_folders(name)
    searches, same = sum(own.positions for own in rows), sum(own.same_score for own in rows)
    if not searches:
        return tr("{name} was not compared with a twin at one depth on the same positions.", name=name)
    if same == searches:
        return tr("{name} kept the score in all {total:,} searches.", name=name, total=searches)
    return tr("{name} changed the score in {n:,} of {total:,} searches.", name=name, n=searches - same, total=searches)


TOPIC = Topic(
    "plugins",
    later("Plug-ins"),
    [
        Tables(kept_scores, Scope.REPORT_ONLY, in_terminal=always),
        Tables(counters, Scope.REPORT_ONLY, in_terminal=always),
    ],
)
