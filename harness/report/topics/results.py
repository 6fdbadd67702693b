"""Who won: standings and ratings, the crosstable, each pairing's Elo, and the sequential test."""

import math
from typing import Any

import pandas as pd
from matplotlib.ticker import MaxNLocator

from harness.figures.chart import Chart
from harness.figures.style import COLOURS, GREY, SERIES_A_PANEL, legend_below, log_scale, new_figure, series
from harness.languages import later, phrase, sentences, spoken, tr, tr_n
from harness.report.analysis import gains, strength
from harness.report.analysis.comparisons import compare
from harness.report.analysis.elos import Pairing
from harness.report.analysis.questions import questions
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits.chart_parts import MOST_ROWS, by_family, cost_axis, cut_note, dot_plot, errorbar
from harness.report.exhibits.numbers import count, fixed
from harness.report.exhibits.table import Column, Table, frame
from harness.report.exhibits.topic import Plot, Scope, Tables, Text, Topic, one_run, says
from harness.report.exhibits.wording import entrant_column, one_of, rating_note, reference_of
from harness.report.topics import endings
from harness.stats.estimates import FEWEST_CLUSTERS, Estimate
from harness.stats.pentanomial import normal_margin
from harness.stats.sprt import Hypothesis

_NEVER_MET = later(
    "Entrants of different runs never met. Each score and rating holds among its own run's opponents, and says "
    "nothing of which run's entrant is stronger."
)
_CROSSTABLE_LIMIT = 60
_MOSTLY_PAIRED = 0.9
_MODELS = {"normalized": later("normalized"), "logistic": later("logistic")}
_DECISIONS = {
    Hypothesis.H1: later(
        "For the lead of {first} over {second}, the sequential test accepts H1 ({high}) over H0 ({low})."
    ),
    Hypothesis.H0: later(
        "For the lead of {first} over {second}, the sequential test accepts H0 ({low}) over H1 ({high})."
    ),
    None: later(
        "For the lead of {first} over {second}, the sequential test reached no decision between {low} and {high}."
    ),
}


def results(study: Study) -> Table | None:
    if not study.pairings:
        return None
    standings = strength.standings(study)
    ratings = [standing.rating for standing in standings if standing.rating]
    data = frame(
        {key: value for key, value in standing._asdict().items() if key != "rating"}
        | {"elo": standing.rating.elo if standing.rating else Estimate()}
        | {"group": standing.rating and standing.rating.group}
        for standing in standings
    )
    titles = {"games": tr("Games"), "wins": tr("Wins"), "draws": tr("Draws"), "losses": tr("Losses")}
    titles |= {"forfeits": tr("Forfeits")} if data["forfeits"].any() else {}
    columns = [entrant_column("entrant"), *(Column(key, title, count) for key, title in titles.items())]
    columns.append(Column("score_percent", tr("Score (%)"), fixed(1)))
    columns.append(Column("elo", "Elo", fixed(0), interval=True))
    zero = tr("Elo is relative to {reference}.", reference=reference_of(ratings))
    if (groups := len({rating.group for rating in ratings})) > 1:
        columns.append(Column("group", tr("Group"), count))
        reading = tr("No games connect these {n} groups, so their ratings cannot be compared.", n=groups)
        zero = tr("In each group, Elo is relative to the entrant that has 0 and no interval, or else to the mean.")
    else:
        reading = _strongest(study, [own for own in standings if own.rating])
    notes = [zero, rating_note(ratings), observation_note(study)]
    if len(ratings) < len(standings):
        notes.append(tr("An entrant that no games connect to the others has no rating."))
    return Table("results", tr("Results by entrant"), reading, data, columns, sentences(*notes))


def _are_equals(study: Study) -> bool:
    """Then their results come from their openings alone."""
    first, *others = study.entrants
    return isinstance(study, RunStudy) and all(gains.keeps_scores(study, compare(first, own)) for own in others)


def observation_note(study: Study) -> str:
    if study.has_pairs:
        return tr("Intervals treat a pair of games as one observation.")
    return tr("Intervals treat each game as one observation.")


def _strongest(study: Study, standings: list[strength.Standing]) -> str:
    if _are_equals(study):
        return tr("The entrants give every position the same score, so any gap between their results is chance.")
    leaders = gains.leaders(study, [own.entrant for own in standings], gains.Quality.GAMES)
    if len(leaders) == 1:
        best = next(own for own in standings if own.entrant in leaders)
        return tr("{entrant} is the strongest, and scored {score_percent:.1f}% in {games:,} games.", **best._asdict())
    if len(leaders) == len(standings):
        return tr("The games do not show which entrant is the strongest.")
    return tr("The strongest is {names}: the games do not separate them.", names=one_of(leaders))


def crosstable(study: Study) -> Table | None:
    if not study.pairings or len(study.names) > _CROSSTABLE_LIMIT:
        return None
    scores = study.sides.groupby(["opponent", "entrant"])["score"].agg(["sum", "size"]).T.to_dict("list")
    data, worded = pd.DataFrame({"number": range(1, len(study.names) + 1), "entrant": study.names}), {}
    columns = [Column("number", "#", count), entrant_column("entrant")]
    for number, opponent in enumerate(study.names, 1):
        key, cells = f"against_{number}", [scores.get((opponent, name)) for name in study.names]
        data[key] = [
            "{:.10g} of {:.0f}".format(*own) if own else None for own in cells
        ]  # A spreadsheet reads 3/4 as a date.
        worded[key] = [spoken().number("{:.10g}/{:.0f}".format(*own)) if own else "" for own in cells]
        columns.append(Column(key, str(number), str))
    reading = tr("Each cell is the row's points out of its games against the column.")
    return Table(
        "crosstable",
        tr("Crosstable"),
        reading,
        data,
        columns,
        keys=2,
        worded=worded,
        idle=len(study.pairings) < len(study.names) or _are_equals(study),
    )


def _pentanomial_cells(counts: list[int]) -> dict[str, Any]:
    return {"pairs": sum(counts), "pentanomial": " ".join(map(str, counts))}


def _pentanomial_columns() -> list[Column]:
    return [Column("pairs", tr("Pairs"), count), Column("pentanomial", tr("Pentanomial"), str)]


def _pairing_row(pairing: Pairing) -> dict[str, Any]:
    elo = pairing.elo
    interval = {"margin": elo.margin, "elo_low": elo.low, "elo_high": elo.high}
    return {
        "entrant": pairing.entrant,
        "opponent": pairing.opponent,
        **_pentanomial_cells(pairing.pentanomial),
        "elo": None if elo.is_sweep else elo.elo,
        **{key: value if math.isfinite(value) else None for key, value in interval.items()},
        "nelo": None if elo.nelo_is_bound else elo.nelo,
        "los_percent": 100 * elo.los,
        "verdict": phrase(str, elo),
        "note": elo.note,
        "games": pairing.games,
        "score_percent": 100 * pairing.points / pairing.games,
        "normal_margin": normal_margin(pairing.pentanomial),
    }


def pairings(study: Study) -> Table | None:
    found = study.pairings.values()
    if not found:
        return None
    data = pd.DataFrame(map(_pairing_row, found))
    if study.is_imported:  # Normalized Elo is on the scale of pairs, so many single games would shrink it.
        data["nelo"] = data["nelo"].where(2 * data["pairs"] >= _MOSTLY_PAIRED * data["games"])
    columns = [entrant_column("entrant"), Column("opponent", tr("Opponent")), Column("games", tr("Games"), count)]
    columns += [
        Column("score_percent", tr("Score (%)"), fixed(1)),
        *(_pentanomial_columns() if study.has_pairs else []),
    ]
    columns += [Column("verdict", "Elo (95%)", str), Column("nelo", tr("Normalized Elo"), fixed(1))]
    columns.append(Column("los_percent", tr("Likelihood of superiority (%)"), fixed(1)))
    reading = tr(
        "Pairings whose 95% interval shows the stronger side: {n:,} of {total:,}.",
        n=sum(pairing.lead.excludes_zero for pairing in found),
        total=len(data),
    )
    note = tr(
        "Elo follows from the score of all the games. The pentanomial counts the different, whole pairs in which the "
        "entrant scored 0, ½, 1, 1½ and 2 points. Where few pairs differ from the rest, the interval and the "
        "likelihood come from methods for small samples."
    )
    note = note if study.has_pairs else observation_note(study)
    units = (sum(own.pentanomial) if study.has_pairs else own.games for own in found)
    told = sum(
        own.lead.excludes_zero or (n >= FEWEST_CLUSTERS and math.isfinite(own.elo.margin))
        for own, n in zip(found, units, strict=True)
    )
    return Table(
        "pairings",
        tr("Strength by pairing"),
        reading,
        data,
        columns,
        note,
        keys=2,
        idle=2 * told <= len(found) or _are_equals(study),
    )


def sprt(study: Study) -> Table | None:
    if not (sequential := strength.sprt_path(study)):
        return None
    test, _ = sequential
    settings, (first, second) = study.run.config["matches"]["sprt"], study.names
    unit = "nElo" if settings["model"] == "normalized" else "Elo"
    low, high = (spoken().number(f"{settings[key]:+g} {unit}") for key in ("elo0", "elo1"))
    reading = tr(_DECISIONS[test.decision], first=first, second=second, low=low, high=high)
    row = settings | {"model": phrase(tr, _MODELS[settings["model"]])} | _pentanomial_cells(test.pentanomial)
    row |= {"llr": test.llr, "lower": test.lower, "upper": test.upper}
    row["decision"] = phrase(lambda: str(test.decision or tr("none")))
    columns = [
        Column("model", tr("Model")),
        *_pentanomial_columns(),
        Column("llr", tr("Log-likelihood ratio"), fixed(2)),
    ]
    columns += [Column("lower", tr("Lower bound"), fixed(2)), Column("upper", tr("Upper bound"), fixed(2))]
    columns.append(Column("decision", tr("Decision")))
    note = tr("Error rates: alpha {alpha:g}, beta {beta:g}.", **settings)
    return Table("sprt", tr("Sequential probability ratio test"), reading, pd.DataFrame([row]), columns, note)


def strength_by_cost(study: Study) -> Chart | None:
    """Elo against time per move."""
    group = strength.largest_group(study)
    if group is None:
        return None
    ratings = group.ratings.values()
    elos = {name: own.elo for name, own in group.ratings.items()}
    times = {name: study.matches.mean(name, "time_ms") for name in elos}
    families = by_family([study.by_name[name] for name in elos])
    left_out = tr_n(
        "{n} entrant of another rating group is left out.",
        "{n} entrants of other rating groups are left out.",
        group.left_out,
    )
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
        reading = tr("Up and to the left is better. Bars are 95% intervals.") if study.is_imported else reading
    log_scale(axes, "x")
    zero = tr("Elo is relative to {reference}.", reference=reference_of(ratings))
    reading = sentences(reading, zero, rating_note(ratings), left_out if group.left_out else None)
    return Chart("strength_by_cost", tr("Strength against cost"), reading, figure)


def llr_path(study: Study) -> Chart | None:
    """The sequential test's log-likelihood ratio, pair by pair."""
    if not (sequential := strength.sprt_path(study)):
        return None
    test, path = sequential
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
    reading = tr("The match stops at the first pair that takes the ratio past a bound.")
    return Chart("llr_path", tr("The path of the sequential test"), reading, figure)


def _strength_is_the_question(study: RunStudy) -> bool:
    asked = questions(study)
    return study.is_imported or (bool(asked) and gains.Quality.GAMES in gains.qualities(study, asked[0][0].main))


LLR_PLOT = Plot(llr_path, Scope.EACH_RUN, needs="sprt in the config")
STRENGTH_PLOT = Plot(strength_by_cost, Scope.EACH_RUN, needs="games with times")
TOPIC = Topic(
    "results",
    later("Results of the games"),
    [
        Text(says(_NEVER_MET), Scope.COMPARE_ONLY, when=lambda study: len(study.run.games) > 0),
        Tables(sprt, Scope.EACH_RUN, in_terminal=one_run),
        LLR_PLOT,
        Tables(results, in_terminal=one_run),
        STRENGTH_PLOT,
        Tables(crosstable),
        Tables(pairings, in_terminal=lambda study: one_run(study) and len(study.names) == 2),
        Tables(endings.by_colour, in_terminal=one_run),
        Tables(endings.terminations),
        Tables(endings.failures, Scope.EACH_RUN),
    ],
    leads=_strength_is_the_question,
)
