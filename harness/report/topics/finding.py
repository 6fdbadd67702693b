"""The report's first words: the number to cite, with its interval and what it rests on."""

import math

from harness.languages import later, sentences, tr, tr_n
from harness.languages.limits import limit_in_words
from harness.report.analysis import caveats, costs, sample_size, savings, strength
from harness.report.analysis.comparisons import Comparison, fixed_depth, is_budgeted, limits
from harness.report.analysis.elos import Pairing
from harness.report.analysis.losses import is_judged
from harness.report.analysis.main_comparison import changes_only_cost, main_comparisons
from harness.report.analysis.searches import COSTS, Searches, Unit
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits.numbers import Format, fixed
from harness.report.exhibits.page import Place
from harness.report.exhibits.topic import Scope, Text, Topic, always
from harness.report.exhibits.wording import by_entrant, extremes, reference_of, side_labels
from harness.report.topics import results
from harness.report.topics.cost import position_costs
from harness.report.topics.killers import move_order
from harness.report.topics.move_quality import loss_by_entrant
from harness.report.topics.plugins import kept_scores
from harness.report.topics.sample_size import UNITS
from harness.report.topics.sweeps import tables as sweep_tables
from harness.report.topics.techniques import technique_table
from harness.stats.estimates import Estimate


def finding(study: RunStudy) -> list[str]:
    line = main_comparisons(study)
    is_about_solving = line and costs.is_graded(study) and not fixed_depth(line[-1].variant)
    if line and not is_about_solving and not is_judged(study):
        found = [_saving(study, line[-1]), sentences(*_qualifications(study, line))]
    elif len(study.names) == 2 and study.pairings:
        (pairing,), test = study.pairings.values(), results.sprt(study)
        found = [sentences(test.reading if test else None, _lead(pairing))]
    else:
        found = _table_to_cite(study)
    if found and (caveats.missing_games(study) or caveats.missing_searches(study)):
        found.insert(0, tr("These figures will change, as the run is unfinished."))
    return found


def _table_to_cite(study: RunStudy) -> list[str]:
    """The first of these tables that the run has answers its question."""
    if table := technique_table(study) or next(iter(sweep_tables(study)), None):
        more = None
    elif is_judged(study):
        table, more = loss_by_entrant(study), None
    elif table := results.results(study):
        more = _top_rating(study)
    elif table := position_costs(study):
        more = _depths(study)
    else:
        return []
    title = tr("Cite the table “{title}”.", title=table.title)
    return [
        sentences(title, table.reading, more, tr("The table has the intervals, and its note says what they rest on."))
    ]


def _stated(found: Estimate, form: Format, unit: str = "") -> str:
    value, low, high = (form(own) + unit if math.isfinite(own) else "" for own in found)
    if not found.has_interval:
        return tr("{value} (the sample is too small for an interval)", value=value)
    return tr("{value} (95% interval {low} to {high})", value=value, low=low, high=high)


def _saving(study: Study, comparison: Comparison) -> str:
    searches = study.fairest
    nodes, time = (savings.saving_of(searches, comparison, cost) for cost in COSTS)
    base, variant = side_labels(study, comparison)
    size = sample_size.sample_of(study, searches, comparison).size
    where = tr("on the same {n:,} test positions", n=size)
    if searches.unit == Unit.MOVES:
        where = tr("in at least {n:,} games of each", n=size)
    if limits(comparison.base) == limits(comparison.variant):
        where = tr("at {limit}, {where}", limit=limit_in_words(comparison.variant), where=where)
    fields = {"variant": variant, "base": base, "where": where, "time": _stated(time, fixed(1), "%")}
    if math.isnan(nodes.value):
        return tr("Against {base}, {variant} saves {time} of the time, {where}.", **fields)
    return tr(
        "Against {base}, {variant} saves {nodes} of the nodes and {time} of the time, {where}.",
        nodes=_stated(nodes, fixed(1), "%"),
        **fields,
    )


def _qualifications(study: RunStudy, line: list[Comparison]) -> list[str]:
    searches, found = study.fairest, []
    sample = sample_size.sample_of(study, searches, line[-1])
    saving = savings.saving_of(searches, line[-1], "nodes")
    if saving.has_interval and not saving.excludes_zero:
        found.append(tr("The interval for nodes includes zero, so no saving is shown."))
    if not changes_only_cost(study, line[-1]):
        found.append(_changed_results(searches, line[-1]))
    if any(map(study.counts_own_nodes, line[-1].names)):
        found.append(tr("An outside player counts nodes by its own rules, so check that the two counts compare."))
    elif changes_only_cost(study, line[-1]):
        found.append(tr("Cite the saving in nodes: it is the same on every machine, and times are not."))
    if searches.unit == Unit.MOVES:
        found.append(tr("The two met different positions. A saving on the same test positions would be fairer."))
    elif savings.measured(study, study.matches):
        found.append(tr("The means in matches are less fair, as each entrant met different positions there."))
    if len(line) > 1:
        first = fixed(1)(savings.saving_of(searches, line[0], "nodes").value)
        limit = limit_in_words(line[0].variant)
        found.append(tr("Name the limit with the number: at {limit} the saving is {first}%.", limit=limit, first=first))
    if twins := kept_scores(study):
        found.append(twins.reading)
    if (orders := move_order(study)) and line[-1].names[1] in set(orders.data["variant"]):
        found += [tr("The saving depends on the order of moves."), orders.reading]
    if (nodes := sample.costs["nodes"]).margin > sample_size.MARGIN:
        fields = {"margin": sample_size.MARGIN, "n": nodes.needed, "unit": tr(UNITS[sample.unit])}
        found.append(tr("A margin of {margin} points would take about {n:,} {unit}.", **fields))
    if others := len({own.names for own in savings.measured(study, searches)} - {own.names for own in line}):
        found.append(tr_n("The tables hold {n:,} more comparison.", "The tables hold {n:,} more comparisons.", others))
    return found


def _changed_results(searches: Searches, comparison: Comparison) -> str:
    both = searches.side_by_side(*comparison.names, "move")
    return tr(
        "The two are different players, and chose the same move in {n:,} of the {total:,} positions. So fewer nodes "
        "are no gain until games or a judge show one.",
        n=int((both["move"] == both["move_variant"]).sum()),
        total=len(both),
    )


def _depths(study: Study) -> str | None:
    """What entrants on a budget differ in."""
    if not any(map(is_budgeted, study.entrants)):
        return None
    data = by_entrant(study, lambda name: {"depth": study.positions.column(name, "depth").mean()})
    return extremes(data, "depth", tr("Mean depth"), fixed(1))


def _lead(pairing: Pairing) -> str:
    return tr(
        "Over {games:,} games, the Elo of {entrant} against {opponent} is: {elo} (95% interval). The likelihood "
        "that it is the stronger is {los:.1f}%.",
        los=100 * pairing.elo.los,
        **pairing._asdict(),
    )


def _top_rating(study: Study) -> str | None:
    ratings, top = list(filter(None, study.ratings)), strength.standings(study)[0]
    if len({own.group for own in ratings}) != 1 or not top.rating or top.entrant == top.rating.reference:
        return None
    found = top.rating.elo
    elo = tr("above {elo:+z.0f}", elo=found.low) if found.is_bound else _stated(found, fixed(0))
    return tr("Its Elo against {reference} is {elo}.", reference=reference_of(ratings), elo=elo)


TOPIC = Topic(
    "finding",
    later("The number to cite"),
    [Text(finding, Scope.REPORT_ONLY, in_terminal=always)],
    Place.LEAD,
    leads=always,
)
