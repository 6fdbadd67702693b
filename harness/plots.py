"""The report's plots as Matplotlib figures, to show in a notebook or to restyle.

Each takes a run from `harness.load`, and raises `ValueError` if the run has no data for it.
"""

from matplotlib.figure import Figure

from engine.values import suggest
from harness.report.analysis.strength import sprt_path
from harness.report.analysis.study import study_of
from harness.report.exhibits import clocks, cost_charts, result_charts, saving_charts, sweeps
from harness.report.exhibits.style import Chart
from harness.report.exhibits.techniques import technique_chart
from harness.store.reader import Run


def nodes_by_depth(run: Run) -> Figure:
    """Mean nodes per move by depth, on a log scale."""
    return _figure(cost_charts.cost_by_depth(study_of(run), "nodes"), "searches to a fixed depth")


def time_by_depth(run: Run) -> Figure:
    """Mean time per move by depth, on a log scale."""
    return _figure(cost_charts.cost_by_depth(study_of(run), "time_ms"), "searches to a fixed depth")


def cost_by_entrant(run: Run) -> Figure:
    """Mean nodes and time, one row for each entrant."""
    return _figure(cost_charts.cost_by_entrant(study_of(run)), "searches")


def saving_by_depth(run: Run) -> Figure:
    """What each option saves, with intervals."""
    return _figure(saving_charts.saving_by_depth(study_of(run)), "a baseline, or entrants that differ in one option")


def nodes_by_ply(run: Run) -> Figure:
    """Median nodes per move as the games go on."""
    return _figure(cost_charts.nodes_by_ply(study_of(run)), "games")


def ladder(run: Run) -> Figure:
    """Nodes and time down an ablation ladder."""
    return _figure(saving_charts.ladder(study_of(run)), "entrants that each add one option to the one before")


def strength_by_cost(run: Run) -> Figure:
    """Elo against time per move."""
    return _figure(result_charts.strength_by_cost(study_of(run)), "games")


def llr_path(run: Run) -> Figure:
    """SPRT's log-likelihood ratio, pair by pair."""
    sequential = sprt_path(study_of(run))
    return _figure(result_charts.llr_path(*sequential) if sequential else None, "sprt in the config")


def techniques(run: Run) -> Figure:
    """The Elo of each technique of a preset, ranked."""
    return _figure(technique_chart(study_of(run)), "games between a preset and variants of it")


def sweep(run: Run, key: str | None = None) -> Figure:
    """Elo and cost against the values of a swept key, by default the first."""
    exhibits = {exhibit.key: exhibit for exhibit in sweeps.exhibits_of(study_of(run))}
    if exhibits and key is not None and key not in exhibits:
        raise ValueError(f"the run has no sweep of '{key}'; {suggest(key, exhibits)}")
    return _figure(exhibits[key or next(iter(exhibits))].chart() if exhibits else None, "a sweep")


def time_by_move(run: Run) -> Figure:
    """Time left and time spent, against the move number."""
    return _figure(clocks.time_by_move(study_of(run)), "games with a clock")


def _figure(chart: Chart | None, needs: str) -> Figure:
    if chart is None:
        raise ValueError(f"this plot needs {needs}, which the run does not have")
    return chart.figure
