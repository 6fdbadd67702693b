"""Why killers help, and whether that depends on the order of moves."""

from collections import defaultdict

import pandas as pd

from harness.figures.chart import Chart
from harness.figures.style import GREY, legend_below, new_figure, plain, series
from harness.languages import later, sentences, tr
from harness.languages.limits import limit_in_words
from harness.report.analysis import killers, savings
from harness.report.analysis.killers import InOrder
from harness.report.analysis.study import Study
from harness.report.exhibits.changes import measured_change
from harness.report.exhibits.chart_parts import MOST_ROWS, SAVING_AXES, cut_note, errorbar
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.page import Place
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Scope, Tables, Topic
from harness.report.exhibits.wording import entrant_column, source_note, unit_note

_BASE_ORDERS = {"standard": later("standard"), "reversed": later("reversed"), "shuffled": later("shuffled, seed {n}")}


def killer_use(study: Study) -> Table | None:
    if not (found := killers.uses(study)):
        return None
    data = pd.DataFrame(found)
    columns = [
        entrant_column("entrant"),
        Column("mean_tries", tr("Tried"), significant, tr("Killers per search")),
        Column("mean_cutoffs", tr("Cut off"), significant, tr("Killers per search")),
        Column("success_percent", tr("Of tries"), fixed(1), tr("Cut-offs by killers (%)")),
        Column("share_percent", tr("Of all cut-offs"), fixed(1), tr("Cut-offs by killers (%)")),
        Column("base_first_move_percent", tr("Without"), fixed(1), tr("First-move cut-offs (%)")),
        Column("first_move_percent", tr("With"), fixed(1), tr("First-move cut-offs (%)")),
    ]
    busiest = max(found, key=lambda use: use.mean_tries)
    reading = tr(
        "{entrant} tries the most killers: {success_percent:.1f}% of them cut off, and they win {share_percent:.1f}% "
        "of all its cut-offs.",
        **busiest._asdict(),
    )
    if not pd.isna(busiest.base_first_move_percent):
        firsts = tr(
            "The share of cut-offs that come from a node's first move goes from {base_first_move_percent:.1f}% without "
            "killers to {first_move_percent:.1f}% with them.",
            **busiest._asdict(),
        )
        reading = sentences(reading, firsts)
    note = tr(
        "A killer is a move that cut off elsewhere in the tree, and so is tried early. The sooner a node is cut off, "
        "the fewer of its moves are searched in vain. A move counts as tried only if it came early for being a killer."
    )
    note = sentences(source_note(study.fairest), note)
    return Table("killer_use", tr("Killers tried, and cut-offs won"), reading, data, columns, note)


def move_order(study: Study) -> Table | None:
    if not (found := killers.by_order(study)):
        return None
    data = frame(
        dict(zip(("base", "variant"), own.comparison.names, strict=True))
        | own.order._asdict()
        | {"base_mean_nodes": own.base_mean_nodes, "variant_mean_nodes": own.variant_mean_nodes}
        | {"nodes_saving_percent": own.saving}
        for own in found
    )
    columns = [
        Column("base_order", tr("Base order")),
        Column("captures", tr("Captures")),
        Column("base_mean_nodes", tr("Without"), count, tr("Nodes per move")),
        Column("variant_mean_nodes", tr("With"), count, tr("Nodes per move")),
        Column("nodes_saving_percent", tr("Saving %"), fixed(1), interval=True),
    ]
    worded = {"base_order": list(map(_base_order, found)), "captures": list(map(_captures, found))}
    reading = sentences(*(_range(name, own) for name, own in _lines(found).items()))
    note = sentences(source_note(study.positions), unit_note(study, study.positions))
    return Table("move_order", _title(found), reading, data, columns, note, keys=2, worded=worded)


def move_order_chart(study: Study) -> Chart | None:
    """What killers save under each base order, with and without captures first."""
    if not (found := killers.by_order(study)):
        return None
    lines, rows = _lines(found[:MOST_ROWS]), list(dict.fromkeys(map(_base_order, found[:MOST_ROWS])))
    figure, (axes,) = new_figure(height=1.0 + len(rows) * max(0.3, 0.12 * len(lines)))
    handles = {}
    for at, (name, line) in enumerate(lines.items()):
        places = [rows.index(_base_order(own)) + 0.5 * (at - (len(lines) - 1) / 2) / len(lines) for own in line]
        handles[name] = errorbar(axes, places, [own.saving for own in line], series(at), across=True)
    axes.axvline(0, color=GREY, linewidth=0.9)
    axes.set(xlabel=tr(SAVING_AXES["nodes"]), ylabel=tr("Base order"), ylim=(len(rows) - 0.5, -0.5))
    axes.set_yticks(range(len(rows)), list(map(plain, rows)))
    legend_below(figure, handles)
    reading = tr("Each point is what killers save when they are added to that order. Bars are 95% intervals.")
    reading = sentences(reading, cut_note(len(found[:MOST_ROWS]), len(found)))
    return Chart("move_order_plot", _title(found), reading, figure)


def _base_order(own: InOrder) -> str:
    return tr(_BASE_ORDERS[own.order.base_order], n=own.order.order_seed)


def _captures(own: InOrder) -> str:
    return tr("unsorted") if own.order.captures == "off" else tr("first ({how})", how=own.order.captures)


def _lines(found: list[InOrder]) -> dict[str, list[InOrder]]:
    """By what they do with captures."""
    lines = defaultdict(list)
    for own in found:
        lines[tr("captures {how}", how=_captures(own))].append(own)
    return lines


def _title(found: list[InOrder]) -> str:
    variant = found[0].comparison.variant
    scheme, limit = variant["killer"], limit_in_words(variant)
    return tr("The killers' saving under each order of moves ({scheme}, {limit})", scheme=scheme, limit=limit)


def _range(name: str, line: list[InOrder]) -> str:
    low, high = (end(own.saving.value for own in line) for end in (min, max))
    least, most = (measured_change("nodes", own) for own in (low, high))
    if len(line) == 1:
        return tr("With {order}, adding killers {change}.", order=name, change=least)
    return tr("With {order}, adding killers {least} at worst, and {most} at best.", order=name, least=least, most=most)


PLOT = Plot(move_order_chart, Scope.REPORT_ONLY, needs="test positions, and killers added to several orders")
TOPIC = Topic(
    "killers",
    later("The work of the killers"),
    [
        Tables(killer_use),
        Tables(move_order, Scope.REPORT_ONLY, in_terminal=lambda study: not savings.rungs(study)),
        PLOT,
    ],
    Place.DISCUSSION,
)
