"""The tables of the plug-ins: whether each kept its twin's score, and what it counted."""

import pandas as pd

from harness.report.analysis import plugins
from harness.report.analysis.design import fixed_depth
from harness.report.analysis.study import RunStudy
from harness.report.exhibits.numbers import count, significant
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.wording import source_note

ENTRANT = Column("entrant", "Entrant")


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
            "kept_score": _verdict(own),
        }
        for own in found
    ).astype(dict.fromkeys(("positions", "same_score", "same_move"), "Int64"))
    columns = [ENTRANT, Column("twin", "Twin"), Column("positions", "Positions", count)]
    columns += [Column("same_score", "Same score", count), Column("same_move", "Same move", count)]
    columns.append(Column("kept_score", "Kept the score"))
    note = (
        "A twin is the same entrant without the plug-in. One that keeps the score changes only the cost of a search. "
        "One that does not has changed the player, so fewer nodes are no gain until games or a judge show one."
    )
    return Table("plugins", "Plug-ins beside their twins", _reading(found), data, columns, note)


def counters(study: RunStudy) -> Table | None:
    found = plugins.counts(study)
    if not found:
        return None
    columns = [ENTRANT, Column("counter", "Counter"), Column("searches", "Searches", count)]
    columns += [Column("mean", "Mean", significant), Column("per_1000_nodes", "Per 1,000 nodes", significant)]
    first = found[0]
    reading = f"{first.entrant} counts {significant(first.mean)} {first.counter} in a search, on average."
    note = f"{source_note(study.fairest)} A counter is whatever the plug-in's own code adds to it."
    return Table("plugin_counters", "The plug-ins' counters", reading, pd.DataFrame(found), columns, note)


def _verdict(own: plugins.Twins) -> str:
    if own.positions:
        return "yes" if own.same_score == own.positions else "no"
    return "no twin" if own.twin is None else "no positions" if fixed_depth(own.entrant) else "no fixed depth"


def _reading(found: list[plugins.Twins]) -> str:
    sentences = []
    for name in dict.fromkeys(own.entrant["plugin"] for own in found):
        rows = [own for own in found if own.entrant["plugin"] == name]
        searches, same = sum(own.positions for own in rows), sum(own.same_score for own in rows)
        if not any(own.twin for own in rows):
            sentences.append(f"{name} has no twin to be compared with; write 'plugin: [off, {name}]'.")
        elif not searches:
            sentences.append(f"Whether {name} keeps the score needs test positions and a fixed depth.")
        elif same == searches:
            sentences.append(f"{name} kept the score in all {searches:,} searches.")
        else:
            sentences.append(f"{name} changed the score in {searches - same:,} of {searches:,} searches.")
    return " ".join(sentences)
