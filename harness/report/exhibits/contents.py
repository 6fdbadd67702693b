"""What goes into a run's report, and in which order."""

from collections.abc import Callable
from functools import partial

from harness.languages import tr
from harness.report.analysis import caveats, costs, strength
from harness.report.analysis.design import fixed_depth, killers_keep_the_move, limits
from harness.report.analysis.savings import rungs
from harness.report.analysis.searches import COSTS
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits import (
    clocks,
    cost_charts,
    cost_tables,
    ending_tables,
    killers,
    method,
    plugins,
    prose,
    result_charts,
    result_tables,
    sample_size,
    saving_charts,
    saving_tables,
    sweeps,
    techniques,
    tree_tables,
)
from harness.report.exhibits.finding import finding
from harness.report.exhibits.loss_section import loss_section
from harness.report.exhibits.page import Item, Page, Place, Report, Section, Track, untracked
from harness.report.exhibits.painting import Painting
from harness.report.exhibits.per_game import per_game_table
from harness.report.exhibits.style import Chart
from harness.report.exhibits.table import Table
from harness.store.config_changes import has_judge
from harness.web.replay import start_replay


def report_of(study: RunStudy, track: Track = untracked, painting: Painting | None = None) -> Report:
    """It writes nothing. `painting` gets each chart as soon as it is made."""
    painting = painting or Painting()
    games = partial(_games, start_replay(study.run, painting.helpers) if len(study.run.games) else lambda: None)
    parts: list[Callable[[RunStudy], Section]]
    parts = [_ablation, _savings, _reasons, _cost, _time_use, _trees, _sample, games, _method]
    # Where strength is the question, its section leads.
    leads = (study.run.config["matches"] or {}).get("sprt") or not study.comparisons
    parts.insert(0 if leads else parts.index(_sample), _results)
    parts = [_plugins, _sweeps, _techniques, loss_section, *parts]
    made = {}
    for part in track(list(dict.fromkeys([_cost, _trees, *parts])), "tables"):  # The slowest to draw go first.
        made[part] = part(study)
        painting.begin(made[part].items)
    sections = [made[part] for part in parts]
    page = Page(study.run.name, prose.scope(study), sections, prose.warnings(study))
    lead = finding(study, page.tables())
    if lead and (caveats.missing_games(study) or caveats.missing_searches(study)):
        lead.insert(0, tr("These figures will change, as the run is unfinished."))
    sections.insert(0, Section(tr("The number to cite"), lead, Place.LEAD))
    return Report(page, _highlights(study, page))


def _highlights(study: RunStudy, page: Page) -> list[Table | str]:
    tables = page.tables()
    saving = next((id for id in ("ladder", "move_order", "like_for_like") if id in tables), None)
    ids = [saving, "match_savings" if "match_savings" in tables else "summary" * ("results" in tables)]
    ids += ["positions_by_entrant" * (costs.is_graded(study) or not saving), "plugins", "plugin_counters", "results"]
    ids += ["pairings" * (len(study.names) == 2), "sprt", "techniques", "time_use"]
    ids += [id for id in tables if id.startswith("sweep_")]
    losses = next(section for section in page.sections if section.title == tr("Move quality"))
    items = [*page.sections[0].items, *(tables.get(id or "") for id in ids), *losses.items[:2]]
    return [item for item in (*items, _killer_note(study), method.sample_note(study)) if isinstance(item, Table | str)]


def _killer_note(study: Study) -> str | None:
    return tr(prose.KILLER_NOTE) if killers_keep_the_move(study.comparisons) else None


def _plugins(study: RunStudy) -> Section:
    return Section(tr("Plug-ins"), [plugins.kept_scores(study), plugins.counters(study)])


def _sweeps(study: RunStudy) -> Section:
    return Section(tr("Sweeps"), [*sweeps.tables_and_charts(study)])


def _techniques(study: RunStudy) -> Section:
    return Section(tr("Techniques"), [techniques.technique_table(study), techniques.technique_chart(study)])


def _ablation(study: RunStudy) -> Section:
    return Section(tr("Ablation"), [saving_tables.ladder(study), saving_charts.ladder(study)])


def _savings(study: RunStudy) -> Section:
    items: list[Item | None] = [saving_tables.like_for_like(study), saving_charts.saving_by_depth(study)]
    items += [saving_tables.match_savings(study), saving_tables.paired_tests(study), _killer_note(study)]
    share_a_limit = len({limits(entrant) for entrant in study.entrants}) < len(study.names)
    if share_a_limit and not study.comparisons and study.run.games.empty and not has_judge(study.run.manifest):
        items.append(tr(prose.NO_COMPARISONS))
    return Section(tr("Savings"), items)


def _reasons(study: RunStudy) -> Section:
    items = [killers.killer_use(study), killers.move_order(study), killers.move_order_chart(study)]
    return Section(tr("Why killers help, and when"), [*items], Place.DISCUSSION)


def _cost(study: RunStudy) -> Section:
    tables = [cost_tables.summary(study), cost_tables.position_costs(study)]
    return Section(tr("Cost"), [*tables, *charts_of_cost(study, bool(rungs(study))), cost_tables.time_by_cpu(study)])


def charts_of_cost(study: Study, has_ladder: bool) -> list[Chart | None]:
    if len({fixed_depth(entrant) for entrant in study.entrants} - {None}) > 1:
        return [cost_charts.cost_by_depth(study, cost) for cost in COSTS]
    return [] if has_ladder else [cost_charts.cost_by_entrant(study)]


def _time_use(study: RunStudy) -> Section:
    return Section(tr("Time use"), [clocks.time_use(study), clocks.time_by_move(study)])


def _trees(study: RunStudy) -> Section:
    items = [tree_tables.tree_shape(study), cost_tables.cost_by_phase(study), cost_charts.nodes_by_ply(study)]
    return Section(tr("Trees"), [*items])


def _results(study: RunStudy) -> Section:
    items: list[Item | None] = []
    if sequential := strength.sprt_path(study):
        items += [result_tables.sprt(study, sequential[0]), result_charts.llr_path(*sequential)]
    items += [result_tables.results(study), result_charts.strength_by_cost(study), result_tables.crosstable(study)]
    items += [result_tables.pairings(study), ending_tables.terminations(study), ending_tables.failures(study)]
    return Section(tr("Results"), items)


def _sample(study: RunStudy) -> Section:
    items = [sample_size.sample_size(study), sample_size.games_for_a_score(study)]
    return Section(tr("Is the sample large enough?"), [*items], Place.DISCUSSION)


def _games(replay: Callable[[], Item | None], study: RunStudy) -> Section:
    return Section(tr("Games"), [replay(), per_game_table(study)], Place.APPENDIX)


def _method(study: RunStudy) -> Section:
    return Section(tr("Method"), [*method.method(study)], Place.METHOD)
