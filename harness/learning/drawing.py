"""An evaluation's square tables as a picture."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from engine.evaluations.terms import PIECE_NAMES, Evaluation, Terms

_DEEPEST = 100
"""Centipawns at which the colour is full."""


def draw_tables(evaluation: Evaluation) -> bytes:
    """A PNG: for each piece, the opening's table beside the ending's."""
    figure = Figure(figsize=(11, 9), layout="constrained")
    FigureCanvasAgg(figure)
    panels = figure.subplots(3, 4)
    for piece, pair in enumerate(panels.reshape(6, 2)):
        _draw_table(pair[0], evaluation.opening, piece, "opening")
        image = _draw_table(pair[1], evaluation.ending, piece, "ending")
    label = "Centipawns added to the piece's value (in brackets), from White's side"
    figure.colorbar(image, ax=panels, location="bottom", shrink=0.5, aspect=40, pad=0.02, extend="both", label=label)
    figure.savefig(picture := io.BytesIO(), format="png", dpi=110)
    return picture.getvalue()


def _draw_table(axes: Axes, terms: Terms, piece: int, stage: str) -> AxesImage:
    name, cells = PIECE_NAMES[piece], np.reshape(terms.squares[piece], (8, 8)).astype(float)
    if name == "pawn":
        cells[[0, 7]] = np.nan
    image = axes.imshow(cells, cmap="RdBu", vmin=-_DEEPEST, vmax=_DEEPEST)
    for row, column in np.argwhere(np.isfinite(cells)):
        cell = cells[row, column]
        colour = "white" if abs(cell) > 0.6 * _DEEPEST else "black"
        text = f"{cell:.0f}".replace("-", "−")
        axes.text(column, row, text, ha="center", va="center", size=7, color=colour, in_layout=False)
    axes.set_title(f"{name.title()}, {stage}" + f" ({terms.pieces[piece]})" * (name != "king"), size=10)
    axes.set_xticks(range(8), "abcdefgh")
    axes.set_yticks(range(8), "87654321")
    axes.tick_params(length=0, labelsize=8)
    return image
