"""The paper's tables and figures, with the model and the real engine beside the printed values."""

from pathlib import Path
from typing import Any

import pandas as pd

from experiments.comparison import Comparison
from experiments.exhibits import MARK_NOTE, pair_cells, pair_columns, shown_data
from experiments.karuniawan.model_board import PRINTED_QUEEN, QUEEN
from experiments.karuniawan.trials import SEARCHED, TRIALS, Measured
from harness.figures.chart import Chart
from harness.figures.style import legend_below, new_figure, series, short_number
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.page import Section
from harness.report.exhibits.table import Column, Table

_PRINTED_TIMES = Path(__file__).with_name("printed_times.csv")
_FIGURES = {"6": "Figures 5 and 6", "7": "Figure 8"}
_LABELS = {"MX": "MX", "AB": "+AB", "AB+CH": "+CH", "TT": "+TT", "HH": "+HH"}
_KEY = (
    "Each method keeps those before it. MX: minimax; AB: alpha-beta; CH: root moves sorted by static score; TT: "
    "transposition table; HH: a reply recalled from the last search."
)
_TABLE, _LABEL, _MOVE = Column("table", "Table"), Column("label", "Method"), Column("move", "Move", str)
_METHOD = (
    "The paper's program did not play legal chess, so its counts come from a model of that program. Moves are "
    "pseudo-legal, with no castling, en passant or promotion, and the search goes on after a king is taken. Every "
    "move made in the search is a node. The evaluation is the paper's.",
    "Two rules come from a version of the first author's app: the order of each piece's directions, and a fault "
    "that drops a square from a rook's or queen's ray toward the h-file. Two were fitted to the tables: undoing a "
    "capture puts the victim at the end of its side's list of pieces, and alpha-beta cuts only at White's nodes, on a "
    "value strictly below the parent's best. A match shows that these rules account for the printed count; it is no "
    "independent confirmation of them.",
    "Table 7 starts from the position after 1.e4 d5 2.Qf3 dxe4 3.Qxe4 Nf6. That is a reconstruction, as our copy of "
    "the paper lacks its figures. Every game follows the paper's moves, whatever a search prefers.",
    "The engine's columns are legal chess, with the karuniawan preset and the ladder minimax, alphabeta, root_sort, "
    "table with keep: game, and recall. It has its own order of moves and cuts for both sides. Three of Table 7's four "
    "positions are checks, which leave it few legal moves, so its counts there are far smaller. A recalled "
    "reply was searched only one ply deep, and can be a blunder.",
)


def sections(measured: Measured, comparison: Comparison) -> list[Section]:
    ladder = pd.DataFrame(_beside_printed(row, comparison) for row in measured.ladder.to_dict("records"))
    exhibits = [make(ladder[ladder["table"] == table], table) for table in TRIALS for make in (_table, _chart)]
    return [
        Section("Tables 6 and 7", [*exhibits, _shares_table(ladder)]),
        Section("The table and history rows", [_memory_table(ladder)]),
        Section("Tables 1 and 4", [_branching_table(measured.branching, comparison), _queen_table(ladder)]),
        Section("Method", [*_METHOD]),
    ]


def _beside_printed(row: dict[Any, Any], comparison: Comparison) -> dict[str, Any]:
    cell = f"{row['method']}.{row['move']}"
    reply = comparison.cells[row["table"], f"{cell}.reply"] if row["method"] in SEARCHED else None
    nodes = pair_cells("nodes", comparison.cells[row["table"], f"{cell}.nodes"])
    replies = pair_cells("reply", reply, number=False) | {"reply_computed": row["reply"]}
    return row | {"label": _LABELS[row["method"]]} | nodes | replies


def _table(rows: pd.DataFrame, table: str) -> Table:
    columns = [_LABEL, _MOVE, Column("white", "White")]
    columns += [*pair_columns("reply", "Reply", None, "Model"), Column("engine_reply", "Engine", None, "Reply")]
    columns += [*pair_columns("nodes", "Nodes", count, "Model"), Column("engine_nodes", "Engine", count, "Nodes")]
    reading = "Model follows the rules of the paper's program. Engine is the same ladder in legal chess."
    note = f"{_KEY} The paper prints the same replies for every method; the first three are compared. {MARK_NOTE}"
    title = f"Table {table}: depth {TRIALS[table].depth}"
    return Table(f"table_{table}", title, reading, shown_data(rows, columns), columns, note)


def _chart(rows: pd.DataFrame, table: str) -> Chart:
    moves = rows.groupby("move")
    figure, panels = new_figure(1, len(moves), 3.2, sharey=True)
    styles = {
        "Printed": ("nodes_printed", series(1) | {"linestyle": "none", "markersize": 9}),
        "Model": ("nodes", series(0)),
        "Engine, legal chess": ("engine_nodes", series(2)),
    }
    for axes, (move, own) in zip(panels, moves, strict=True):
        places = range(len(own))
        handles = {label: axes.plot(places, own[key], **style)[0] for label, (key, style) in styles.items()}
        axes.set_xticks(places, own["label"], fontsize=7.5)
        axes.set_xlim(-0.4, len(own) - 0.6)
        axes.set_title(f"Move {move}: {own['white'].iloc[0]}", fontsize=10)
    panels[0].set_ylabel("Nodes")
    panels[0].yaxis.set_major_formatter(lambda value, _: short_number(value))
    legend_below(figure, handles)
    reading = f"The counts behind the paper's {_FIGURES[table]}. Small differences show only in the table above."
    return Chart(f"table_{table}_nodes", f"Nodes by method at depth {TRIALS[table].depth}", reading, figure)


def _shares_table(ladder: pd.DataFrame) -> Table:
    costs = {"time_ms": "Printed time", "nodes_printed": "Printed nodes", "nodes": "Model", "engine_nodes": "Engine"}
    timed = ladder.merge(pd.read_csv(_PRINTED_TIMES, dtype={"table": str}), on=["table", "method", "move"])
    totals = timed.groupby(["table", "label"], sort=False)[list(costs)].sum()
    data = (100 * totals / totals.groupby("table").transform("first")).add_suffix("_percent").reset_index()
    columns = [_TABLE, _LABEL, *(Column(f"{key}_percent", title, fixed(1)) for key, title in costs.items())]
    reading = "The paper's times are from a phone, so only their ratios can be compared."
    note = "Totals over a table's moves. Model and Engine are nodes."
    return Table("shares", "Each method's cost as a share of minimax's (%)", reading, data, columns, note)


def _memory_table(ladder: pd.DataFrame) -> Table:
    columns = [_TABLE, _LABEL, _MOVE, Column("nodes_printed", "Printed nodes", count)]
    columns += [
        Column(f"{state}_table_nodes", state.capitalize(), count, "Model's table") for state in ("empty", "full")
    ]
    columns.append(Column("root_moves", "Root moves", count))
    rows = ladder[~ladder["method"].isin(SEARCHED)]
    reading = (
        "Moves first transpose at the third ply, so at these depths an empty table saves no node. A table left full by "
        "an earlier search of the same position answers every root move at once."
    )
    note = (
        "Empty is a game that starts with an empty table; Full is the same game played again. The comparison takes "
        "Empty for every TT row and Full for every HH row: the paper itself puts its HH counts down to the table. "
        "From an empty table, HH recalls every second reply with no search."
    )
    return Table("memory", "An empty table and a full one", reading, shown_data(rows, columns), columns, note)


def _branching_table(branching: pd.DataFrame, comparison: Comparison) -> Table:
    rows = pd.DataFrame(
        row
        | pair_cells("X", comparison.cells["1", f"X{row['ply']}"])
        | pair_cells("Y", comparison.cells["1", f"Y{row['ply']}"])
        for row in branching.to_dict("records")
    )
    columns = [Column("ply", "Ply", str), Column("move", "Move"), *pair_columns("X", "X: moves", count)]
    columns += [*pair_columns("Y", "Y: product", count), Column("replies", "Replies", count)]
    columns.append(Column("perft", "Perft", count))
    reading = "Y multiplies the numbers of moves along one game. The real tree has Perft leaves at that depth."
    note = (
        "Our X is the number of legal moves that the mover chose from. The paper labels each X with the other side's "
        f"colour; Replies is that reading, and fits no better. All come from the engine. {MARK_NOTE}"
    )
    return Table("table_1", "Table 1: the size of the search", reading, shown_data(rows, columns), columns, note)


def _queen_table(ladder: pd.DataFrame) -> Table:
    rows = ladder.dropna(subset="printed_queen_nodes")
    columns = [_TABLE, _LABEL, _MOVE, Column("nodes_printed", "Printed nodes", count)]
    columns.append(Column("nodes", str(QUEEN), count, "Model's queen"))
    columns.append(Column("printed_queen_nodes", str(PRINTED_QUEEN), count, "Model's queen"))
    right, wrong = ((rows[key] == rows["nodes_printed"]).sum() for key in ("nodes", "printed_queen_nodes"))
    reading = (
        f"Erratum: Table 4 gives 27 × 25 as {PRINTED_QUEEN}. With a queen of {QUEEN}, {right} of these {len(rows)} "
        f"counts match; with {PRINTED_QUEEN}, {wrong} do."
    )
    note = "Minimax's counts do not depend on the evaluation, and are left out."
    return Table("queen", "Table 4: the queen's value", reading, shown_data(rows, columns), columns, note)
