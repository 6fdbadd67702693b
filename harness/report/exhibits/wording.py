"""The labels and phrases that several exhibits share."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from engine.options import OPTIONS
from harness.config.sweeps import LIMIT_KEYS
from harness.report.analysis.design import Comparison, Described
from harness.report.analysis.savings import Rung
from harness.report.analysis.searches import Searches, Unit
from harness.report.analysis.study import Study
from harness.report.exhibits.table import Column

OWN_COUNT = " †"
"""Marks an entrant whose nodes are counted by its own rules."""
ENTRANT = Column("label", "Entrant")


def mark(study: Study, name: str) -> str:
    return OWN_COUNT if study.counts_own_nodes(name) else ""


def mark_note(study: Study) -> str:
    marked = any(map(study.counts_own_nodes, study.names))
    return f"{OWN_COUNT} The engine's own node count, which follows its own rules." if marked else ""


def mcts_note(study: Study) -> str:
    """For wherever a mean depth is shown."""
    note = " The depth of MCTS is the length of its most visited line, so it does not compare with alpha-beta's."
    return note * any(entrant.get("algorithm") == "mcts" for entrant in study.entrants)


def side_labels(study: Study, comparison: Comparison) -> tuple[str, str]:
    """The base's and the variant's."""
    base, variant = (side + mark(study, name) for side, name in zip(comparison.sides, comparison.names, strict=True))
    return base, variant


def limit_of(entrant: Described) -> str:
    """`4`, `20,000 nodes`, `100 ms` or `tc 10+0.1`: what stands under the heading Depth or Limit."""
    forms = zip(LIMIT_KEYS, ("{}", "{:,} nodes", "{:,} ms", "tc {}"), strict=True)
    return ", ".join(form.format(entrant[key]) for key, form in forms if entrant.get(key)) or "none"


def describe_step(step: Comparison) -> str:
    """`+ killer: recent`, or the new algorithm's name."""
    word = str(step.variant[step.option])
    if option := OPTIONS.get(step.option):
        word = option.word(option.read(step.variant[step.option]))
    if step.option == "algorithm":
        return word
    return f"+ {step.option}" if word == "on" else f"+ {step.option}: {word}"


def step_label(rung: Rung) -> str:
    return describe_step(rung.step) if rung.step else str(rung.foot["family"])


def by_entrant(study: Study, cells: Callable[[str], dict[str, Any]]) -> pd.DataFrame:
    """A row for each entrant. `label` is its name, marked if it counts its own nodes."""
    return pd.DataFrame([{"entrant": name, **cells(name), "label": name + mark(study, name)} for name in study.names])


def extremes(data: pd.DataFrame, key: str, what: str, form: Callable[[float], str]) -> str:
    """A reading that names the lowest and the highest row."""
    rows = data.dropna(subset=key).sort_values(key, kind="stable")
    if rows.empty:
        return "There is nothing to compare yet."
    low, high = (f"{form(rows[key].iloc[at])} ({rows['entrant'].iloc[at]})" for at in (0, -1))
    return f"{what} is {low}." if len(rows) == 1 else f"{what} runs from {low} to {high}."


def source_note(searches: Searches) -> str:
    return "On the same test positions." if searches.unit == Unit.POSITIONS else "On the moves of each entrant's games."


def resampled(searches: Searches) -> str:
    """What a cluster is."""
    rows = searches.rows
    if searches.unit == Unit.MOVES:
        return "pairs of games"
    if rows["pair_id"].notna().any():
        return "the pairs of games that the positions came from"
    grouped = rows["cluster"].nunique() < rows["fen"].nunique()
    return "the games that the positions came from" if grouped else "positions"
