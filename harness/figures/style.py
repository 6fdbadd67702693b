"""The look of every plot. Series differ in marker and dash as well as colour, so greyscale loses nothing."""

import math
from functools import partial
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, ScalarFormatter

from harness.languages import Language, spoken

# Okabe and Ito's colour-blind-safe palette.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00")
_MARKERS = "os^Dv*"
_DASHES: tuple[Any, ...] = ("-", "--", "-.", ":", (0, (6, 2, 1, 2, 1, 2)), (0, (8, 3)))
SERIES_A_PANEL = len(COLOURS)
GREY = "#666666"
WIDTH = 7.0
"""Inches: about a page's text width, so that type prints near its nominal size."""


class _Ticks(ScalarFormatter):
    """It keeps the language in which it was made, as a figure may be drawn much later."""

    def __init__(self) -> None:
        super().__init__(useOffset=False)
        self.set_scientific(False)
        self._language = spoken()

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._language.number(super().__call__(x, pos))


def _short_tick(language: Language, x: float, _place: int | None) -> str:
    return language.number(short_number(x))


def series(index: int) -> dict[str, Any]:
    """Keywords for `Axes.plot` and `Axes.errorbar`. Every second marker is hollow."""
    at = index % SERIES_A_PANEL
    face = "white" if at % 2 else COLOURS[at]
    style = {"color": COLOURS[at], "marker": _MARKERS[at], "linestyle": _DASHES[at], "markerfacecolor": face}
    return style | {"markersize": 8 if _MARKERS[at] == "*" else 5, "linewidth": 1.4}


def new_figure(rows: int = 1, columns: int = 1, height: float = 3.8, **shared: Any) -> tuple[Figure, list[Axes]]:
    """A figure and its axes, row by row. It does not go through pyplot, so it needs no display."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    FigureCanvasAgg(figure)
    panels = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#dddddd", linewidth=0.6)
        axes.set_axisbelow(True)
        axes.tick_params(labelsize=9)
        axes.set_title("", fontsize=10, y=1)  # A place of its own spares a search for one at every drawing.
        axes.xaxis.set_major_formatter(_Ticks())
        axes.yaxis.set_major_formatter(_Ticks())
    return figure, panels


def plain(text: object) -> str:
    """Text that Matplotlib will not take for mathematics."""
    return str(text).replace("$", r"\$")


def short_number(value: float) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"


def short_ticks(axis: Axis) -> None:
    axis.set_major_formatter(partial(_short_tick, spoken()))


def log_scale(axes: Axes, which: str) -> None:
    """Make the `x` or `y` axis logarithmic, with readable ticks. Call it after plotting."""
    axis: Axis = getattr(axes, f"{which}axis")
    if max(axis.get_data_interval()) <= 0:
        return
    getattr(axes, f"set_{which}scale")("log")
    axes.autoscale_view()
    low, high = sorted(axis.get_view_interval())
    decades = math.log10(high / low)
    narrow = which == "x" and len(axes.figure.axes) > 1
    if decades > 0.7:
        subs = (1,) if decades > 2 else (1, 3) if narrow else (1, 2, 5)
        axis.set_major_locator(LogLocator(subs=subs, numticks=5 if narrow else 9))
    else:
        axis.set_major_locator(mpl.ticker.MaxNLocator(2 if narrow else 5))
    short_ticks(axis)
    axis.set_minor_locator(NullLocator())


def legend_below(figure: Figure, handles: dict[str, Any]) -> None:
    """Outside the axes, where it can cover no data."""
    longest = max(map(len, handles), default=1)
    columns = max(1, min(len(handles), 90 // (longest + 9)))
    figure.set_figheight(figure.get_figheight() + 0.21 * math.ceil(len(handles) / columns))
    labels = [plain(label) for label in handles]
    options: dict[str, Any] = {"ncols": columns, "frameon": False, "fontsize": 9, "handlelength": 3.2}
    figure.legend(list(handles.values()), labels, loc="outside lower center", **options)


def legend_beside(axes: Axes, handles: dict[str, Any]) -> None:
    """For panels that each have series of their own."""
    labels = [plain(label) for label in handles]
    axes.legend(list(handles.values()), labels, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8)
