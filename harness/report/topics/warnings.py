"""The warnings at the head of a report."""

from harness.languages import later, sentences, tr
from harness.players.limits import advice
from harness.report.analysis import caveats, costs
from harness.report.analysis.joint_study import JointStudy
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits.page import Advised, labelled
from harness.report.exhibits.wording import listed
from harness.report.topics import runs
from harness.report.topics.endings import failure_count

_GIVEN = {"depth": later("{n:,} plies"), "nodes": later("{n:,} nodes"), "time_ms": later("{n:,} ms")}
_EVIDENCE = {
    caveats.Breach.SILENCE: later("given {given}, it timed out in {cases:,} of {total:,} games and test positions"),
    caveats.Breach.OVERRUN: later(
        "given {given}, it went on to a median of {median:,.0f} in {cases:,} of {total:,} searches"
    ),
    caveats.Breach.SHORTFALL: later(
        "given {given}, it stopped at a median of {median:,.0f} in {cases:,} of {total:,} searches"
    ),
}


def warnings(study: RunStudy | JointStudy) -> list[str]:
    of_all = [] if study.is_crowd else _study_warnings(study)  # First, as reading the moves may find damage in a run.
    if isinstance(study, RunStudy):
        return _run_warnings(study) + of_all
    of_each = [labelled(label, text) for label, own in study.by_run.items() for text in _run_warnings(own)]
    return runs.warnings(study) + of_each + of_all


def _run_warnings(study: RunStudy) -> list[str]:
    run = study.run
    found: list[str] = [Advised(tr("A file of the run was damaged or edited."), f"{text}.") for text in run.warnings]
    if games := caveats.missing_games(study):
        if run.config["matches"].get("moves"):
            found.append(tr("The run is unfinished: {done:,} of {planned:,} moves are played.", **games._asdict()))
        else:
            found.append(tr("The run is unfinished: {done:,} of {planned:,} games are played.", **games._asdict()))
    if left := caveats.missing_searches(study):
        found.append(
            tr("The run is unfinished: {done:,} of {planned:,} searches of test positions are done.", **left._asdict())
        )
    if study.repeated_games:
        found.append(
            tr(
                "Repeated games: {n:,} of {total:,}. Such a game equals an earlier one move for move, as an opening "
                "came again or some entrants play alike. Copies count once in every interval.",
                n=study.repeated_games,
                total=len(run.games),
            )
        )
    if failures := failure_count(study):
        found.append(sentences(failures, tr("The table of failures has the reasons.")))
    if len(cpus := costs.cpus_used(study)) > 1:
        found.append(
            tr(
                "Times from different CPUs are pooled ({cpus}). The table of time by CPU parts them.",
                cpus="; ".join(cpus),
            )
        )
    return found


def _study_warnings(study: Study) -> list[str]:
    found: list[str] = []
    if wait := caveats.longest_wait(study, timed=False):
        fact = tr(
            "Searches of {entrant} spent {share:.0%} of their time waiting for a core, so its mean times are "
            "inflated; its node counts are not.",
            **wait._asdict(),
        )
        found.append(Advised(fact, tr("Cite medians, or use fewer workers or a quieter machine.")))
    if wait := caveats.longest_wait(study, timed=True):
        fact = tr(
            "Searches of {entrant} spent {share:.0%} of their time waiting for a core. It has a limit in time, so "
            "it searched fewer nodes, and its moves and results are affected.",
            **wait._asdict(),
        )
        found.append(Advised(fact, tr("Play the run again with fewer workers, or on a quieter machine.")))
    if unsearched := caveats.unsearched_moves(study):
        fact = tr(
            "Some moves were played unsearched, as the limit was reached before depth 1 was finished: {counts}. "
            "Their rows have depth 0, and they affect the results.",
            counts=_lacking(unsearched),
        )
        found.append(Advised(fact, tr("Allow more time, or use a quieter machine.")))
    found += limit_warnings(study)
    if uncounted := caveats.uncounted_searches(study):
        found.append(
            tr(
                "Some searches came with no node count, or with one that cannot be: {counts}. Their cells are "
                "empty, and means leave them out.",
                counts=_lacking(uncounted),
            )
        )
    if (shown := len(study.comparisons)) < (total := len(study.all_comparisons)):
        fact = tr("Only {n} of {total:,} comparisons are shown.", n=shown, total=total)
        found.append(Advised(fact, tr("Name a baseline in the config.")))
    return found


def _lacking(shortfalls: dict[str, caveats.Shortfall]) -> str:
    return listed(
        [
            tr("{n:,} of {total:,} by {name}", n=own.planned - own.done, total=own.planned, name=name)
            for name, own in shortfalls.items()
        ]
    )


def limit_warnings(study: Study) -> list[str]:
    """One for each family and kind of limit, from its first entrant that did not keep to it."""
    families: dict[str, dict[str, caveats.IgnoredLimit]] = {}
    for own in caveats.ignored_limits(study):
        families.setdefault(study.by_name[own.entrant]["family"], {}).setdefault(own.key, own)
    return [
        Advised(
            tr(
                "{entrant} did not keep to its limit: {evidence}.",
                evidence=tr(_EVIDENCE[own.breach], given=tr(_GIVEN[key], n=own.limit), **own._asdict()),
                entrant=own.entrant,
            ),
            tr("For this entrant, {advice}.", advice=advice(key, ignored)),
        )
        for ignored in families.values()
        for key, own in ignored.items()
    ]
