"""The report's section on what the chosen moves are worth."""

from harness.config.judge import JUDGE
from harness.files.paths import without_folders
from harness.languages import sentences, tr
from harness.matches.judging import CAP_CP
from harness.players.limits import advice
from harness.report.analysis import losses
from harness.report.analysis.study import RunStudy
from harness.report.exhibits import loss_charts, loss_tables
from harness.report.exhibits.page import Item, Section
from harness.report.exhibits.wording import limit_in_words
from harness.store.config_changes import has_judge


def loss_section(study: RunStudy) -> Section:
    """It is empty for a run without a judge. Its first two items are those for the terminal."""
    items: list[Item | None] = []
    if has_judge(study.run.manifest):
        searches = losses.judged(study)
        found = losses.coverage(study, searches)
        items.append(_warnings(study, found) or None)
        if searches:
            items += [loss_tables.loss_by_entrant(study, searches), loss_charts.loss_by_cost(study, searches)]
            items += [loss_tables.loss_differences(study, searches), _rule(study), _limits_of_the_judge(found)]
    return Section(tr("Move quality"), items)


def _warnings(study: RunStudy, found: losses.Coverage) -> str:
    unfinished = tr(
        "Warning: the judge has not scored the moves of {n:,} of {total:,} searches, which are left out of the losses. "
        "Running the config again judges them.",
        n=found.unjudged,
        total=len(study.positions),
    )
    ignored = [
        tr(
            "Warning: the judge did not keep to {key}, but used a median of {used:,.0f}, so these losses are not those "
            "of the limit given; {advice}.",
            key=key,
            used=used,
            advice=advice(key, ["tc"]),
        )
        for key, used in losses.ignored_by_judge(study).items()
    ]
    return sentences(unfinished * bool(found.unjudged), *ignored)


def _rule(study: RunStudy) -> str:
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


def _limits_of_the_judge(found: losses.Coverage) -> str:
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
