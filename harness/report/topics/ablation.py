"""The ablation ladder: what each option saves when it is added to those before it."""

import math
from typing import Any

from engine.options import OPTIONS
from harness.figures.chart import Chart
from harness.figures.style import COLOURS, log_scale
from harness.files.paths import without_folders
from harness.languages import later, phrase, sentences, tr
from harness.languages.limits import limit_of
from harness.report.analysis import savings
from harness.report.analysis.searches import COSTS, Searches
from harness.report.analysis.study import Study
from harness.report.exhibits.changes import change_cells, change_column, measured_change
from harness.report.exhibits.chart_parts import MOST_ROWS, cost_axis, dot_plot
from harness.report.exhibits.numbers import count, significant
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Tables, Topic, one_run
from harness.report.exhibits.wording import listed, per_move, source_note


def ladder(study: Study) -> Table | None:
    if not (rungs := savings.rungs(study)):
        return None
    data = frame(_row(study.fairest, rung) for rung in rungs)
    columns = [Column("step", tr("Step")), Column("limit", tr("Limit"), str), Column("searches", tr("Searches"), count)]
    for cost, group, form in per_move():
        columns.append(Column(f"mean_{cost}", tr("Mean"), form, group))
        columns.append(change_column(data, cost, group))
        columns.append(Column(f"{cost}_times_less", tr("Times less in all"), significant, group))
    note = sentences(
        source_note(study.fairest),
        tr("A step keeps all those above it, and is measured against the last. So its saving depends on the order."),
    )
    return Table("ladder", tr("Ablation ladder"), _reading(study.fairest, rungs[-1]), data, columns, note, keys=2)


def _row(searches: Searches, rung: savings.Rung) -> dict[str, Any]:
    row: dict[str, Any] = {"entrant": rung.name, "limit": phrase(limit_of, rung.foot), "step": _label(rung)}
    row["searches"] = searches.count(rung.name)
    for cost in COSTS:
        row[f"mean_{cost}"] = searches.mean(rung.name, cost).value
        row |= change_cells(cost, rung.step and savings.ratio_of(searches, rung.step, cost))
        row[f"{cost}_times_less"] = rung.times_less(searches, cost)
    return row


def _reading(searches: Searches, top: savings.Rung) -> str:
    changes = [measured_change(cost, 100 - 100 / (top.times_less(searches, cost) or math.nan)) for cost in COSTS]
    return tr("Against the first step, the last one {changes}.", changes=listed(changes))


def _label(rung: savings.Rung) -> str:
    """`+ killer: recent`, or the name of an algorithm."""
    if not (step := rung.step):
        return str(rung.foot["family"])
    word = str(step.variant[step.option])
    if option := OPTIONS.get(step.option):
        word = option.word(option.read(step.variant[step.option]))
    word = without_folders(word)
    if step.option == "algorithm":
        return word
    return f"+ {step.option}" if word == "on" else f"+ {step.option}: {word}"


def ladder_steps(study: Study) -> Chart | None:
    """Nodes and time down an ablation ladder."""
    rungs = savings.rungs(study)[:MOST_ROWS]
    if not rungs:
        return None
    depths = sorted({rung.foot["depth"] for rung in rungs})
    labels = [[f"{_label(rung)} ({limit_of(rung.foot)})" if len(depths) > 1 else _label(rung)] for rung in rungs]
    means = {cost_axis(cost): [study.fairest.mean(rung.name, cost) for rung in rungs] for cost in COSTS}
    figure, panels = dot_plot(labels, means)
    for axes, found in zip(panels, means.values(), strict=True):
        for foot in dict.fromkeys(rung.foot["entrant"] for rung in rungs):
            places = [at for at, rung in enumerate(rungs) if rung.foot["entrant"] == foot]
            axes.plot([found[at].value for at in places], places, color=COLOURS[0], linewidth=0.8)
        log_scale(axes, "x")
    reading = sentences(tr("Each step keeps all those above it."), tr("Log scales, with 95% intervals."))
    return Chart("ladder_steps", tr("The ladder, step by step"), reading, figure)


PLOT = Plot(ladder_steps, needs="entrants that each add one option to the one before")
TOPIC = Topic("ablation", later("Ablation"), [Tables(ladder, in_terminal=one_run), PLOT])
