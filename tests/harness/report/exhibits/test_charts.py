"""The plots."""

import io

import numpy as np
import pytest
from PIL import Image

import harness
from harness import plots
from harness.figures.chart import Chart
from harness.figures.style import new_figure
from harness.report.exhibits.chart_parts import dot_plot
from harness.report.render.word_styles import TALLEST_FIGURE, WIDTH
from harness.stats.estimates import Estimate
from tests.boards import NAMED
from tests.harness.report.runs import run


def test_a_plot_without_data_says_what_it_needs(folder):
    with pytest.raises(ValueError, match="needs sprt"):
        plots.llr_path(harness.load(folder))


def test_a_long_comparison_is_labelled_with_each_side_on_its_own_line(tmp_path):
    entrants = [{"name": "a race against the clock", "depth": 1}, {"name": "the patient one", "depth": 2}]
    config = {"entrants": entrants, "baseline": "the patient one", "positions": {"fens": [NAMED["start"]]}}
    (label,) = plots.saving_by_depth(run(config, tmp_path)).axes[0].get_yticklabels()
    assert label.get_text() == "a race against the clock\nagainst the patient one (depth 1)"


@pytest.mark.parametrize("height", [4, 9, 12, 27])
def test_a_figure_of_any_height_has_300_dots_an_inch_on_the_page(drawing, height):
    figure, (axes,) = new_figure(height=height)
    axes.set_facecolor("#ff0000")
    picture = Image.open(io.BytesIO(Chart("", "", "", figure).pictures().png))
    printed_width = min(WIDTH.inches, TALLEST_FIGURE.inches * picture.width / picture.height)
    assert picture.width / printed_width >= 300
    assert picture.getpixel((picture.width * 2 // 5 - 40, picture.height // 2)) == (255, 0, 0)


@pytest.mark.parametrize("count", [8, 40])
def test_a_long_label_is_not_cut_at_the_edge(drawing, count):
    figure, _ = dot_plot([["alphabeta+recent+mvv+history+sort+table-d3"]] * count, {"a": [Estimate(1, 0, 2)] * count})
    ink = np.array(Image.open(io.BytesIO(Chart("", "", "", figure).pictures().png)).convert("L")) < 200
    assert 4 <= ink.any(axis=0).argmax() < 30
