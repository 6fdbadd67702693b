"""What the chosen moves lose by a judge's scores."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from harness.config.judge import JUDGE
from harness.figures.chart import Chart
from harness.figures.style import SERIES_A_PANEL, legend_below, log_scale, new_figure, series
from harness.files.paths import without_folders
from harness.languages import later, sentences, tr, tr_n
from harness.languages.limits import limit_in_words
from harness.matches.judging import BLUNDER_CP, CAP_CP
from harness.players.limits import advice
from harness.report.analysis import losses
from harness.report.analysis.comparisons import Described, fixed_depth
from harness.report.analysis.searches import COSTS, Searches
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits.chart_parts import MOST_ROWS, by_family, cost_axis, cut_note, dot_plot, errorbar
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.page import Advised
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Scope, Tables, Text, Topic, always, one_run
from harness.report.exhibits.wording import by_entrant, entrant_column, extremes, mark, mark_note
from harness.report.topics import tablebase
from harness.stats.estimates import Estimate
from harness.store.config_changes import has_judge


def loss_by_entrant(study: RunStudy) -> Table:
    searches = losses.judged(study)
    data = by_entrant(study, lambda name: losses.losses_of(searches, name)._asdict())
    columns = [
        entrant_column(),
        Column("positions", tr("Positions"), count),
        Column("mean_loss_cp", tr("Mean"), fixed(1), tr("Loss (cp)"), interval=True),
        Column("median_loss_cp", tr("Median"), count, tr("Loss (cp)")),
        Column("blunder_percent", tr("Blunders %"), fixed(1), interval=True),
        Column("agreement_percent", tr("Judge's move %"), fixed(0), interval=True),
        Column("mean_nodes", tr("Nodes"), count, tr("Mean cost")),
        Column("mean_time_ms", tr("Time (ms)"), significant, tr("Mean cost")),
    ]
    reading = extremes(data, "mean_loss_cp", tr("The mean loss in centipawns"), fixed(1))
    note = sentences(tr("A blunder loses {n} cp or more.", n=BLUNDER_CP), _unit_note(searches))
    if data["positions"].nunique() > 1:
        note = sentences(
            note, tr("The entrants' positions differ, so only the paired differences compare them fairly.")
        )
    return Table("loss_by_entrant", tr("Loss by entrant"), reading, data, columns, sentences(note, mark_note(study)))


def loss_differences(study: RunStudy) -> Table | None:
    searches = losses.judged(study)
    found = losses.differences(study, searches)
    if not found:
        return None
    data = frame(own._asdict() for own in found)
    for side in ("base", "variant"):
        data[f"{side}_label"] = [name + mark(study, name) for name in data[side]]
    columns = [
        Column("variant_label", tr("Variant")),
        Column("base_label", tr("Base")),
        Column("loss_change_cp", tr("Change in mean loss (cp)"), fixed(1), interval=True),
        Column("positions", tr("All"), count, tr("Positions")),
        Column("better", tr("Better"), count, tr("Positions")),
        Column("worse", tr("Worse"), count, tr("Positions")),
        Column("nodes_ratio", tr("Nodes"), significant, tr("Cost ratio")),
        Column("time_ms_ratio", tr("Time"), significant, tr("Cost ratio")),
    ]
    less, more = (data["loss_change_cp_high"] < 0).sum(), (data["loss_change_cp_low"] > 0).sum()
    reading = tr_n(
        "Of {n} comparison, the variant clearly loses less in {less}, and clearly more in {more}.",
        "Of {n} comparisons, the variant clearly loses less in {less}, and clearly more in {more}.",
        len(found),
        less=less,
        more=more,
    )
    note = sentences(
        tr("Variant less base, on the positions that both searched; cost ratios are of totals."),
        _unit_note(searches),
        tr(
            "They are left out where fewer than {n} of these differ, and are not adjusted for the number of rows.",
            n=losses.FEWEST_DIFFERING,
        ),
        mark_note(study),
    )
    return Table("loss_differences", tr("Paired differences in loss"), reading, data, columns, note, keys=2)


def _unit_note(searches: Searches) -> str:
    clusters = searches.rows["cluster"].nunique()
    if clusters < searches.rows["fen"].nunique():
        return tr(
            "Positions of one game are not independent, so intervals rest on {n:,} games or pairs of games.", n=clusters
        )
    return tr("Intervals rest on {n:,} positions.", n=clusters)


def loss_by_cost(study: RunStudy) -> Chart:
    searches = losses.judged(study)
    lost = {name: losses.mean_loss(searches, name) for name in study.names if searches.count(name)}
    families = by_family([study.by_name[name] for name in lost])
    costs = [cost for cost in COSTS if searches.has(cost)]
    if costs and len(families) <= SERIES_A_PANEL:
        figure = _lines(study, searches, families, lost, costs)
        reading = tr("Down and to the left is better. A line joins one entrant's limits, and bars are 95% intervals.")
        if any(map(fixed_depth, study.entrants)):
            reading = sentences(reading, tr("Numbers are depths."))
    else:
        names = sorted(lost, key=lambda name: lost[name].value)[:MOST_ROWS]
        means = {cost_axis(cost): [searches.mean(name, cost) for name in names] for cost in costs}
        labels = [[name + mark(study, name)] for name in names]
        figure, panels = dot_plot(labels, {tr("Mean loss (centipawns)"): [lost[name] for name in names], **means})
        for axes in panels[1:]:
            log_scale(axes, "x")
        reading = sentences(tr("Least loss first, with 95% intervals."), cut_note(len(names), len(lost)))
    return Chart("loss_by_cost", tr("Loss against cost"), reading, figure)


def _lines(
    study: Study,
    searches: Searches,
    families: Mapping[str, list[Described]],
    lost: Mapping[str, Estimate],
    costs: list[str],
) -> Figure:
    figure, panels = new_figure(1, len(costs), 3.7, sharey=True)
    handles = {}
    for axes, cost in zip(panels, costs, strict=True):
        for at, (family, members) in enumerate(families.items()):
            means = {own["entrant"]: searches.column(own["entrant"], cost).mean() for own in members}
            points = sorted((mean, name) for name, mean in means.items() if mean > 0)
            if points:
                line = errorbar(axes, [x for x, _ in points], [lost[name] for _, name in points], series(at))
                handles[family + mark(study, members[0]["entrant"])] = line
            for x, name in points:
                _label(axes, fixed_depth(study.by_name[name]), x, lost[name].value, series(at)["color"])
        axes.set_xlabel(cost_axis(cost))
        log_scale(axes, "x")
    panels[0].set_ylabel(tr("Mean loss (centipawns)"))
    panels[0].set_ylim(bottom=0)
    legend_below(figure, handles)
    return figure


def _label(axes: Axes, depth: int | None, x: float, y: float, colour: str) -> None:
    if depth:
        axes.annotate(str(depth), (x, y), (4, 4), textcoords="offset points", fontsize=8, color=colour)


def _warnings(study: RunStudy) -> str:
    unjudged = len(study.positions) - len(losses.judged(study))
    unfinished = tr(
        "Warning: the judge has not scored the moves of {n:,} of {total:,} searches, which are left out of the losses.",
        n=unjudged,
        total=len(study.positions),
    )
    ignored = [
        tr(
            "Warning: the judge did not keep to {key}, but used a median of {used:,.0f}, so these losses are not those "
            "of the limit given.",
            key=key,
            used=used,
        )
        for key, used in losses.ignored_by_judge(study).items()
    ]
    remedies = [tr("For the judge, {advice}.", advice=advice(key, ["tc"])) for key in losses.ignored_by_judge(study)]
    again = tr("Running the config again judges them.") if unjudged else None
    return Advised(sentences(unfinished if unjudged else None, *ignored), sentences(again, *remedies))


def rule(study: RunStudy) -> str:
    judge = study.run.config["positions"]["judge"]
    settings = [limit_in_words(judge), *(f"{option} {value}" for option, value in judge["options"].items())]
    return tr(
        "The judge is {name} ({settings}). It chose its own move, then searched the position after that "
        "move and after each entrant's, each time from a clean state and to the same limit. A move's loss is the score "
        "of the judge's move less that move's, in the judge's centipawns, and at least 0. Scores are first capped at "
        "±{cap:,}, and every mate counts as the cap, so a slower win or a quicker defeat loses nothing.",
        name=study.run.manifest.get("id_names", {}).get(JUDGE) or without_folders(" ".join(judge["uci"])),
        settings=", ".join(map(without_folders, settings)),
        cap=CAP_CP,
    )


def _limits_of_the_judge(study: RunStudy) -> str:
    found = losses.coverage(study)
    above = tr(
        "Of the {other_moves:,} chosen moves that were not the judge's, {overrules:,} scored above it, by "
        "{mean_excess:,.0f} cp on average, and lose 0; that is a measure of the judge's own error.",
        **found._asdict(),
    )
    none_above = tr("Of the {n:,} chosen moves that were not the judge's, 0 scored above it.", n=found.other_moves)
    return sentences(
        tr("{decided:,} of the {positions:,} positions are won or lost beyond the cap.", **found._asdict()),
        above if found.overrules else none_above,
        tr("The intervals cover the choice of positions, not the judge's error."),
    )


def _has_judge(study: RunStudy) -> bool:
    return has_judge(study.run.manifest)


TOPIC = Topic(
    "move_quality",
    later("Move quality"),
    [
        Text(_warnings, Scope.EACH_RUN, when=_has_judge, in_terminal=one_run),
        Tables(loss_by_entrant, Scope.EACH_RUN, when=losses.is_judged, in_terminal=one_run),
        Plot(loss_by_cost, Scope.EACH_RUN, when=losses.is_judged, needs="a judge"),
        Tables(loss_differences, Scope.EACH_RUN, when=losses.is_judged),
        Text(_limits_of_the_judge, Scope.EACH_RUN, when=losses.is_judged),
        Tables(tablebase.results_kept, Scope.EACH_RUN, when=tablebase.is_judged, in_terminal=one_run),
    ],
    leads=always,
)
