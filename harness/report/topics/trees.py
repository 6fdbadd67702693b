"""The shape of the search trees, and how their size changes as a game goes on."""

import math
from collections import defaultdict
from typing import Any

import pandas as pd

from harness.figures.chart import Chart
from harness.figures.style import SERIES_A_PANEL, legend_below, legend_beside, log_scale, new_figure, series
from harness.languages import later, sentences, tr
from harness.languages.limits import limit_in_words
from harness.players.imported import IMPORTED
from harness.report.analysis import costs, trees
from harness.report.analysis.comparisons import fixed_depth
from harness.report.analysis.searches import COSTS
from harness.report.analysis.study import Study
from harness.report.exhibits.chart_parts import by_family, chunks, cut_note
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.topic import Plot, Tables, Topic
from harness.report.exhibits.vocabulary import COUNTERS
from harness.report.exhibits.wording import by_entrant, entrant_column, extremes, mark, mark_note, source_note

_MOST_COUNTERS = 4
_PHASES = {"opening": later("Opening"), "middlegame": later("Middlegame"), "endgame": later("Endgame")}
_MOST_PANELS = 12


def tree_shape(study: Study) -> Table | None:
    searches = study.fairest
    data = by_entrant(study, lambda name: trees.shape_of(study, name)._asdict())
    if not data["searches"].any():
        return None
    columns = [
        entrant_column(),
        Column("searches", tr("Searches"), count),
        Column("branching_factor", tr("Effective branching"), fixed(2)),
        Column("first_move_cutoff_percent", tr("First-move cut-offs (%)"), fixed(1)),
        Column("table_hit_percent", tr("Table hits (%)"), fixed(1)),
        Column("times_minimal_tree", tr("Times the minimal tree"), significant),
    ]
    counters = trees.counters_of(study)
    data = data.assign(**{f"mean_{counter}": means for counter, means in counters.items()})
    if len(counters) <= _MOST_COUNTERS:
        columns += [
            Column(f"mean_{own}", tr(COUNTERS.get(own, own)), significant, tr("Mean per search")) for own in counters
        ]
    note = tr(
        "Effective branching is the geometric mean of the depth-th root of nodes. Cut-offs "
        "by the first move are a share of all cut-offs, and hits a share of probes. The minimal tree is estimated by "
        "Knuth and Moore's formula for a uniform tree, with the root's number of legal moves as the branching factor; "
        "checks and transpositions can take a real search below 1. Both need a fixed depth."
    )
    note = sentences(source_note(searches), note, mark_note(study))
    reading = extremes(data, "branching_factor", tr("The effective branching factor"), fixed(2))
    if data["branching_factor"].isna().all():
        reading = extremes(
            data, "first_move_cutoff_percent", tr("The percentage of cut-offs by the first move"), fixed(1)
        )
    idle = bool(data[["branching_factor", "first_move_cutoff_percent"]].isna().all(axis=None))
    return Table("tree_shape", tr("Shape of the search trees"), reading, data, columns, note, idle=idle)


def cost_by_phase(study: Study) -> Table | None:
    searches = study.fairest
    if not searches or not study.has_costs:
        return None

    def cells(name: str) -> dict[str, Any]:
        row: dict[str, Any] = {}
        for phase in _PHASES:
            inside = searches.column(name, "phase") == phase
            row[f"{phase}_searches"] = inside.sum()
            row |= {f"{phase}_mean_{cost}": searches.column(name, cost)[inside].mean() for cost in COSTS}
        return row

    data = by_entrant(study, cells)
    parts = (
        ("searches", tr("Searches"), count),
        ("mean_nodes", tr("Nodes"), count),
        ("mean_time_ms", tr("Time (ms)"), significant),
    )
    seen = [phase for phase in _PHASES if data[f"{phase}_searches"].any()]
    columns = [
        Column(f"{phase}_{key}", title, form, tr(_PHASES[phase])) for phase in seen for key, title, form in parts
    ]
    cost = "time_ms" if searches.has("time_ms") else "nodes"
    times = pd.DataFrame({phase: data[f"{phase}_mean_{cost}"] for phase in _PHASES})
    slowest = times.dropna(how="all").idxmax(axis=1).value_counts()
    fields = {"phase": tr(_PHASES[slowest.index[0]]).lower(), "n": slowest.iloc[0], "total": slowest.sum()}
    reading = tr("The {phase} takes longest for {n} of {total} entrants.", **fields)
    if cost == "nodes":
        reading = tr("The {phase} takes the most nodes for {n} of {total} entrants.", **fields)
    note = tr(
        "Means per move. The endgame has six pieces or fewer besides kings and pawns; before that, the opening is the "
        "first ten moves."
    )
    note = sentences(source_note(searches), note, mark_note(study))
    return Table(
        "cost_by_phase",
        tr("Cost by phase of the game"),
        reading,
        data,
        [entrant_column(), *columns],
        note,
        idle=len(seen) < 2,
    )


def nodes_by_ply(study: Study) -> Chart | None:
    """Median nodes per move as the games go on."""
    searches = study.matches
    by_limit = defaultdict(list)
    for entrant in study.entrants:
        if not entrant["nodes"] and searches.column(entrant["entrant"], "nodes").gt(0).any():
            by_limit["" if entrant["kind"] == IMPORTED else limit_in_words(entrant)].append(entrant)
    if not by_limit:
        return None
    groups = [(limit, chunk) for limit, members in by_limit.items() for chunk in chunks(members)]
    shown, families = groups[:_MOST_PANELS], list(by_family([e for members in by_limit.values() for e in members]))
    one_legend = len(families) <= SERIES_A_PANEL
    columns = 2 if one_legend and len(shown) > 1 else 1
    rows = math.ceil(len(shown) / columns)
    figure, panels = new_figure(rows, columns, 0.6 + 2.2 * rows if rows > 1 else 3.4, sharex=True)
    handles = {}
    for axes, (limit, members) in zip(panels, shown, strict=False):
        for at, entrant in enumerate(members):
            medians = costs.median_nodes_by_ply(searches, entrant["entrant"])
            style = series(families.index(entrant["family"]) if one_legend else at)
            line = axes.plot(medians.index, medians, **style | {"markersize": style["markersize"] - 1.5})[0]
            handles[entrant["family"] + mark(study, entrant["entrant"])] = line
        axes.set_title(limit.capitalize() if fixed_depth(members[0]) else limit, fontsize=10)
        log_scale(axes, "y")
        if not one_legend:
            legend_beside(axes, handles)
            handles = {}
    for axes in panels[len(shown) :]:
        axes.set_visible(False)
    for axes in panels[len(shown) - columns : len(shown)]:
        axes.set_xlabel(tr("Plies after the opening"))
        axes.tick_params(labelbottom=True)
    figure.supylabel(tr("Median nodes per move"), fontsize=10)
    if one_legend:
        legend_below(figure, handles)
    reading = tr(
        "Medians over steps of {n} plies. Late points rest on the few games that last so long.", n=costs.PLY_STEP
    )
    return Chart("nodes_by_ply", tr("Nodes by ply"), sentences(reading, cut_note(len(shown), len(groups))), figure)


PLOT = Plot(nodes_by_ply, needs="games")
TOPIC = Topic("trees", later("Trees"), [Tables(tree_shape), Tables(cost_by_phase), PLOT])
