"""Lay the topics out as the report of one run, or of several."""

from dataclasses import replace

from harness.figures.chart import Chart
from harness.languages import tr, tr_n
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.study import RunStudy
from harness.report.exhibits.page import Item, Page, Section, Track, labelled, untracked
from harness.report.exhibits.table import Table
from harness.report.exhibits.topic import Part, Scope, one_run
from harness.report.topics import (
    ablation,
    conclusion,
    cost,
    finding,
    games,
    imported,
    killers,
    memory,
    method,
    move_quality,
    plugins,
    results,
    runs,
    sample_size,
    savings,
    sweeps,
    techniques,
    time_use,
    trees,
)
from harness.report.topics.warnings import warnings

TOPICS = (
    finding.TOPIC,
    conclusion.TOPIC,
    runs.TOPIC,
    ablation.TOPIC,
    savings.TOPIC,
    killers.TOPIC,
    cost.TOPIC,
    memory.TOPIC,
    time_use.TOPIC,
    trees.TOPIC,
    plugins.TOPIC,
    sweeps.TOPIC,
    techniques.TOPIC,
    move_quality.TOPIC,
    results.TOPIC,
    sample_size.TOPIC,
    games.TOPIC,
    method.TOPIC,
)
"""In the order of the page, except that those which lead a run's report come first."""
_CROWD_TOPICS = (finding.TOPIC, imported.CROWD_TOPIC, games.TOPIC, method.TOPIC)


def page_of(study: RunStudy | JointStudy, track: Track = untracked) -> Page:
    """It writes nothing."""
    sections, highlights = [], []
    topics = _CROWD_TOPICS if study.is_crowd else TOPICS
    for topic in track(sorted(topics, key=lambda topic: not (one_run(study) and topic.leads(study))), "tables"):
        items = []
        for part in topic.parts:
            made = items_of(part, study)
            items += made
            if made and part.in_terminal(study):
                highlights += made
        sections.append(Section(tr(topic.title), items, topic.place, topic.id))
    title, subtitle = _heading(study) if isinstance(study, RunStudy) else _joint_heading(study)
    return Page(title, subtitle, sections, warnings(study), highlights)


def items_of(part: Part, study: RunStudy | JointStudy) -> list[Item]:
    if part.scope == Scope.EACH_RUN and isinstance(study, JointStudy):
        numbered = enumerate(study.by_run.items(), 1)
        return [_of_run(item, number, label) for number, (label, own) in numbered for item in items_of(part, own)]
    if part.scope == (Scope.COMPARE_ONLY if one_run(study) else Scope.REPORT_ONLY) or not part.when(study):
        return []
    made = part.make(study)
    return [own for own in (made if isinstance(made, list) else [made]) if own]


def _of_run(item: Item, number: int, label: str) -> Item:
    """The run's number keeps the files of different runs apart."""
    if isinstance(item, Table | Chart):
        return replace(item, id=f"{item.id}_{number}", title=f"{item.title}: {label}")
    return labelled(label, item)


def _heading(study: RunStudy) -> tuple[str, str]:
    sizes = [tr_n("{n:,} entrant", "{n:,} entrants", len(study.names))]
    if study.run.config["matches"]:
        sizes += [tr("{n:,} games", n=len(study.run.games)), tr("{n:,} moves", n=len(study.matches))]
    if study.run.config["positions"]:
        sizes.append(tr_n("{n:,} test position", "{n:,} test positions", study.run.positions["position_id"].nunique()))
    return study.run.name, ", ".join(sizes)


def _joint_heading(study: JointStudy) -> tuple[str, str]:
    first, *others = study.by_run
    title = tr("{variant} against {base}", variant=others[0], base=first) if len(others) == 1 else tr("Runs compared")
    return title, tr(
        "{runs} runs, {entrants:,} entrants, {games:,} games, {positions:,} shared test positions",
        runs=len(study.by_run),
        entrants=len(study.names),
        games=len(study.run.games),
        positions=len(study.run.shared),
    )
