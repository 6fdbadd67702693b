"""Alvaro: minimax with a memo, on the product's engine. The paper's "with DP" counts the memo's misses."""

from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import chess
import pandas as pd

import engine
from experiments.comparison import Comparison, Computed, Values
from experiments.exhibits import MARK_NOTE, pair_cells, pair_columns
from experiments.paper import Paper, Work
from harness.figures.chart import Chart
from harness.figures.style import legend_below, new_figure, series
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.page import Section
from harness.report.exhibits.table import Column, Table


class Game(NamedTuple):
    depth: int
    computer: chess.Color
    moves: str


GAMES = {
    1: Game(3, chess.BLACK, "e4 Nf6 e5 Ne4 d3 Nc5 d4 Ne4 Nf3 Nc6"),
    2: Game(3, chess.WHITE, "Nf3 d5 Nc3 Nf6 Ne5 Bf5 Nb5 c6 Nd4 c5"),
    3: Game(4, chess.BLACK, "e4 Nc6 d4 e6 Nf3 Nf6 e5 Nd5 c4 Bb4"),
    4: Game(4, chess.WHITE, "Nf3 d5 e3 Nc6 Bb5 Bd7 Nc3 e6 Bxc6 Bxc6"),
}
_DEPTHS = (3, 4)
_TURNS = {**{f"t{turn}": str(turn) for turn in range(1, 6)}, "total": "Total"}
_TOTALS = {f"g{number}.total.{side}" for number in GAMES for side in ("noDP", "DP")}
_FOLLOWS = "Follows from the unexplained count of game 3, turn 1."
_NOTES = {
    ("calls", "g1.total.DP"): "Erratum: the five printed counts above it add up to our total.",
    ("calls", "g3.t1.DP"): "Unexplained. The count without the memo matches, so the position is the same.",
    ("calls", "g3.t3.DP"): "Unexplained. The counts of the turns before and after it match.",
    ("calls", "g3.total.DP"): "Follows from the unexplained counts of game 3, turns 1 and 3.",
    ("efficiency", "g1.t5"): "Erratum: the last digit is missing. The two printed counts give our value.",
    ("efficiency", "g2.t2"): "Erratum: the two printed counts give our value.",
    ("efficiency", "g3.t1"): _FOLLOWS,
    ("efficiency", "g3.total"): _FOLLOWS,
    ("text", "mean.d4"): _FOLLOWS,
}


def measure(work: Work) -> pd.DataFrame:
    """A row for each of the computer's turns. The games follow the printed moves, whatever our search prefers."""
    rows = []
    for number, game in work.track(list(GAMES.items()), "alvaro"):
        plain = engine.Searcher(algorithm="minimax", depth=game.depth)
        memo = engine.Searcher(algorithm="minimax", depth=game.depth, table="memo", keep="game")
        board = chess.Board()
        for san in game.moves.split():
            if board.turn == game.computer:
                without, with_ = plain.search(board), memo.search(board)
                place = {"game": number, "depth": game.depth, "turn": board.fullmove_number}
                calls = {"plain": without.nodes, "calls": with_.nodes, "misses": with_.nodes - with_.table_hits}
                rows.append(place | calls)
            board.push_san(san)
    return pd.DataFrame(rows)


def values(turns: pd.DataFrame) -> Values:
    found: dict[tuple[str, str], Any] = {}
    for number in GAMES:
        game = turns[turns["game"] == number]
        parts = {f"t{turn}": rows for turn, rows in game.groupby("turn")} | {"total": game}
        for turn, rows in parts.items():
            found["calls", f"g{number}.{turn}.noDP"] = int(rows["plain"].sum())
            found["calls", f"g{number}.{turn}.DP"] = int(rows["misses"].sum())
            found["efficiency", f"g{number}.{turn}"] = _truncated(_saving(rows, "misses"))
    for depth in _DEPTHS:
        found["text", f"mean.d{depth}"] = _truncated(_mean_saving(turns, depth, "misses"))
    return {key: Computed(value, _NOTES.get(key, "")) for key, value in found.items()}


def _saving(turns: pd.DataFrame, counted: str) -> Fraction:
    return 100 - Fraction(100 * int(turns[counted].sum()), int(turns["plain"].sum()))


def _mean_saving(turns: pd.DataFrame, depth: int, counted: str) -> Fraction:
    """As in the paper: the mean of the games' savings, not the saving in their sum."""
    savings = [_saving(game, counted) for _, game in turns[turns["depth"] == depth].groupby("game")]
    return sum(savings, Fraction()) / len(savings)


def _truncated(percent: Fraction) -> Decimal:
    """The paper cuts its percentages off after two decimals, and does not round."""
    return Decimal(int(100 * percent)).scaleb(-2)


def sections(turns: pd.DataFrame, comparison: Comparison) -> list[Section]:
    method = (
        "The engine searches the position before each of the computer's moves in the paper's four games, with "
        "algorithm: minimax, and again with table: memo and keep: game. The memo's key is the placement, the side to "
        "move and the remaining depth; it stores leaves too, and lasts through a game. Without DP is our nodes. With "
        "DP is our nodes minus table hits. The paper does not state that rule: it is the one that gives its counts."
    )
    tables = [*(_calls_table(depth, comparison) for depth in _DEPTHS), _efficiency_table(comparison)]
    return [
        Section("The paper's tables", [*tables]),
        Section("The saving in calls", [_saving_table(turns, comparison), _saving_chart(turns, comparison)]),
        Section("Method", [method, _turns_table(turns)]),
    ]


def _calls_table(depth: int, comparison: Comparison) -> Table:
    rows: list[dict[str, Any]] = [{"turn": label} for label in _TURNS.values()]
    columns = [Column("turn", "Turn")]
    for number in (number for number, game in GAMES.items() if game.depth == depth):
        for side, words in (("noDP", "without DP"), ("DP", "with DP")):
            columns += pair_columns(f"g{number}_{side}", f"Game {number}, {words}", count)
            for row, turn in zip(rows, _TURNS, strict=True):
                row |= pair_cells(f"g{number}_{side}", comparison.cells["calls", f"g{number}.{turn}.{side}"])
    reading = "With DP counts only the calls that the memo could not answer."
    title = f"Calls of minimax at depth {depth}"
    return Table(f"calls_depth_{depth}", title, reading, pd.DataFrame(rows), columns, MARK_NOTE)


def _efficiency_table(comparison: Comparison) -> Table:
    rows: list[dict[str, Any]] = [{"turn": label} for label in _TURNS.values()]
    columns = [Column("turn", "Turn")]
    for number in GAMES:
        columns += pair_columns(f"g{number}", f"Game {number}", "{:g}".format)
        for row, turn in zip(rows, _TURNS, strict=True):
            row |= pair_cells(f"g{number}", comparison.cells["efficiency", f"g{number}.{turn}"])
    reading = "The share by which the count with DP is smaller, cut off after two decimals as in the paper."
    return Table("efficiency", "Efficiency (%)", reading, pd.DataFrame(rows), columns, MARK_NOTE)


def _saving_table(turns: pd.DataFrame, comparison: Comparison) -> Table:
    data = pd.DataFrame(
        {
            "depth": depth,
            **pair_cells("misses", comparison.cells["text", f"mean.d{depth}"]),
            "calls_mean": float(_mean_saving(turns, depth, "calls")),
            "calls_total": float(_saving(turns[turns["depth"] == depth], "calls")),
        }
        for depth in _DEPTHS
    )
    columns = [Column("depth", "Depth", str), *pair_columns("misses", "Hits left out", fixed(2))]
    columns += [Column(f"calls_{way}", way.capitalize(), fixed(2), "Every call counted") for way in ("mean", "total")]
    reading = "A call that the memo answers is still a call. Counting those, it saves {:.2f}% and {:.2f}% of all calls."
    note = (
        "Two games a depth, of five searches each. The paper takes the mean of the two games' savings; Total is the "
        f"saving in their sum. A hit at a leaf saves no call, but does save an evaluation. {MARK_NOTE}"
    )
    title = "The claimed saving and the saving in calls (%)"
    return Table("saving", title, reading.format(*data["calls_total"]), data, columns, note)


def _saving_chart(turns: pd.DataFrame, comparison: Comparison) -> Chart:
    figure, panels = new_figure(1, len(GAMES), 3.2, sharey=True)
    handles = {}
    for axes, (number, game) in zip(panels, GAMES.items(), strict=True):
        own = turns[turns["game"] == number]
        printed = [float(comparison["efficiency", f"g{number}.t{turn}"].printed) for turn in own["turn"]]
        ring: dict[str, Any] = series(1) | {"linestyle": "none", "markersize": 9}
        handles["Printed"] = axes.plot(own["turn"], printed, **ring)[0]
        for label, counted, style in (("Hits left out", "misses", 0), ("Every call counted", "calls", 2)):
            handles[label] = axes.plot(own["turn"], 100 * (1 - own[counted] / own["plain"]), **series(style))[0]
        axes.set(xlabel="Turn", xticks=own["turn"], xlim=(0.5, 5.5), ylim=(-4, 80))
        axes.set_title(f"Game {number}, depth {game.depth}", fontsize=10)
    panels[0].set_ylabel("Saving (%)")
    legend_below(figure, handles)
    reading = "At depth 3 nearly every hit is a leaf, which has no calls below it to save."
    return Chart("saving_by_turn", "What the memo saves, by the two ways of counting", reading, figure)


def _turns_table(turns: pd.DataFrame) -> Table:
    columns = [Column(key, key.capitalize(), str) for key in ("game", "depth", "turn")]
    columns.append(Column("plain", "Calls", count, "No memo"))
    columns += [Column("calls", "Calls", count, "Memo"), Column("misses", "Misses", count, "Memo")]
    return Table("searches", "Our searches", "Everything above is computed from these counts.", turns, columns)


def _kind(table: str, cell: str) -> str:
    return "percentages" if table != "calls" else "totals" if cell in _TOTALS else "counts"


PAPER = Paper(
    "Alvaro: minimax with a memo",
    "Devin Alvaro, “Pemrograman Dinamis untuk Optimisasi Algoritma Minimax pada AI Catur”, 2017",
    measure,
    values,
    sections,
    _kind,
    "A cell's id names the game, the turn and the count: g3.t1.DP is game 3, the computer's turn 1, with DP, the "
    "paper's dynamic programming or memo. noDP is without it, total is all five turns, and mean.d3 is the mean "
    "efficiency at depth 3.",
)
