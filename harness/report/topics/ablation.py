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
from harness.report.exhibits.chart_parts import MOST_ROWS, cost_axis, dot_plot
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Tables, Topic, one_run
from harness.report.exhibits.wording import per_move, source_note
from harness.stats.estimates import Estimate


def ladder(study: Study) -> Table | None:
    if not (rungs := savings.rungs(study)):
        return None
    data = frame(_row(study.fairest, rung) for rung in rungs)
    columns = [Column("step", tr("Step")), Column("limit", tr("Limit"), str), Column("searches", "n", count)]
    for cost, group, form in per_move():
        columns.append(Column(f"mean_{cost}", tr("Mean"), form, group))
        columns.append(Column(f"{cost}_saving_percent", tr("Step saves %"), fixed(1), group, interval=True))
        columns.append(Column(f"{cost}_times_less", tr("× less"), significant, group))
    note = sentences(
        source_note(study.fairest), tr("A step keeps all those above it, so what it saves depends on the order.")
    )
    return Table("ladder", tr("Ablation ladder"), _reading(study.fairest, rungs[-1]), data, columns, note, keys=2)


def _row(searches: Searches, rung: savings.Rung) -> dict[str, Any]:
    row: dict[str, Any] = {"entrant": rung.name, "limit": phrase(limit_of, rung.foot), "step": _label(rung)}
    row["searches"] = searches.count(rung.name)
    for cost in COSTS:
        row[f"mean_{cost}"] = searches.mean(rung.name, cost).value
        row[f"{cost}_saving_percent"] = savings.saving_of(searches, rung.step, cost) if rung.step else Estimate()
        row[f"{cost}_times_less"] = rung.times_less(searches, cost)
    return row


def _reading(searches: Searches, top: savings.Rung) -> str:
    factors = {cost: top.times_less(searches, cost) or math.nan for cost in COSTS}
    if min(factors.values()) < 1:
        shares = {cost: 1 / factor for cost, factor in factors.items()}
        return tr(
            "The top of the ladder needs {nodes:.0%} of its foot's nodes, and {time_ms:.0%} of its time.", **shares
        )
    shown = {cost: "" if math.isnan(factor) else significant(factor) for cost, factor in factors.items()}
    return tr(
        "The top of the ladder needs {nodes} times fewer nodes and {time_ms} times less time than its foot.", **shown
    )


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
