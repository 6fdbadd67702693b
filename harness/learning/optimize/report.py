"""The report of a tuning, from its folder alone."""

import io
import math
from pathlib import Path

import pandas as pd

from harness.figures.chart import Chart
from harness.figures.style import COLOURS, GREY, new_figure, plain
from harness.languages import speaking, spoken, tr, tr_n
from harness.learning.optimize.course import Course
from harness.learning.optimize.folder import MATCH, read_record
from harness.learning.optimize.parameters import Parameter
from harness.learning.optimize.steps import Steps
from harness.report.analysis.study import RunStudy
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.page import Item, Page, Section
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.wording import listed
from harness.report.render import terminal
from harness.report.render.folder import write_page
from harness.report.topics.method import design, entrants
from harness.store.layout import REPORT
from harness.store.manifest import is_run
from harness.store.reader import Run

_PANELS = 12


def write_report(folder: Path, language: str | None = None) -> str:
    """Returns the summary for the terminal."""
    record = read_record(folder)
    config, section = record["config"], record["config"]["optimize"]
    course = Course(config)
    parameters, rows = course.parameters, pd.read_csv(io.StringIO("".join(Steps(folder, course).rows)))
    with speaking(language or record["language"]):
        is_done = course.learnt == course.pairs
        values = _values(parameters, course.best, is_done)
        charts = [_chart(rows, parameters[at : at + _PANELS], at) for at in range(0, len(parameters), _PANELS)]
        if is_done and not course.has_moved:
            match: list[Item] = [tr("No gain was shown: the tuning ended at its start, so there is no match.")]
        else:
            match = _match(folder / MATCH) if is_done else []
        match = match or [tr("No gain is shown yet. Give the same command again, to finish the games.")]
        method = "SPSA" if section["method"] == "spsa" else tr("genetic algorithm")
        subtitle = f"{method}, " + tr("{n:,} games", n=2 * course.learnt)
        sections = [Section(tr("Tuned values"), [values, *charts]), Section(tr("Final match"), match)]
        page = Page(config["name"], subtitle, sections, _warnings(parameters, course.best, rows), [values, *match[:2]])
        return terminal.summary(page, write_page(folder / REPORT, page))


def _values(parameters: list[Parameter], best: list[float], is_done: bool) -> Table:
    data = frame(own._asdict() | {"best": value} for own, value in zip(parameters, best, strict=True))
    titles = {"start": tr("Start"), "best": tr("Tuned"), "min": "min", "max": "max"}
    numbers = [Column(key, title, lambda value: spoken().number(f"{value:z.12g}")) for key, title in titles.items()]
    reading = tr("The file best.yaml has an entrant with the tuned values.") if is_done else ""
    return Table("values", tr("Tuned values"), reading, data, [Column("key", tr("Key")), *numbers])


def _chart(rows: pd.DataFrame, parameters: list[Parameter], first: int) -> Chart:
    columns = min(len(parameters), 2)
    lines = math.ceil(len(parameters) / columns)
    figure, panels = new_figure(lines, columns, height=1.2 + 1.6 * lines)
    for axes, own in zip(panels, parameters, strict=False):
        axes.axhline(own.start, color=GREY, linestyle="--", linewidth=1)
        axes.plot(rows["games"], rows[own.key], color=COLOURS[0], linewidth=1.2, clip_on=False)
        axes.set_ylim(own.min, own.max)
        axes.set_title(plain(own.key), fontsize=10)
    for axes in panels[len(parameters) :]:
        axes.remove()
    figure.supxlabel(tr("Games"), fontsize=10)
    reading = tr("Each axis goes from min to max, and the dashed line is the start.")
    return Chart("steps" + f"_{first // _PANELS + 1}" * bool(first), tr("The values over time"), reading, figure)


def _match(folder: Path) -> list[Item]:
    """Nothing until it is finished, as whoever stops it at a good moment would have a lucky result."""
    if not is_run(folder) or len((run := Run(folder)).games) < run.manifest["planned_games"]:
        return []
    duel = (study := RunStudy(run)).pairings[0, 1]
    data = frame([{"games": duel.games, "score_percent": 100 * duel.points / duel.games, "elo": duel.lead}])
    columns = [Column("games", tr("Games"), count), Column("score_percent", tr("Score (%)"), fixed(1))]
    columns.append(Column("elo", "Elo", fixed(0), interval=True))
    reading = tr("The tuning saw none of these openings. The games are the run in the folder match.")
    if duel.lead.low > 0:
        verdict = tr("The tuned values are stronger than the start: the whole interval is above 0.")
    elif duel.lead.high < 0:
        verdict = tr("No gain was shown: the tuned values are weaker than the start.")
    else:
        verdict = tr("No gain was shown: the interval includes 0, so the difference may be luck.")
    table = Table("match", tr("The tuned values against the start"), reading, data, columns)
    return [table, verdict, *entrants(study), design(study)]


def _warnings(parameters: list[Parameter], best: list[float], rows: pd.DataFrame) -> list[str]:
    found, ends = [], zip(parameters, best, strict=True)
    if near := [own.key for own, value in ends if min(value - own.min, own.max - value) <= (own.max - own.min) / 20]:
        found.append(tr("These ended near min or max, so a wider range may be better: {keys}.", keys=listed(near)))
    if forfeits := int(rows["forfeits"].sum()):
        found.append(tr_n("{n:,} game was lost by forfeit.", "{n:,} games were lost by forfeit.", forfeits))
    return found
