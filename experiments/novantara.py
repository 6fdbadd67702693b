"""Novantara and Suhana: a playable program. It prints no counts, and claims that levels 3 to 5 answer quickly."""

import chess
import numpy as np
import pandas as pd

import engine
from experiments import positions
from experiments.comparison import CLAIM, Comparison, Computed, Values
from experiments.paper import Paper, Work
from harness.figures.chart import Chart
from harness.figures.style import legend_below, log_scale, new_figure, series
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.page import Section
from harness.report.exhibits.table import Column, Table
from harness.store import machine

POSITIONS, LEVELS = 50, (3, 4, 5)


def measure(work: Work) -> pd.DataFrame:
    """A row for each position and level. Searches run one at a time, so that none slows another."""
    searchers = {
        (level, cutoff): engine.Searcher(depth=level, killer="shared", cutoff=cutoff, evaluation="novantara")
        for level in LEVELS
        for cutoff in ("strict", "normal")
    }
    rows = []
    for fen in work.track(positions.sample_positions(POSITIONS), "novantara"):
        for level in LEVELS:
            strict, normal = (searchers[level, cutoff].search(chess.Board(fen)) for cutoff in ("strict", "normal"))
            cost = {"time_ms": strict.time_ns / 1e6, "nodes": strict.nodes, "normal_nodes": normal.nodes}
            rows.append({"fen": fen, "level": level, **cost})
    return pd.DataFrame(rows)


def values(searches: pd.DataFrame) -> Values:
    found = {}
    for level, own in searches.groupby("level"):
        slowest = own["time_ms"].max()
        note = f"Timed on our compiled engine over {len(own)} positions; the slowest took {significant(slowest)} ms."
        found[CLAIM, f"level{level}"] = Computed(float(own["time_ms"].median()), note)
    return found


def sections(searches: pd.DataFrame, _comparison: Comparison) -> list[Section]:
    method = (
        "The paper prints no time and no count, so this measures its algorithm on our compiled engine, and says "
        "nothing of the speed of its Java program. A level is taken as a depth in plies. The search is negamax that "
        "cuts only when alpha is strictly above beta, with one store of killers for all plies and the novantara "
        "preset. The store's size of five, the order of the other moves, and the point at which the evaluation "
        f"changes are our choices. {positions.METHOD}"
    )
    rules = (
        "The paper's Table 4.2 lists 21 checks of the rules of chess. Each is a test of the compiled engine in the "
        "project's tests/engine/test_rules_checklist.py; this command does not run them."
    )
    return [
        Section("Reply times", [_times_table(searches), _times_chart(searches)]),
        Section("Method", [method, rules, _searches_table(searches)]),
    ]


def _times_table(searches: pd.DataFrame) -> Table:
    data = pd.DataFrame(
        {
            "level": level,
            "positions": len(own),
            "median_time_ms": own["time_ms"].median(),
            "p95_time_ms": own["time_ms"].quantile(0.95),
            "max_time_ms": own["time_ms"].max(),
            "median_nodes": own["nodes"].median(),
            "max_nodes": own["nodes"].max(),
            "strict_over_normal": own["nodes"].sum() / own["normal_nodes"].sum(),
        }
        for level, own in searches.groupby("level")
    )
    columns = [Column("level", "Level", str), Column("positions", "Positions", count)]
    for key, title in (("median", "Median"), ("p95", "95%"), ("max", "Slowest")):
        columns.append(Column(f"{key}_time_ms", title, significant, "Reply time (ms)"))
    columns += [Column("median_nodes", "Median", count, "Nodes"), Column("max_nodes", "Most", count, "Nodes")]
    columns.append(Column("strict_over_normal", "Strict / normal", fixed(2), "Nodes"))
    top = data.iloc[-1]
    reading = (
        f"At level {top['level']:.0f} the median reply takes {significant(top['median_time_ms'])} ms, and the strict "
        f"cut-off needs {top['strict_over_normal']:.2f} times the nodes of the usual one."
    )
    note = (
        f"Times are from one search each on {machine.cpu_model()}; nodes are the same on any machine. Strict / normal "
        "compares total nodes with those of a search that also cuts when alpha equals beta."
    )
    return Table("reply_times", "Cost of a reply by level", reading, data, columns, note)


def _times_chart(searches: pd.DataFrame) -> Chart:
    figure, (axes,) = new_figure(height=3.4)
    handles = {}
    for at, (level, own) in enumerate(searches.groupby("level")):
        shares = 100 * np.arange(1, len(own) + 1) / len(own)
        line = axes.plot(np.sort(own["time_ms"]), shares, drawstyle="steps-post", markevery=0.1, **series(at))
        handles[f"Level {level}"] = line[0]
    axes.set(xlabel="Reply time (ms)", ylabel="Positions answered (%)", ylim=(0, 103))
    log_scale(axes, "x")
    legend_below(figure, handles)
    reading = "The share of positions that each level answers within a given time, on our engine."
    return Chart("reply_time_spread", "The spread of reply times", reading, figure)


def _searches_table(searches: pd.DataFrame) -> Table:
    data = searches.pivot(index="fen", columns="level").reindex(searches["fen"].unique())
    data.columns = data.columns.map(lambda pair: "level{1}_{0}".format(*pair))
    columns = [Column("fen", "Position")]
    for level in LEVELS:
        columns.append(Column(f"level{level}_nodes", "Nodes", count, f"Level {level}"))
        columns.append(Column(f"level{level}_time_ms", "ms", significant, f"Level {level}"))
    return Table("searches", "Our searches", "Everything above is computed from these.", data.reset_index(), columns)


PAPER = Paper(
    "Novantara and Suhana: levels 3 to 5",
    "Panji Novantara and Nana Suhana, “Rancang Bangun Aplikasi Catur Menggunakan Algoritma Minimax Dengan Optimasi "
    "Alpha-Beta Pruning”",
    measure,
    values,
    sections,
)
