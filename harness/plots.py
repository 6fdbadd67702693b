"""The report's plots as Matplotlib figures, to show in a notebook or to restyle.

Each takes a run from `harness.load`, and raises `ValueError` if the run has no data for it. Its words are in
`run.language`.
"""

from typing import TYPE_CHECKING, Protocol

from engine.values import suggest
from harness.figures.chart import Chart
from harness.languages import speaking
from harness.report.analysis.study import study_of
from harness.report.exhibits.topic import Plot
from harness.report.topics import ablation, cost, killers, memory, results, savings, sweeps, time_use, trees
from harness.report.topics.techniques import PLOT as _TECHNIQUES
from harness.store.reader import Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _Function(Protocol):
    def __call__(self, run: Run) -> "Figure": ...


def _function(plot: Plot) -> _Function:
    def draw(run: Run) -> "Figure":
        with speaking(run.language):
            return _figure(plot, plot.make(study_of(run)))

    draw.__doc__ = plot.make.__doc__
    return draw


def _figure(plot: Plot, made: object) -> "Figure":
    if not isinstance(made, Chart):
        raise ValueError(f"this plot needs {plot.needs}, which the run does not have")
    return made.figure


nodes_by_depth = _function(cost.NODES_PLOT)
time_by_depth = _function(cost.TIME_PLOT)
memory_by_depth = _function(memory.PLOT)
cost_by_entrant = _function(cost.ENTRANT_PLOT)
saving_by_depth = _function(savings.PLOT)
nodes_by_ply = _function(trees.PLOT)
ladder = _function(ablation.PLOT)
strength_by_cost = _function(results.STRENGTH_PLOT)
llr_path = _function(results.LLR_PLOT)
techniques = _function(_TECHNIQUES)
time_by_move = _function(time_use.PLOT)
move_order = _function(killers.PLOT)


def sweep(run: Run, key: str | None = None) -> "Figure":
    """Elo and cost against the values of a swept key, by default the first."""
    exhibits = {exhibit.key: exhibit for exhibit in sweeps.exhibits_of(study_of(run))}
    if exhibits and key is not None and key not in exhibits:
        raise ValueError(f"the run has no sweep of '{key}'; {suggest(key, exhibits)}")
    with speaking(run.language):
        return _figure(sweeps.PLOT, exhibits[key or next(iter(exhibits))].chart() if exhibits else None)
