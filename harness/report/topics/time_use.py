"""How the entrants that have a game clock used it."""

from collections import defaultdict
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from harness.figures.chart import Chart
from harness.figures.style import SERIES_A_PANEL, WIDTH, legend_below, legend_beside, new_figure, series
from harness.languages import later, sentences, tr, tr_n
from harness.report.analysis import clocks
from harness.report.analysis.study import Study
from harness.report.exhibits.chart_parts import chunks, cut_note
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table
from harness.report.exhibits.topic import Plot, Tables, Topic, one_run
from harness.report.exhibits.wording import extremes, mcts_note

_MOST_ROWS = 6
_MOST_SHADED = 3
_INCHES_A_LETTER = 0.07


def time_use(study: Study) -> Table | None:
    found = clocks.clocked(study)
    if not found:
        return None
    data = pd.DataFrame(
        {"entrant": own.entrant, "tc": str(own.control), **clocks.time_use(own)._asdict()} for own in found
    )
    columns = [
        Column("entrant", tr("Entrant")),
        Column("tc", tr("Control"), str),
        Column("games", tr("Games"), count),
        Column("mean_time_ms", tr("Mean"), significant, tr("Time per move (ms)")),
        Column("longest_time_ms", tr("Longest"), significant, tr("Time per move (ms)")),
        Column("lowest_clock_ms", tr("Lowest"), count, tr("Clock (ms)")),
        Column("mean_final_clock_ms", tr("At the end"), count, tr("Clock (ms)")),
        Column("flags", tr("Flags fallen"), count),
        Column("mean_depth", tr("Mean depth"), fixed(1)),
    ]
    note = tr(
        "The lowest clock is after a move and before its increment; at the end is the mean over games. A fallen flag "
        "counts as an empty clock, and the move that overran is left out of the times."
    )
    return Table("time_use", tr("Time use"), _reading(data), data, columns, sentences(note, mcts_note(study)))


def _reading(data: pd.DataFrame) -> str:
    if flags := data["flags"].sum():
        worst = data.sort_values("flags", ascending=False, kind="stable").iloc[0]
        return tr_n(
            "{n:,} flag fell; that of {entrant} in {flags:,} of {games:,} games.",
            "{n:,} flags fell; that of {entrant} in {flags:,} of {games:,} games.",
            int(flags),
            **worst,
        )
    return sentences(tr("No flag fell."), extremes(data, "lowest_clock_ms", tr("The lowest clock, in ms,"), count))


def time_by_move(study: Study) -> Chart | None:
    """Time left and time spent, against the move number. Each time control has a row of panels."""
    by_control = defaultdict(list)
    for own in clocks.clocked(study):
        if own.moves["time_ms"].count():
            by_control[str(own.control)].append(own)
    rows = [(control, chunk) for control, members in by_control.items() for chunk in chunks(members)]
    if not rows:
        return None
    shown = rows[:_MOST_ROWS]
    labels = list(dict.fromkeys(_label(own) for _, members in shown for own in members))
    one_legend, handles = len(labels) <= SERIES_A_PANEL, {}
    figure, panels = new_figure(len(shown), 2, 0.5 + 2.4 * len(shown), sharex=True)
    for (control, members), left, spent in zip(shown, panels[::2], panels[1::2], strict=True):
        for at, own in enumerate(members):
            moves, shaded = clocks.by_move_number(own), len(members) <= _MOST_SHADED
            style = series(labels.index(_label(own)) if one_legend else at)
            handles[_label(own)] = _draw(left, moves["clock_ms"] / 1000, moves["lowest"] / 1000, style, shaded=shaded)
            _draw(spent, moves["time_ms"], moves["longest"], style, shaded=shaded)
        for axes, title in ((left, tr("Time left (s)")), (spent, tr("Time spent (ms)"))):
            axes.set(ylabel=title, ylim=(0, 1.06 * axes.dataLim.ymax or 1))
            axes.set_title(f"tc {control}", fontsize=10)
            axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
        if not one_legend:
            legend_beside(spent, handles)
            handles = {}
    if one_legend:
        legend_below(figure, handles)
    else:
        figure.set_figwidth(WIDTH + _INCHES_A_LETTER * max(map(len, labels)))
    for axes in panels[-2:]:
        axes.set_xlabel(tr("Move after the opening"))
    reading = tr("Means over the games that last so long, while {n} or more do.", n=clocks.FEWEST_GAMES)
    if any(len(members) <= _MOST_SHADED for _, members in shown):
        reading = sentences(reading, tr("Shading reaches to the lowest clock and to the longest move."))
    reading = sentences(reading, cut_note(*(sum(len(members) for _, members in some) for some in (shown, rows))))
    return Chart("time_by_move", tr("Time use, move by move"), reading, figure)


def _label(own: clocks.Clocked) -> str:
    """The panel's title has the control."""
    return own.entrant.removesuffix(f"-tc{own.control}")


def _draw(
    axes: Axes, means: "pd.Series[float]", extremes: "pd.Series[float]", style: dict[str, Any], *, shaded: bool
) -> Line2D:
    if shaded:
        axes.fill_between(means.index, means, extremes, color=style["color"], alpha=0.13, linewidth=0)
    return axes.plot(means.index, means, markevery=max(len(means) // 6, 1), **style)[0]


PLOT = Plot(time_by_move, needs="games with a clock")
TOPIC = Topic("time_use", later("Time use"), [Tables(time_use, in_terminal=one_run), PLOT])
