"""What goes into a run's report, and in which order."""

from harness.report.analysis import costs, strength
from harness.report.analysis.design import fixed_depth, killers_keep_the_move, limits
from harness.report.analysis.searches import COSTS
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits import (
    clocks,
    cost_charts,
    cost_tables,
    ending_tables,
    plugins,
    prose,
    result_charts,
    result_tables,
    saving_charts,
    saving_tables,
    sweeps,
    techniques,
    tree_tables,
)
from harness.report.exhibits.loss_section import loss_section
from harness.report.exhibits.page import Item, Page, Report, Section
from harness.report.exhibits.style import Chart
from harness.report.exhibits.table import Table
from harness.web.replay import replay_section


def report_of(study: RunStudy) -> Report:
    """It writes nothing."""
    summary, positions = cost_tables.summary(study), cost_tables.position_costs(study)
    in_matches, like_for_like = saving_tables.match_savings(study), saving_tables.like_for_like(study)
    ladder, results, pairings = saving_tables.ladder(study), result_tables.results(study), result_tables.pairings(study)
    sequential = strength.sprt_path(study)
    sprt = result_tables.sprt(study, sequential[0]) if sequential else None
    swept, time_use, losses = sweeps.tables_and_charts(study), clocks.time_use(study), loss_section(study)
    worths = techniques.technique_table(study)
    killers = prose.KILLER_NOTE if killers_keep_the_move(study.comparisons) else None

    saved: list[Item | None] = [killers, in_matches, like_for_like]
    saved += [saving_charts.saving_by_depth(study), saving_tables.paired_tests(study)]
    share_a_limit = len({limits(entrant) for entrant in study.entrants}) < len(study.names)
    if share_a_limit and not study.comparisons and not results and not losses.items:
        saved.append(prose.NO_COMPARISONS)
    outcome: list[Item | None] = [sprt, result_charts.llr_path(*sequential) if sequential else None]
    outcome += [results, result_charts.strength_by_cost(study), result_tables.crosstable(study), pairings]
    outcome += [ending_tables.terminations(study), ending_tables.failures(study)]
    shapes = [tree_tables.tree_shape(study), cost_tables.cost_by_phase(study), cost_charts.nodes_by_ply(study)]
    sections = [
        Section("Ablation", [ladder, saving_charts.ladder(study)]),
        Section("Savings", saved),
        Section("Cost", [summary, positions, *charts_of_cost(study, bool(ladder)), cost_tables.time_by_cpu(study)]),
        Section("Time use", [time_use, clocks.time_by_move(study)]),
        Section("Trees", [*shapes]),
        Section("Games", [replay_section(study.run) if len(study.run.games) else None]),
        Section("Method", [*prose.method(study)]),
    ]
    # Where strength is the question, its section leads.
    sections.insert(0 if sprt or not study.comparisons else 5, Section("Results", outcome))
    ranked = Section("Techniques", [worths, techniques.technique_chart(study)])
    plugged = [plugins.kept_scores(study), plugins.counters(study)]
    sections[:0] = [Section("Plug-ins", [*plugged]), Section("Sweeps", [*swept]), ranked, losses]
    warnings = prose.warnings(study)

    highlights: list[Table | str | None] = [in_matches or (summary if results else None), ladder or like_for_like]
    highlights.append(positions if costs.is_graded(study) or not (ladder or like_for_like) else None)
    highlights += [*plugged, results, pairings if len(study.names) == 2 else None, sprt, worths, time_use]
    highlights += [item for item in losses.items[:2] if isinstance(item, Table | str)]
    highlights += [*(item for item in swept if isinstance(item, Table)), killers, prose.sample_note(study)]
    return Report(Page(study.run.name, prose.scope(study), sections, warnings), list(filter(None, highlights)))


def charts_of_cost(study: Study, has_ladder: bool) -> list[Chart | None]:
    if len({fixed_depth(entrant) for entrant in study.entrants} - {None}) > 1:
        return [cost_charts.cost_by_depth(study, cost) for cost in COSTS]
    return [] if has_ladder else [cost_charts.cost_by_entrant(study)]
