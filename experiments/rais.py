"""Rais: minimax against alpha-beta. The paper names no position or depth, so its claims are checked."""

from typing import Any

import chess
import numpy as np
import pandas as pd

import engine
from experiments import positions
from experiments.comparison import CLAIM, Comparison, Computed, Span, Values
from experiments.paper import Paper, Work
from harness.figures.chart import Chart
from harness.figures.style import GREY, legend_below, log_scale, new_figure, series
from harness.report.analysis.trees import minimal_tree
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.page import Section
from harness.report.exhibits.table import Column, Table

POSITIONS, DEPTH = 100, 4
"""At depth 4, minimax's counts are of the size that the paper prints."""
_WINDOWS = {"shared": "Window shared by the root's moves", "reset": "Window reset for each root move"}
_ORDERED = {"ordered_shared": "Captures first, window shared", "ordered_reset": "Captures first, window reset"}
"""The paper's order of moves is unknown. These show how much the ratio depends on it."""
_CURVES = {
    "minimax": "Minimax",
    "reset": "Alpha-beta, window reset",
    "shared": "Alpha-beta, window shared",
    "full_tree": "Uniform tree",
    "minimal_tree": "Minimal tree",
}


def measure(work: Work) -> pd.DataFrame:
    """A row for each position and depth."""
    depths = range(1, DEPTH + 1)
    minimax = {depth: engine.Searcher(algorithm="minimax", depth=depth, evaluation="rais") for depth in depths}
    alphabeta = {depth: engine.Searcher(algorithm="alphabeta", depth=depth, evaluation="rais") for depth in depths}
    ordered = {depth: engine.Searcher(depth=depth, evaluation="rais", captures="mvv_lva") for depth in depths}
    rows = []
    for fen in work.track(positions.sample_positions(POSITIONS), "rais"):
        board = chess.Board(fen)
        for depth in depths:
            full, pruned = minimax[depth].search(board), alphabeta[depth].search(board)
            nodes = {"minimax": full.nodes, "shared": pruned.nodes}
            nodes["reset"] = nodes_with_window_reset(board, alphabeta.get(depth - 1))
            nodes["ordered_shared"] = ordered[depth].search(board).nodes
            nodes["ordered_reset"] = nodes_with_window_reset(board, ordered.get(depth - 1))
            same = (full.move, full.score) == (pruned.move, pruned.score)
            rows.append({"fen": fen, "depth": depth, "legal_moves": full.legal_moves, **nodes, "same_result": same})
    return pd.DataFrame(rows)


def nodes_with_window_reset(board: chess.Board, below: engine.Searcher | None) -> int:
    """Each root move is a node, and `below` searches what follows it from a full window. `None` is depth 0."""
    nodes = 0
    for move in engine.legal_moves(board):
        child = board.copy(stack=False)
        child.push(move)
        child.clear_stack()  # Draws by history belong to the real root alone.
        child.halfmove_clock = 0
        nodes += 1 + (below.search(child).nodes if below and any(child.legal_moves) else 0)
    return nodes


def _ratios(searches: pd.DataFrame, window: str) -> "pd.Series[float]":
    deepest = searches[searches["depth"] == DEPTH]
    return deepest["minimax"] / deepest[window]


def values(searches: pd.DataFrame) -> Values:
    unknown = Computed(None, "The paper gives a rounded count, with no position or depth. See the claims on the ratio.")
    size = f"{searches['fen'].nunique()} positions"
    found = {
        ("text", "minimax"): unknown,
        ("text", "alphabeta"): unknown,
        (CLAIM, "same_result"): Computed(int((~searches["same_result"]).sum()), f"{size}, at depths 1 to {DEPTH}."),
        (CLAIM, "fewer_nodes"): Computed(float(_ratios(searches, "shared").min()), f"{size}."),
    }
    for window in _WINDOWS:
        ratios = _ratios(searches, window)
        span = Span(float(ratios.quantile(0.05)), float(ratios.quantile(0.95)))
        found[CLAIM, f"ratio.{window}"] = Computed(
            span, f"{size}, in our order of moves; the median is {ratios.median():.1f}."
        )
    return found


def sections(searches: pd.DataFrame, comparison: Comparison) -> list[Section]:
    printed = float(comparison[CLAIM, "ratio.shared"].printed)
    growth = _growth(searches)
    method = (
        "The paper reports about 900,000 positions for minimax and 60,000 for alpha-beta, and names no position or "
        f"depth. We take depth {DEPTH}, where minimax's counts are of that size. Its pseudocode has no "
        "root, so we search both ways: with one window for all root moves, as the engine does, and with a full window "
        "for each, counted as the root's moves plus a separate search below each. The evaluation is the rais preset, "
        f"and the order of moves is our base order, not that of the paper's move generator. {positions.METHOD}"
    )
    return [
        Section("The ratio", [_ratio_table(searches, printed), _ratio_chart(searches, printed)]),
        Section("Growth with depth", [_growth_table(growth, searches["fen"].nunique()), _growth_chart(growth)]),
        Section("Method", [method, _positions_table(searches)]),
    ]


def _ratio_table(searches: pd.DataFrame, printed: float) -> Table:
    points = {"min": 0, "p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95, "max": 1}
    rows = []
    for window, label in (_WINDOWS | _ORDERED).items():
        ratios = _ratios(searches, window)
        spread = {key: ratios.quantile(share) for key, share in points.items()}
        rows.append({"window": label, "positions": len(ratios), **spread, "below_printed": (ratios < printed).sum()})
    titles = ("Least", "5%", "25%", "Median", "75%", "95%", "Most")
    columns = [Column("window", "Alpha-beta"), Column("positions", "Positions", count)]
    columns += [Column(key, title, fixed(1), "Ratio") for key, title in zip(points, titles, strict=True)]
    columns.append(Column("below_printed", f"Below {printed:g}×", count))
    shared, reset = (_ratios(searches, window).quantile(0.5) for window in ("shared", "reset"))
    reading = (
        f"The median is {shared:.1f}× with a shared window and {reset:.1f}× with the window "
        f"reset; the paper's two counts give {printed:g}×."
    )
    note = (
        "The first two rows search in our base order, pawns first, and are the ones checked. The paper's order is that "
        "of its move generator; the last two rows show how far another order moves the ratio."
    )
    title = f"Minimax's nodes over alpha-beta's at depth {DEPTH}"
    return Table("ratio", title, reading, pd.DataFrame(rows), columns, note)


def _ratio_chart(searches: pd.DataFrame, printed: float) -> Chart:
    figure, (axes,) = new_figure(height=3.4)
    handles: dict[str, Any] = {}
    for at, (window, label) in enumerate(_WINDOWS.items()):
        ratios = np.sort(_ratios(searches, window))
        shares = 100 * np.arange(1, len(ratios) + 1) / len(ratios)
        handles[label] = axes.plot(ratios, shares, drawstyle="steps-post", markevery=0.1, **series(at))[0]
    axes.axvline(printed, color="black", linewidth=1)
    axes.annotate(f"The paper: {printed:g}×", (printed, 1.01), xycoords=("data", "axes fraction"), ha="center", size=9)
    axes.set(xlabel="Minimax's nodes / alpha-beta's nodes", ylabel="Positions at or below (%)", ylim=(0, 103))
    log_scale(axes, "x")
    legend_below(figure, handles)
    reading = "The ratio depends so much on the position and on the root's window that one figure says little."
    return Chart("ratio_spread", f"The spread of the ratio at depth {DEPTH}", reading, figure)


def _growth(searches: pd.DataFrame) -> pd.DataFrame:
    """Geometric means by depth. Both formulas take each position's own number of legal moves."""
    moves, depth = searches["legal_moves"].to_numpy(dtype=float), searches["depth"].to_numpy()
    full = sum(np.where(ply <= depth, moves**ply, 0) for ply in range(1, DEPTH + 1))
    nodes = searches.assign(full_tree=full, minimal_tree=minimal_tree(moves, depth)).set_index("depth")[list(_CURVES)]
    means: pd.DataFrame = nodes.apply(np.log).groupby("depth").mean().apply(np.exp).reset_index()
    return means


def _growth_table(growth: pd.DataFrame, size: int) -> Table:
    columns = [Column("depth", "Depth", str), *(Column(key, label, count) for key, label in _CURVES.items())]
    last = growth.iloc[-1]
    reading = f"At depth {DEPTH}, alpha-beta with a shared window searches {last['shared'] / last['minimal_tree']:.1f}"
    note = (
        f"Geometric means over {size} positions. With b as the root's number of legal moves, the uniform tree is "
        "b + ... + b^d, and the minimal tree is Knuth and Moore's best case, summed over plies in the same way. Both "
        "are estimates: a real tree does not branch evenly."
    )
    return Table("growth", "Nodes by depth", f"{reading} times the minimal tree.", growth, columns, note)


def _growth_chart(growth: pd.DataFrame) -> Chart:
    figure, (axes,) = new_figure()
    formula = {"color": GREY, "linewidth": 1.1, "zorder": 1}
    styles = [series(2), series(1), series(0), formula | {"linestyle": ":"}, formula | {"linestyle": (0, (8, 3))}]
    labels = _CURVES | {"full_tree": "Uniform tree, b + ... + b^d", "minimal_tree": "Minimal tree (Knuth and Moore)"}
    handles = {
        label: axes.plot(growth["depth"], growth[key], **style)[0]
        for (key, label), style in zip(labels.items(), styles, strict=True)
    }
    axes.set(xlabel="Depth (plies)", ylabel="Nodes (geometric mean)", xticks=growth["depth"])
    log_scale(axes, "y")
    legend_below(figure, handles)
    reading = "Minimax grows like the uniform tree. Alpha-beta with no move ordering is far from its best case."
    return Chart("nodes_by_depth", "Nodes by depth, against the two formulas", reading, figure)


def _positions_table(searches: pd.DataFrame) -> Table:
    columns = [Column("fen", "Position"), Column("legal_moves", "Moves", count), Column("minimax", "Minimax", count)]
    columns += [Column(window, window.capitalize(), count, "Alpha-beta's window") for window in _WINDOWS]
    deepest = searches[searches["depth"] == DEPTH]
    return Table("searches", f"Nodes at depth {DEPTH}", "The ratios come from these counts.", deepest, columns)


PAPER = Paper(
    "Rais: minimax against alpha-beta",
    "Asif Hummam Rais, “Kecerdasan Buatan Permainan Catur dengan Minimax dan Alpha-Beta Pruning”, 2019",
    measure,
    values,
    sections,
    lambda table, cell: "rounded counts",
)
