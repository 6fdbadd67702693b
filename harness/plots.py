"""The report's plots as Matplotlib figures, to show in a notebook or to restyle.

Each takes a run from `harness.load`, and raises `ValueError` if the run has no data for it. Its words are in
`run.language`.
"""

import functools
from collections.abc import Callable
from typing import TypeVar, cast

from engine.values import suggest
from harness.languages import speaking
from harness.report.analysis.strength import sprt_path
from harness.report.analysis.study import study_of
from harness.report.exhibits import clocks, cost_charts, killers, result_charts, saving_charts, sweeps
from harness.report.exhibits.style import Chart
from harness.report.exhibits.techniques import technique_chart
from harness.store.reader import Run

# isort: split
from matplotlib.figure import Figure  # After `exhibits`, which imports Matplotlib whatever MPLBACKEND says.

Plot = TypeVar("Plot", bound=Callable[..., Figure])


def _in_its_language(plot: Plot) -> Plot:
    @functools.wraps(plot)
    def worded(run: Run, *arguments: object, **named: object) -> Figure:
        with speaking(run.language):
            return plot(run, *arguments, **named)

    return cast(Plot, worded)


@_in_its_language
def nodes_by_depth(run: Run) -> Figure:
    """Mean nodes per move by depth, on a log scale."""
    return _figure(cost_charts.cost_by_depth(study_of(run), "nodes"), "searches to a fixed depth")


@_in_its_language
def time_by_depth(run: Run) -> Figure:
    """Mean time per move by depth, on a log scale."""
    return _figure(cost_charts.cost_by_depth(study_of(run), "time_ms"), "searches to a fixed depth")


@_in_its_language
def cost_by_entrant(run: Run) -> Figure:
    """Mean nodes and time, one row for each entrant."""
    return _figure(cost_charts.cost_by_entrant(study_of(run)), "searches")


@_in_its_language
def saving_by_depth(run: Run) -> Figure:
    """What each option saves, with intervals."""
    return _figure(saving_charts.saving_by_depth(study_of(run)), "a baseline, or entrants that differ in one option")


@_in_its_language
def nodes_by_ply(run: Run) -> Figure:
    """Median nodes per move as the games go on."""
    return _figure(cost_charts.nodes_by_ply(study_of(run)), "games")


@_in_its_language
def ladder(run: Run) -> Figure:
    """Nodes and time down an ablation ladder."""
    return _figure(saving_charts.ladder(study_of(run)), "entrants that each add one option to the one before")


@_in_its_language
def strength_by_cost(run: Run) -> Figure:
    """Elo against time per move."""
    return _figure(result_charts.strength_by_cost(study_of(run)), "games")


@_in_its_language
def llr_path(run: Run) -> Figure:
    """SPRT's log-likelihood ratio, pair by pair."""
    sequential = sprt_path(study_of(run))
    return _figure(result_charts.llr_path(*sequential) if sequential else None, "sprt in the config")


@_in_its_language
def techniques(run: Run) -> Figure:
    """The Elo of each technique of a preset, ranked."""
    return _figure(technique_chart(study_of(run)), "games between a preset and variants of it")


@_in_its_language
def sweep(run: Run, key: str | None = None) -> Figure:
    """Elo and cost against the values of a swept key, by default the first."""
    exhibits = {exhibit.key: exhibit for exhibit in sweeps.exhibits_of(study_of(run))}
    if exhibits and key is not None and key not in exhibits:
        raise ValueError(f"the run has no sweep of '{key}'; {suggest(key, exhibits)}")
    return _figure(exhibits[key or next(iter(exhibits))].chart() if exhibits else None, "a sweep")


@_in_its_language
def time_by_move(run: Run) -> Figure:
    """Time left and time spent, against the move number."""
    return _figure(clocks.time_by_move(study_of(run)), "games with a clock")


@_in_its_language
def move_order(run: Run) -> Figure:
    """What killers save under each base order, with and without captures first."""
    return _figure(killers.move_order_chart(study_of(run)), "test positions, and killers added to several orders")


def _figure(chart: Chart | None, needs: str) -> Figure:
    if chart is None:
        raise ValueError(f"this plot needs {needs}, which the run does not have")
    return chart.figure
