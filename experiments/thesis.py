"""The thesis chapter: alpha-beta with and without killers. It prints a design and no results, so we run the design."""

import math
from typing import Any, NamedTuple

import chess
import pandas as pd
from markupsafe import Markup

import engine
import harness
from experiments.comparison import CLAIM, Comparison, Computed, Span, Values
from experiments.paper import Paper, Work
from harness.config.experiment import ConfigSource, shipped_folder
from harness.report.analysis.savings import saving_of
from harness.report.analysis.searches import COSTS, Searches, Unit
from harness.report.analysis.study import study_of
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.page import Section
from harness.report.exhibits.table import Column, Table, frame
from harness.report.topics.cost import nodes_by_depth, time_by_depth
from harness.report.topics.savings import KILLER_NOTE, like_for_like, match_savings, saving_by_depth
from harness.store.reader import Run

CONFIG: ConfigSource = shipped_folder() / "killer.yaml"
"""By its path, so that a user's own `killer.yaml` in the working folder cannot stand in for it."""
_RUN = "run"
_SCHEMES = ("weighted", "recent")


class Measured(NamedTuple):
    run: Run
    schemes: pd.DataFrame
    """By depth: what each killer scheme saves on the run's test positions."""


def measure(work: Work) -> Measured:
    run = harness.run(CONFIG, work.folder / _RUN, workers=work.workers, quiet=work.quiet)
    study = study_of(run)
    rows = []
    for comparison in work.track(study.comparisons, "thesis, recent killers"):
        depth = comparison.variant["depth"]
        plain, weighted = (study.positions.rows[study.positions.rows["entrant"] == name] for name in comparison.names)
        textbook = engine.Searcher(depth=depth, killer="recent")
        recent = plain.assign(nodes=[textbook.search(chess.Board(fen)).nodes for fen in plain["fen"]])
        rows.append({"depth": depth, **_savings({"off": plain, "weighted": weighted, "recent": recent})})
    return Measured(run, frame(rows))


def _savings(by_scheme: dict[str, pd.DataFrame]) -> dict[str, Any]:
    named = [rows[["position_id", "cluster", "nodes"]].assign(entrant=name) for name, rows in by_scheme.items()]
    searches = Searches(pd.concat(named).assign(time_ns=math.nan), list(by_scheme), Unit.POSITIONS)
    cells: dict[str, Any] = {"positions": searches.count("off")}
    for scheme in _SCHEMES:
        found = searches.paired("off", scheme, "nodes")
        cells |= {f"{scheme}_saving_percent": found.saving, f"{scheme}_dearer": found.more}
    return cells | {"recent_over_weighted_percent": searches.paired(*_SCHEMES, "nodes").saving}


def values(measured: Measured) -> Values:
    study = study_of(measured.run)
    found = {}
    for comparison in study.comparisons:
        for cost in COSTS:
            saving = saving_of(study.positions, comparison, cost)
            size = study.positions.count(comparison.names[0])
            note = f"The saving is {saving.value:.1f}% over the same {size} positions. The chapter prints no result."
            found[CLAIM, f"{cost}.d{comparison.variant['depth']}"] = Computed(Span(saving.low, saving.high), note)
    return found


def sections(measured: Measured, _comparison: Comparison) -> list[Section]:
    study = study_of(measured.run)
    method = (
        "The chapter asks what killers save in mean nodes and time per move at depths 2 to 5, in games between "
        "randomly paired entrants. The shipped killer config is that design. The chapter leaves some things open, "
        "and we settle them: a new killer has weight 1, the heavier killer goes first, and the store starts empty "
        "for each move. The evaluation, the openings, the number of games and the test positions are ours too."
    )
    link = Markup('<p class="prose"><a href="{}/report/index.html">The run\'s full report</a> has the rest.</p>')
    return [
        Section("The chapter's measure", [match_savings(study), nodes_by_depth(study), time_by_depth(study)]),
        Section("Like for like", [like_for_like(study), saving_by_depth(study), KILLER_NOTE]),
        Section("Weighted and recent killers", [_schemes_table(measured.schemes)]),
        Section("Method", [method, link.format(_RUN)]),
    ]


def _schemes_table(data: pd.DataFrame) -> Table:
    columns = [Column("depth", "Depth", str), Column("positions", "Positions", count)]
    for scheme in _SCHEMES:
        group = f"{scheme.capitalize()} against none"
        columns.append(Column(f"{scheme}_saving_percent", "Saving %", fixed(1), group, interval=True))
        columns.append(Column(f"{scheme}_dearer", "Dearer", count, group))
    key = "recent_over_weighted_percent"
    columns.append(Column(key, "Saving %", fixed(1), "Recent against weighted", interval=True))
    reading = (
        f"The textbook scheme needs clearly fewer nodes than the chapter's at {(data[f'{key}_low'] > 0).sum()} of "
        f"{len(data)} depths, and clearly more at {(data[f'{key}_high'] < 0).sum()}."
    )
    note = (
        "Weighted is the chapter's scheme, in which a stale heavy killer can keep new ones out. Recent keeps each "
        "ply's last two cut-off moves. Savings are in total nodes over the run's test positions; Dearer counts the "
        "positions that cost more with killers. Intervals rest on the pairs of games that the positions came from."
    )
    return Table("killer_schemes", "Nodes saved by two killer schemes", reading, data, columns, note)


PAPER = Paper(
    "The thesis: alpha-beta with and without killers",
    "“Bab III: Metodologi Penelitian dan Perancangan”, the method chapter of a thesis; it names no author",
    measure,
    values,
    sections,
)
