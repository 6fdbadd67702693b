"""Charts of strength: against cost, and as the sequential test saw it."""

from collections.abc import Container

from matplotlib.ticker import MaxNLocator

from harness.languages import sentences, tr
from harness.report.analysis import strength
from harness.report.analysis.study import Study
from harness.report.exhibits.chart_parts import MOST_ROWS, by_family, cost_axis, cut_note, dot_plot, errorbar
from harness.report.exhibits.style import (
    COLOURS,
    GREY,
    SERIES_A_PANEL,
    Chart,
    legend_below,
    log_scale,
    new_figure,
    series,
)
from harness.report.exhibits.wording import rating_note, reference_of
from harness.stats.sprt import SequentialTest


def strength_by_cost(study: Study, among: Container[str] | None = None) -> Chart | None:
    group = strength.largest_group(study, among)
    if group is None:
        return None
    ratings = group.ratings.values()
    elos = {name: own.elo for name, own in group.ratings.items()}
    times = {name: study.matches.mean(name, "time_ms") for name in elos}
    families = by_family([study.by_name[name] for name in elos])
    left_out = tr("{n} entrant(s) of other rating groups are left out.", n=group.left_out) * bool(group.left_out)
    if len(families) > SERIES_A_PANEL:
        names = sorted(elos, key=lambda name: -elos[name].value)[:MOST_ROWS]
        figure, (_, axes) = dot_plot(
            [[name] for name in names],
            {"Elo": [elos[n] for n in names], cost_axis("time_ms"): [times[n] for n in names]},
        )
        reading = sentences(tr("Strongest first, with 95% intervals."), cut_note(len(names), len(elos)))
    else:
        figure, (axes,) = new_figure(height=3.9)
        handles = {}
        for at, (family, members) in enumerate(families.items()):
            own = sorted((entrant["entrant"] for entrant in members), key=lambda name: times[name].value)
            handles[family] = errorbar(axes, [times[n].value for n in own], [elos[n] for n in own], series(at))
        axes.set(xlabel=cost_axis("time_ms"), ylabel="Elo")
        legend_below(figure, handles)
        reading = tr("Up and to the left is better. A line joins one entrant's limits, and bars are 95% intervals.")
    log_scale(axes, "x")
    zero = tr("Elo is relative to {reference}.", reference=reference_of(ratings))
    reading = sentences(reading, zero, rating_note(ratings), left_out)
    return Chart("strength_by_cost", tr("Strength against cost"), reading, figure)


def llr_path(test: SequentialTest, path: list[float]) -> Chart:
    figure, (axes,) = new_figure(height=3.2)
    axes.plot([0.0, *path], color=COLOURS[0], linewidth=1.4)
    for bound, text, side in ((test.upper, tr("accept H1"), "bottom"), (test.lower, tr("accept H0"), "top")):
        axes.axhline(bound, color=GREY, linestyle="--", linewidth=1)
        axes.annotate(
            text,
            (0.01, bound),
            (0, 2 if side == "bottom" else -3),
            axes.get_yaxis_transform(),
            "offset points",
            va=side,
            fontsize=9,
        )
    axes.margins(y=0.12)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=tr("Pairs of games"), ylabel=tr("Log-likelihood ratio"))
    return Chart(
        "llr_path",
        tr("The LLR's path"),
        tr("The match stops at the first pair that takes the LLR past a bound."),
        figure,
    )
