"""What goes into a report over several runs, and in which order."""

from collections.abc import Iterator
from dataclasses import replace

from harness.languages import tr
from harness.report.analysis import costs, strength
from harness.report.analysis.joint import JointStudy
from harness.report.exhibits import (
    clocks,
    cost_charts,
    cost_tables,
    ending_tables,
    joint_prose,
    killers,
    result_charts,
    result_tables,
    sample_size,
    saving_charts,
    saving_tables,
    sweeps,
    techniques,
    tree_tables,
)
from harness.report.exhibits.contents import charts_of_cost
from harness.report.exhibits.loss_section import loss_section
from harness.report.exhibits.page import Item, Page, Place, Report, Section
from harness.report.exhibits.style import Chart
from harness.report.exhibits.table import Table


def report_of(study: JointStudy) -> Report:
    """It writes nothing."""
    pool = study.run
    runs, positions = joint_prose.runs(pool), cost_tables.position_costs(study)
    summary = cost_tables.summary(study) if study.primary else None
    like_for_like, in_matches = saving_tables.like_for_like(study), saving_tables.match_savings(study)
    ladder, results = saving_tables.ladder(study), result_tables.results(study)
    no_comparisons = None if study.comparisons else tr(joint_prose.NO_COMPARISONS)
    times_note = tr(joint_prose.TIMES_NOTE) if like_for_like or in_matches else None

    saved: list[Item | None] = [no_comparisons, times_note, like_for_like, saving_charts.saving_by_depth(study)]
    saved += [saving_tables.paired_tests(study), tr(joint_prose.MATCHES_NOTE) if in_matches else None, in_matches]
    mixed_cpus = any(len(costs.cpus_used(member.study)) > 1 for member in pool.members)
    by_cpu = cost_tables.time_by_cpu(study) if mixed_cpus and study.fairest else None
    outcome: list[Item | None] = [tr(joint_prose.RESULTS_NOTE) if results else None, results]
    outcome += [result_tables.crosstable(study), result_tables.pairings(study), ending_tables.terminations(study)]
    shapes = [tree_tables.tree_shape(study), cost_tables.cost_by_phase(study), cost_charts.nodes_by_ply(study)]
    sections = [
        Section(tr("Runs"), [runs]),
        Section(tr("Savings"), saved),
        Section(tr("Ablation"), [ladder, saving_charts.ladder(study)]),
        Section(tr("Cost"), [positions, summary, *charts_of_cost(study, bool(ladder)), by_cpu]),
        Section(tr("Time use"), [clocks.time_use(study), clocks.time_by_move(study)]),
        Section(tr("Trees"), [*shapes]),
        Section(tr("Results"), [*outcome, *_run_by_run(study)]),
        Section(tr("Why killers help, and when"), [killers.killer_use(study)], Place.DISCUSSION),
        Section(tr("Is the sample large enough?"), [sample_size.sample_size(study)], Place.DISCUSSION),
        Section(tr("Method"), [*joint_prose.method(study)], Place.METHOD),
    ]
    first, *others = (member.label for member in pool.members)
    title = tr("{variant} against {base}", variant=others[0], base=first) if len(others) == 1 else ""
    page = Page(title or tr("Runs compared"), joint_prose.scope(study), sections, joint_prose.warnings(study))
    highlights: list[Table | str | None] = [runs, like_for_like or in_matches]
    highlights += [positions if costs.is_graded(study) or not like_for_like else None, no_comparisons, times_note]
    return Report(page, list(filter(None, highlights)))


def _run_by_run(study: JointStudy) -> Iterator[Item]:
    """The exhibits that hold only within a run. Their ids end in its number."""
    for number, member in enumerate(study.run.members, 1):
        names = {entrant["entrant"] for entrant in member.entrants.values()}
        own: list[Table | Chart | None] = [result_charts.strength_by_cost(study, names)]
        if sequential := strength.sprt_path(member.study):
            own += [result_tables.sprt(member.study, sequential[0]), result_charts.llr_path(*sequential)]
        own += [techniques.technique_table(member.study), techniques.technique_chart(member.study)]
        own += [item for item in loss_section(member.study).items if isinstance(item, Table | Chart)]
        for item in filter(None, [*own, *sweeps.tables_and_charts(member.study), ending_tables.failures(member.study)]):
            yield replace(item, id=f"{item.id}_{number}", title=f"{item.title}: {member.label}")
