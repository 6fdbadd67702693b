"""Figures are drawn whatever MPLBACKEND says. A notebook's cell sets it to a backend that may not be installed."""

import os
import subprocess
import sys

import pytest

from tests.runs import ROOT, TEXT

DRAW = "from harness.figures import chart, style; chart.Chart('', '', '', style.new_figure()[0]).pictures()"


def python(code, backend):
    environment = os.environ | {"MPLBACKEND": backend}
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True, **TEXT)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    "module", ["harness.plots", "harness.learning.tune", "harness.traces.figure.drawing", "experiments.runner"]
)
def test_whatever_draws_loads_under_a_backend_that_matplotlib_refuses(module):
    assert python(f"import os, {module}; print(os.environ['MPLBACKEND'])", "inline2") == ["inline2"]


def test_a_chart_is_drawn_under_a_backend_that_cannot_be_loaded_and_the_user_s_choice_stays():
    shown = python(f"{DRAW}; import matplotlib; print(matplotlib.get_backend(auto_select=False))", "module://absent")
    assert shown == ["module://absent"]
