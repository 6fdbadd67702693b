"""The report's first words: the number to cite, with its interval and what it rests on."""

import math

from harness.languages import sentences, tr
from harness.report.analysis import sample_size, savings, strength
from harness.report.analysis.design import Comparison, fixed_depth, is_budgeted, limits
from harness.report.analysis.elos import Pairing
from harness.report.analysis.question import changes_only_cost, main_comparisons
from harness.report.analysis.searches import COSTS, Searches, Unit
from harness.report.analysis.study import Study
from harness.report.exhibits.numbers import Format, fixed
from harness.report.exhibits.page import Item
from harness.report.exhibits.sample_size import UNITS
from harness.report.exhibits.table import Table
from harness.report.exhibits.wording import by_entrant, extremes, limit_in_words, reference_of, side_labels
from harness.stats.estimates import Estimate


def finding(study: Study, tables: dict[str, Table]) -> list[Item | None]:
    """`tables` are the report's, by id. Some answer the run's question in their own reading."""
    line = main_comparisons(study)
    if line and not ("loss_by_entrant" in tables or _is_about_solving(tables, line[-1])):
        return [_saving(study, line[-1]), sentences(*_qualifications(study, line, tables))]
    verdict = tables["sprt"].reading if "sprt" in tables else None
    pairings = list(study.pairings.values())
    if len(study.names) == 2 and pairings:
        return [sentences(verdict, _lead(pairings[0]))]
    sweeps = [id for id in tables if id.startswith("sweep_")]
    for id in ("techniques", *sweeps, "loss_by_entrant", "results", "positions_by_entrant"):
        if id in tables:
            title = tr("Cite the table “{title}”.", title=tables[id].title)
            more = {"results": _top_rating, "positions_by_entrant": _depths}.get(id, lambda _: None)(study)
            basis = tr("The table has the intervals, and its note says what they rest on.")
            return [sentences(title, tables[id].reading, more, basis)]
    return []


def _is_about_solving(tables: dict[str, Table], comparison: Comparison) -> bool:
    graded = "positions_by_entrant" in tables and tables["positions_by_entrant"].data["graded"].any()
    return bool(graded) and not fixed_depth(comparison.variant)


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


def _qualifications(study: Study, line: list[Comparison], tables: dict[str, Table]) -> list[str]:
    searches, found = study.fairest, []
    sample = sample_size.sample_of(study, searches, line[-1])
    saving = savings.saving_of(searches, line[-1], "nodes")
    if saving.has_interval and not saving.excludes_zero:
        found.append(tr("The interval for nodes includes zero, so no saving is shown."))
    if not changes_only_cost(line[-1]):
        found.append(_changed_results(searches, line[-1]))
    if any(map(study.counts_own_nodes, line[-1].names)):
        found.append(tr("An outside player counts nodes by its own rules, so check that the two counts compare."))
    elif changes_only_cost(line[-1]):
        found.append(tr("Cite the saving in nodes: it is the same on every machine, and times are not."))
    if searches.unit == Unit.MOVES:
        found.append(tr("The two met different positions. A saving on the same test positions would be fairer."))
    elif "match_savings" in tables:
        found.append(tr("The means in matches are less fair, as each entrant met different positions there."))
    if len(line) > 1:
        first = fixed(1)(savings.saving_of(searches, line[0], "nodes").value)
        limit = limit_in_words(line[0].variant)
        found.append(tr("Name the limit with the number: at {limit} the saving is {first}%.", limit=limit, first=first))
    if "plugins" in tables:
        found.append(tables["plugins"].reading)
    if "move_order" in tables and line[-1].names[1] in set(tables["move_order"].data["variant"]):
        found += [tr("The saving depends on the order of moves."), tables["move_order"].reading]
    if (nodes := sample.costs["nodes"]).margin > sample_size.MARGIN:
        fields = {"margin": sample_size.MARGIN, "n": nodes.needed, "unit": tr(UNITS[sample.unit])}
        found.append(tr("A margin of {margin} points would take about {n:,} {unit}.", **fields))
    if others := len({own.names for own in savings.measured(study, searches)} - {own.names for own in line}):
        found.append(tr("The tables hold {n:,} more comparison(s).", n=others))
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
