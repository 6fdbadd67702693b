"""The labels and phrases that several exhibits share."""

from collections.abc import Callable, Collection
from typing import Any

import pandas as pd

from harness.languages import later, sentences, tr
from harness.report.analysis.comparisons import Comparison
from harness.report.analysis.elos import Rated
from harness.report.analysis.searches import Searches, Unit
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import Format, count, significant
from harness.report.exhibits.table import Column, frame

_AND = later("{first} and {last}")
OWN_COUNT = " †"
"""Marks an entrant whose nodes are counted by its own rules."""
COST_NAMES = {"nodes": later("Nodes"), "time_ms": later("Time")}


def entrant_column(key: str = "label") -> Column:
    return Column(key, tr("Entrant"))


def per_move() -> list[tuple[str, str, Format]]:
    """Each cost, with its heading and format."""
    return [("nodes", tr("Nodes per move"), count), ("time_ms", tr("Time per move (ms)"), significant)]


def mark(study: Study, name: str) -> str:
    return OWN_COUNT if study.counts_own_nodes(name) else ""


def mark_note(study: Study) -> str:
    marked = any(map(study.counts_own_nodes, study.names))
    return tr("† The engine's own node count, which follows its own rules.") if marked else ""


def mcts_note(study: Study) -> str:
    """For wherever a mean depth is shown."""
    note = tr("The depth of MCTS is the length of its most visited line, so it does not compare with alpha-beta's.")
    return note if any(entrant.get("algorithm") == "mcts" for entrant in study.entrants) else ""


def side_labels(study: Study, comparison: Comparison) -> tuple[str, str]:
    """The base's and the variant's."""
    base, variant = (side + mark(study, name) for side, name in zip(comparison.sides, comparison.names, strict=True))
    return base, variant


def listed(items: list[str], most: float = 5, form: str = _AND) -> str:
    if len(items) > most + 1:
        items = [*items[: int(most)], tr("{n:,} more", n=len(items) - most)]
    return tr(form, first=", ".join(items[:-1]), last=items[-1]) if len(items) > 1 else "".join(items)


def one_of(names: list[str], most: int = 8) -> str:
    return listed(names, most, later("{first} or {last}"))


def by_entrant(study: Study, cells: Callable[[str], dict[str, Any]]) -> pd.DataFrame:
    """A row for each entrant. `label` is its name, marked if it counts its own nodes."""
    return frame({"entrant": name, **cells(name), "label": name + mark(study, name)} for name in study.names)


def extremes(data: pd.DataFrame, key: str, what: str, form: Callable[[float], str]) -> str:
    """A reading that names the lowest and the highest row."""
    rows = data.dropna(subset=key).sort_values(key, kind="stable")
    if rows.empty:
        return tr("There is nothing to compare yet.")
    low, high = (f"{form(rows[key].iloc[at])} ({rows['entrant'].iloc[at]})" for at in (0, -1))
    if len(rows) == 1:
        return tr("{what} is {value}.", what=what, value=low)
    if form(rows[key].iloc[0]) == form(rows[key].iloc[-1]):
        return tr("{what} is {value} for every entrant.", what=what, value=form(rows[key].iloc[0]))
    return tr("{what} runs from {low} to {high}.", what=what, low=low, high=high)


def reference_of(group: Collection[Rated]) -> str:
    """What is 0 among the ratings of one whole group."""
    return next(iter(group)).reference or tr("the mean of the {n:,} entrants that games connect", n=len(group))


def rating_note(ratings: Collection[Rated]) -> str:
    """What they rest on."""
    pooled = tr(
        "Ratings are maximum-likelihood estimates from the games of all pairings, so the gap between two entrants "
        "can differ from the Elo of their own pairing."
    )
    bound = tr("After a clean sweep, only a bound is known: a plot shows it as an arrow.")
    virtual = tr("Some entrants won or lost every game, so virtual draws are added: gaps may be far larger.")
    return sentences(
        pooled if any(own.pooled for own in ratings) else None,
        bound if any(own.elo.is_bound for own in ratings) else None,
        virtual if any(own.regularised for own in ratings) else None,
    )


def source_note(searches: Searches) -> str:
    if searches.unit == Unit.POSITIONS:
        return tr("All are measured on the same test positions.")
    return tr("Each entrant is measured on the moves of its own games.")


def unit_note(study: Study, searches: Searches) -> str:
    """What a cluster is."""
    rows = searches.rows
    if searches.unit == Unit.MOVES:
        return (
            tr("The unit of the intervals is a game.")
            if not study.has_pairs
            else tr("The unit of the intervals is a pair of games.")
        )
    if rows["pair_id"].notna().any() and not study.is_self_play:
        return tr("The unit of the intervals is the pair of games that a position came from.")
    if rows["cluster"].nunique() < rows["fen"].nunique():
        return tr("The unit of the intervals is the game that a position came from.")
    return tr("The unit of the intervals is a position.")
