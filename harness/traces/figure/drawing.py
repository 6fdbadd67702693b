"""One tree, or two side by side, in black and white. All lengths are in points."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from engine import Options
from engine.constants import INFINITY, MAX_STATIC
from engine.options import LIMITS
from engine.result import mate_in
from harness.figures.style import plain
from harness.languages import later, sentences, tr
from harness.traces.figure.folding import Folding, Placed, fold, has_window, is_killer_hit
from harness.traces.nodes import Node, Outcome, Trace
from harness.traces.settings import in_force

_WIDTH, _TALLEST = 453, 660
"""Within A4's margins of 2.5 cm, with room for a caption."""
_GUTTER, _HEAD, _ROW, _LINE = 12, 62, 13.0, 10.5
_BOX_WIDTH, _BOX_HEIGHT, _NARROWEST_LEVEL, _WIDEST_LEVEL = 27, 10, 57, 105
_TYPE, _SMALL = 7.0, 6.0
_THIN, _THICK, _DASHED = 0.6, 2.2, (0, (3, 2))
_LEGEND_ROOM = 140
_OTHER_ENDINGS = {
    Outcome.TABLE_HIT: ("T", later("the score came from the table")),
    Outcome.NULL_CUTOFF: ("N", later("cut off by a null move")),
    Outcome.REVERSE_FUTILITY: ("R", later("cut off by reverse futility")),
    Outcome.STAND_PAT: ("S", later("stood pat in quiescence")),
    Outcome.DRAW: ("=", later("a draw")),
    Outcome.STALEMATE: ("=", later("a draw")),
}


def draw_trees(traces: Sequence[Trace]) -> Figure:
    """Values and windows are turned to the root's side, so that MAX takes the greatest and MIN the least."""
    width = (_WIDTH - _GUTTER * (len(traces) - 1)) / len(traces)
    levels = int(min((width - _BOX_WIDTH - 18) // _NARROWEST_LEVEL, 6))
    foldings = fold(traces, (_TALLEST - _HEAD - _LEGEND_ROOM) / _ROW, levels)
    titles = _titles([trace.options for trace in traces])
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    for at, (trace, folding, title) in enumerate(zip(traces, foldings, titles, strict=True)):
        _Panel(axes, trace, folding, at * (width + _GUTTER), width).draw(title)
    top = _HEAD + _ROW * max(folding.rows for folding in foldings)
    height = _legend(axes, top, traces, foldings)
    figure.set_size_inches(_WIDTH / 72, height / 72)
    axes.set(xlim=(0, _WIDTH), ylim=(height, 0))
    return figure


def _titles(searches: list[Options]) -> list[str]:
    """The one setting that tells two searches apart, or else their families. The depth is added to it."""
    apart = in_force(searches)[1]
    keys = set[str]().union(*apart)
    if len(keys) == 1 and "depth" not in keys and all(apart):
        return [f"{key}: {word}" for own in apart for key, word in own.items()]
    return [own.name if keys.intersection(LIMITS) - {"depth"} else own.family for own in searches]


def _text(axes: Axes, x: float, y: float, text: str, size: float = _TYPE, **look: Any) -> None:
    look.setdefault("ha", "left")
    axes.text(x, y, plain(text), fontsize=size, va="center_baseline", **look)


def _box(axes: Axes, x: float, y: float, maximising: bool, thick: bool = False, black: bool = False) -> None:
    shape = "square,pad=0" if maximising else f"round,pad=0,rounding_size={_BOX_HEIGHT / 2}"
    fill = "black" if black else "white" if maximising else "0.88"
    look: dict[str, Any] = {"facecolor": fill, "linewidth": 1.3 if thick else _THIN}
    corner = x - _BOX_WIDTH / 2, y - _BOX_HEIGHT / 2
    axes.add_patch(
        FancyBboxPatch(corner, _BOX_WIDTH, _BOX_HEIGHT, boxstyle=shape, edgecolor="black", zorder=2.5, **look)
    )


def _line(axes: Axes, xs: Sequence[float], ys: Sequence[float], width: float = _THIN, style: Any = "-") -> None:
    axes.plot(xs, ys, color="black", linewidth=width, linestyle=style, solid_capstyle="butt", solid_joinstyle="miter")


def _number(score: int) -> str:
    if abs(score) > MAX_STATIC:
        return "−" * (score < 0) + ("∞" if abs(score) >= INFINITY - 1 else f"M{abs(mate_in(score) or 0)}")
    return str(score).replace("-", "−")


class _Panel:
    def __init__(self, axes: Axes, trace: Trace, folding: Folding, left: float, width: float) -> None:
        self._axes, self._trace, self._folding, self._left, self._width = axes, trace, folding, left, width
        self._top = folding.root.node.ply
        self._levels = max(own.node.ply for own in folding.root.walk()) - self._top
        self._first = left + _BOX_WIDTH / 2 + 8
        self._step = min((width - _BOX_WIDTH - 18) / max(self._levels, 1), _WIDEST_LEVEL)
        self._best = set(trace.best_line())

    def draw(self, title: str) -> None:
        axes, result = self._axes, self._trace.result
        depth, letters = tr("depth {n}", n=result.depth), int(self._width / (0.7 * _SMALL))
        room = letters - len(depth) - 2
        title = f"{title if len(title) <= room else title[: room - 1] + '…'}, {depth}"
        _text(axes, self._left + 2, 7, title, min(9, _SMALL * letters / len(title)), fontweight="bold")
        counts = tr("{nodes:,} nodes, {cutoffs:,} cut-offs", nodes=result.nodes, cutoffs=result.cutoffs)
        if result.killer_tries:
            counts = tr("{counts}, {n:,} by killers", counts=counts, n=result.killer_cutoffs)
        _text(axes, self._left + 2, 18, counts)
        for at, remark in enumerate(self._remarks()):
            size = min(_TYPE - 0.5, self._width / (0.56 * len(remark)))
            _text(axes, self._left + 2, 26.5 + 7.5 * at, remark, size, fontstyle="italic")
        for ply in range(self._top, self._top + self._levels + 1):
            _text(axes, self._x(ply), _HEAD - 12.5, "MIN" if ply % 2 else "MAX", fontweight="bold", ha="center")
        for placed in self._folding.root.walk():
            self._node(placed)
            self._branches(placed)

    def _remarks(self) -> Iterator[str]:
        """On what is left out."""
        folding, trace, passes = self._folding, self._trace, self._trace.root.passes
        if len(passes) > 1 and (first := folding.root.node.line[:1] or folding.root.searched.children[:1]):
            at = first[0].parent_pass
            nodes = sum(child.size for child in passes[at - 1].children)
            whole = tr("Only pass {at} of {passes} over the root: {n:,} nodes.", at=at, passes=len(passes), n=nodes)
            yield tr("Only pass {at} of {passes} over the root.", at=at, passes=len(passes)) if trace.under else whole
        if self._top or trace.under:
            board, line = trace.board.copy(), [node.move for node in folding.root.node.line]
            sans = " ".join(board.san_and_push(move) for move in max(line, trace.under, key=len))
            yield tr("Only the {n:,} nodes under {line}.", n=folding.nodes, line=sans)
        if folding.drawn < folding.nodes:
            yield tr("Folded: {n:,} of the {total:,} nodes are drawn.", n=folding.drawn, total=folding.nodes)

    def _x(self, ply: int) -> float:
        return self._first + (ply - self._top) * self._step

    def _node(self, placed: Placed) -> None:
        node, searched = placed.node, placed.searched
        x, y, sign = self._x(node.ply), _HEAD + _ROW * placed.row, -1 if node.ply % 2 else 1
        differs, last = node is self._folding.difference, bool(node.parent) and searched is node.passes[-1]
        _box(self._axes, x, y, sign > 0, node in self._best or not node.parent, differs)
        value, score = "?", _score(placed)
        if score is not None:
            side = (score >= searched.beta) - (score <= searched.alpha) if has_window(placed) else 0
            value = ("", "≥", "≤")[side * sign] + _number(sign * score)
        size = _TYPE if len(value) < 5 else _SMALL - 0.7 * (len(value) > 5)
        _text(self._axes, x, y, value, size, ha="center", color="white" if differs else "black")
        if has_window(placed) and node.passes:
            low, high = map(_number, sorted((sign * searched.alpha, sign * searched.beta)))
            window = tr("[{low}, {high}]", low=low, high=high).replace(" ", "")
            _text(self._axes, x, y + 9.3, window, _SMALL if len(window) < 11 else _SMALL - 1, ha="center")
        mark = _OTHER_ENDINGS.get(node.outcome, ("",))[0] * last or "…" * bool(placed.folded and not placed.children)
        _text(self._axes, x + _BOX_WIDTH / 2 + 1.5, y - 3.5 * bool(placed.children), mark, _SMALL, fontweight="bold")

    def _branches(self, placed: Placed) -> None:
        axes, ply, y = self._axes, placed.node.ply, _HEAD + _ROW * placed.row
        start, end = self._x(ply) + _BOX_WIDTH / 2, self._x(ply + 1) - _BOX_WIDTH / 2
        trunk = start + 6
        for child in placed.children:
            there = _HEAD + _ROW * child.row
            _line(axes, (start, trunk, trunk, end), (y, y, there, there), _THICK if child.node in self._best else _THIN)
            label = _label(child.node)
            _text(axes, trunk + 2, there - 5, label, min(_TYPE - 0.5, (end - trunk - 2) / (0.68 * len(label))))
        lowest = _HEAD + _ROW * placed.children[-1].row if placed.children else y
        room = min(self._step + _BOX_WIDTH * (ply + 1 < self._top + self._levels), self._left + self._width - trunk) - 9
        if placed.folded_row is not None:
            there = _HEAD + _ROW * placed.folded_row
            _line(axes, (trunk, trunk, trunk + 5), (lowest, there, there), style=":")
            more = tr("{n:,} more", n=len(placed.folded))
            _text(axes, trunk + 7, there, f"… {more}", _SMALL, fontstyle="italic")
            lowest = there
        if placed.skipped:
            there, names = _HEAD + _ROW * placed.skipped_row, " ".join(own.san for own in placed.skipped)
            _line(axes, (trunk, trunk), (lowest, there), style=_DASHED)
            if len(names) * 0.62 * _SMALL > room:
                names = tr("{n:,} moves", n=len(placed.skipped))
            _text(axes, trunk, there, "✕", _TYPE + 1, ha="center")
            _text(axes, trunk + 6, there, names, _SMALL, fontstyle="italic")


def _label(node: Node) -> str:
    return node.san + ("★" if is_killer_hit(node) else "☆" if node.source == "killer" else "")


def _score(placed: Placed) -> int | None:
    node = placed.node
    return node.score if node.parent and placed.searched is node.passes[-1] else placed.searched.score


def _legend(axes: Axes, top: float, traces: Sequence[Trace], foldings: list[Folding]) -> float:
    """Only what the trees hold. Returns the figure's height."""
    trace, placed = traces[0], [own for folding in foldings for own in folding.root.walk()]
    differ = any(folding.difference for folding in foldings)
    sides = (tr("White"), tr("Black"))[:: 1 if trace.board.turn else -1]
    nodes = [own.node for own in placed]
    entries = [
        ("MAX", tr("MAX: {side} moves, and takes the greatest", side=sides[0])),
        ("MIN", tr("MIN: {side} moves, and takes the least", side=sides[1])),
        *[("BEST", tr("the best line"))] * any(node in nodes for own in traces for node in own.best_line()),
        *[("FIRST", tr("the first difference between the searches"))] * differ,
        (tr("[{low}, {high}]", low="α", high="β"), tr("the window on entering the node")),
        ("≥ ≤", tr("only a bound on the value is known")),
    ]
    entries += [("?", tr("this search of the node gave no value"))] * (None in map(_score, placed))
    entries += [("✕", tr("pruned: these moves were not searched"))] * any(own.skipped for own in placed)
    entries += [("★", tr("a killer, tried early, that cut off"))] * any(map(is_killer_hit, nodes))
    entries += [("☆", tr("a killer that did not cut off"))] * any(_label(node).endswith("☆") for node in nodes)
    entries += [("…", tr("searched, but folded to fit the page"))] * any(own.folded for own in placed)
    entries += [("--", tr("a null move"))] * any(node.source == "null_move" for node in nodes)
    others = dict(_OTHER_ENDINGS[node.outcome] for node in nodes if node.outcome in _OTHER_ENDINGS)
    entries += [(mark, tr(words)) for mark, words in others.items()]
    _line(axes, (0, _WIDTH), (top, top), 0.4)
    rows = math.ceil(len(entries) / 2)
    for at, (mark, words) in enumerate(entries):
        x, y = 16 + at // rows * _WIDTH / 2, top + 10 + at % rows * (_LINE + 1.5)
        if mark in ("MAX", "MIN", "FIRST"):
            _box(axes, x, y, mark != "MIN", black=mark == "FIRST")
        elif mark == "BEST":
            _line(axes, (x - 12, x + 12), (y, y), _THICK)
        else:
            _text(axes, x, y, mark, ha="center")
        _text(axes, x + 18, y, words)
    note = sentences(
        tr(
            "Values are in centipawns for {side}; M2 is mate in two. Moves were searched from the top down.",
            side=sides[0],
        ),
        tr("Of a node that was searched again, the last search is drawn.")
        * any(len(node.passes) > 1 for node in nodes),
        tr("On the way to the first difference, the search that led there is drawn.")
        * (differ and any(own.searched is not own.node.passes[-1] for own in placed if own.node.passes)),
    )
    lines = [*textwrap.wrap(note, 132), f"FEN: {trace.board.fen()}"]
    for at, line in enumerate(lines):
        _text(axes, 2, top + 12 + rows * (_LINE + 1.5) + 8 * at, line, _SMALL)
    return top + 12 + rows * (_LINE + 1.5) + 8 * len(lines)
