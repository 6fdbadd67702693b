"""The report's section on what the chosen moves are worth."""

from harness.config.judge import JUDGE
from harness.matches.judging import CAP_CP
from harness.players.limits import advice
from harness.report.analysis import losses
from harness.report.analysis.study import RunStudy
from harness.report.exhibits import loss_charts, loss_tables
from harness.report.exhibits.page import Item, Section
from harness.store.growth import has_judge

_TITLE = "Move quality"
_LIMITS = {"depth": "depth {}", "nodes": "{:,} nodes", "time_ms": "{:,} ms"}


def loss_section(study: RunStudy) -> Section:
    """It is empty for a run without a judge. Its first two items are those for the terminal."""
    if not has_judge(study.run.manifest):
        return Section(_TITLE, [])
    searches = losses.judged(study)
    found = losses.coverage(study, searches)
    unfinished = (
        f"Warning: the judge has not scored the moves of {found.unjudged:,} of {len(study.positions):,} searches, "
        "which are left out of the losses. Running the config again judges them."
    )
    warnings = [unfinished] * bool(found.unjudged) + [
        f"Warning: the judge did not keep to {key}, but used a median of {used:,.0f}, so these losses are not those of "
        f"the limit given; {advice(key, ['tc'])}."
        for key, used in losses.ignored_by_judge(study).items()
    ]
    items: list[Item | None] = [" ".join(warnings) or None]
    if searches:
        items += [loss_tables.loss_by_entrant(study, searches), loss_charts.loss_by_cost(study, searches)]
        items += [loss_tables.loss_differences(study, searches), _rule(study), _limits_of_the_judge(found)]
    return Section(_TITLE, items)


def _rule(study: RunStudy) -> str:
    judge = study.run.config["positions"]["judge"]
    name = study.run.manifest.get("id_names", {}).get(JUDGE) or " ".join(judge["uci"])
    settings = [form.format(judge[key]) for key, form in _LIMITS.items() if judge[key]]
    settings += [f"{option} {value}" for option, value in judge["options"].items()]
    return (
        f"The judge is {name} ({', '.join(settings)}). It chose its own move, then searched the position after that "
        "move and after each entrant's, each time from a clean state and to the same limit. A move's loss is the score "
        "of the judge's move less that move's, in the judge's centipawns, and at least 0. Scores are first capped at "
        f"±{CAP_CP:,}, and every mate counts as the cap, so a slower win or a quicker defeat loses nothing."
    )


def _limits_of_the_judge(found: losses.Coverage) -> str:
    text = (
        f"{found.decided:,} of the {found.positions:,} positions are won or lost beyond the cap. Of the "
        f"{found.other_moves:,} chosen moves that were not the judge's, {found.overrules:,} scored above it"
    )
    if found.overrules:
        text += f", by {found.mean_excess:,.0f} cp on average, and lose 0; that is a measure of the judge's own error"
    return f"{text}. The intervals cover the choice of positions, not the judge's error."
