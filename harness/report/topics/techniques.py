"""What each technique of a preset is worth."""

from harness.figures.chart import Chart
from harness.figures.style import GREY
from harness.languages import later, phrase, sentences, tr
from harness.report.analysis import techniques
from harness.report.analysis.study import Study
from harness.report.analysis.techniques import Departure, Worth
from harness.report.exhibits.chart_parts import MOST_ROWS, cut_note, dot_plot
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Scope, Tables, Topic, always, one_run
from harness.report.exhibits.wording import rating_note

_TITLE = later("What each technique is worth")


def technique_table(study: Study) -> Table | None:
    if not (worths := techniques.worths(study)):
        return None
    rows = [
        {"technique": phrase(lambda own: " ".join(_label(own, worths)), own), "base": own.base, "entrant": own.entrant}
        | {"games": study.games_played[own.entrant], "elo": own.elo}
        | {f"{key}_ratio": techniques.cost_ratio(study, own, key) for key in ("depth", "time_ms")}
        for own in worths
    ]
    columns = [
        Column("technique", tr("Technique")),
        Column("games", tr("Games"), count),
        Column("elo", "Elo", fixed(0), interval=True),
        Column("depth_ratio", tr("Depth"), fixed(2), tr("With / without")),
        Column("time_ms_ratio", tr("Time"), fixed(2), tr("With / without")),
    ]
    gains, losses = sum(own.elo.low > 0 for own in worths), sum(own.elo.high < 0 for own in worths)
    reading = tr(
        "Of {total}, {gains} show a gain and {losses} a loss; the other intervals include 0.",
        total=len(worths),
        gains=gains,
        losses=losses,
    )
    note = tr(
        "Elo is the lead of the search with the technique over the same search without it, or with the value that is "
        "named. Techniques overlap, so their worths do not add up. Depth and time are ratios of means per move."
    )
    note = sentences(note, rating_note([own.rating for own in worths]))
    return Table("techniques", tr(_TITLE), reading, frame(rows), columns, note)


def technique_chart(study: Study) -> Chart | None:
    """The Elo of each technique of a preset, ranked."""
    if not (worths := techniques.worths(study)):
        return None
    shown = worths[:MOST_ROWS]
    labels = [_label(own, shown) for own in shown]
    figure, (axes,) = dot_plot(labels, {tr("Elo gained by the technique"): [own.elo for own in shown]})
    axes.axvline(0, color=GREY, linewidth=0.9)
    reading = sentences(
        tr("Each against the same search without it. Bars are 95% intervals."),
        rating_note([own.rating for own in shown]),
        cut_note(len(shown), len(worths)),
    )
    return Chart("techniques_plot", tr(_TITLE), reading, figure)


def _label(own: Worth, among: list[Worth]) -> list[str]:
    label = ", ".join(_phrase(each, own.added) for each in own.departures)
    return [label, f"({own.base})"] if len({each.base for each in among}) > 1 else [label]


def _phrase(departure: Departure, added: bool) -> str:
    """`lmr`, `table: deep over on`, `history (added)`."""
    having, lacking = (departure.own, departure.preset) if added else (departure.preset, departure.own)
    value = "" if having == "on" and lacking == "off" else f": {having}"
    if lacking != "off":
        return tr("{technique} over {other}", technique=departure.key + value, other=lacking)
    return tr("{technique} (added)", technique=departure.key + value) if added else departure.key + value


PLOT = Plot(technique_chart, Scope.EACH_RUN, needs="games between a preset and variants of it")
TOPIC = Topic(
    "techniques",
    later("Techniques"),
    [Tables(technique_table, Scope.EACH_RUN, in_terminal=one_run), PLOT],
    leads=always,
)
