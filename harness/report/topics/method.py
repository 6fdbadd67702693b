"""How a run was made and measured, written from its manifest."""

from collections.abc import Iterator
from pathlib import PureWindowsPath

from engine.options import LIMITS, OPTIONS
from harness.config.judge import JUDGE
from harness.files.paths import without_folders
from harness.languages import later, sentences, tr, tr_n
from harness.languages.limits import limit_in_words, limit_of
from harness.report.analysis import caveats
from harness.report.analysis.comparisons import Described, fixed_depth, limits
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits.page import Place
from harness.report.exhibits.topic import Scope, Text, Topic, one_run, says
from harness.report.exhibits.wording import listed, mcts_note
from harness.stats.estimates import FEWEST_CLUSTERS

_POOLING = later(
    "Each entrant is named RUN/NAME. Tables of test positions hold only the shared ones, and each run grades them "
    "by its own answers. Positions sampled from one pair of games, in any run, are one unit of the intervals, and "
    "so are equal games of different runs."
)
_MOST_NAMED = 8
_PAIRINGS = {
    "random": later("Opponents were drawn at random, with a quota of {n:,} games for each entrant."),
    "round_robin": later("Every entrant met every other, in a round robin of {n:,} games for each pairing."),
    "gauntlet": later("The first entrant met every other, in a gauntlet of {n:,} games for each pairing."),
}


def design(study: RunStudy) -> str:
    return sentences(*_entrants(study.entrants), *_matches(study), *_positions(study))


def _entrants(entrants: list[Described]) -> Iterator[str]:
    families = listed(list(dict.fromkeys(entrant["family"] for entrant in entrants)), _MOST_NAMED)
    ordered = sorted((entrant for entrant in entrants if any(limits(entrant))), key=limits)
    bounds = listed(list(dict.fromkeys(map(limit_in_words, ordered))), _MOST_NAMED)
    if ordered and all(map(fixed_depth, ordered)):
        bounds = tr("depth {n}", n=listed(list(dict.fromkeys(map(limit_of, ordered))), _MOST_NAMED))
    yield tr("The entrants, {n:,} in all, are {families}.", n=len(entrants), families=families)
    if bounds:
        yield tr("Their searches are limited to {limits}.", limits=bounds)
    builtin = [entrant for entrant in entrants if entrant["kind"] == "builtin"]
    values = {
        key: list(dict.fromkeys(_word(key, entrant) for entrant in builtin)) for key in OPTIONS if key not in LIMITS
    }
    shown = {key: ", ".join(map(without_folders, own[:_MOST_NAMED])) for key, own in values.items()}
    if varied := [f"{key} ({shown[key]})" for key, own in values.items() if len(own) > 1]:
        yield tr("The options that vary are {options}.", options=listed(varied, _MOST_NAMED))
    if len(values["evaluation"]) == 1:
        yield tr("The built-in entrants score positions with the evaluation “{name}”.", name=shown["evaluation"])


def _word(key: str, entrant: Described) -> str:
    value = entrant[key]
    if isinstance(value, dict):
        return ", ".join(f"{name}={own}" for name, own in value.items()) if key == "params" else tr("its own weights")
    return {True: "on", False: "off"}[value] if isinstance(value, bool) else str("off" if value is None else value)


def _matches(study: RunStudy) -> Iterator[str]:
    if not (matches := study.run.config["matches"]):
        return
    if matches.get("sprt"):
        yield tr("The two played until a sequential test decided, or for at most {n:,} games.", n=matches["games"])
    elif any(entrant["games"] for entrant in study.entrants):
        yield tr("Opponents were drawn at random, until each entrant had played its own quota of games.")
    else:
        yield tr(_PAIRINGS[matches["pairing"]], n=matches["games"])
    plies = matches["openings"]["random_plies"]
    source = _name(matches["openings"]["file"]) or (
        tr("{n} random plies", n=plies) if plies else tr("the starting position")
    )
    yield tr(
        "The {n:,} games opened from {source}, and were played with colours swapped. A game that reached {plies:,} "
        "plies was a draw.",
        n=len(study.run.games),
        source=source,
        plies=matches["max_plies"],
    )
    if draw := matches["adjudication"]["draw"]:
        yield tr("From ply {after_ply:,} on, {plies} plies in a row within {score:,} centipawns were a draw.", **draw)
    if resign := matches["adjudication"]["resign"]:
        yield tr("A side lost after {plies} plies in a row on which it was {score:,} centipawns behind.", **resign)


def _positions(study: RunStudy) -> Iterator[str]:
    if positions := study.run.config["positions"]:
        source = tr("those games") if positions["from"] else _name(positions["file"]) or tr("a list in the config")
        if searched := study.run.positions["position_id"].nunique():
            yield tr(
                "Every entrant searched the same {n:,} test positions from {source}, each from a clean state.",
                n=searched,
                source=source,
            )


def _name(file: str | None) -> str:
    return PureWindowsPath(file or "").name  # It takes either kind of slash.


def measures(study: Study) -> str:
    return sentences(
        tr("Depth is in plies. Nodes are the positions entered by making a move; the root does not count."),
        mcts_note(study),
        tr("Times are wall-clock and cover the search alone."),
        *_interruptions(study),
        tr(
            "Intervals are at 95%. Those of costs are Student's, with the jackknife's error on a log scale, widened "
            "for skew and small samples. They are left out where there are fewer than {n} independent units.",
            n=FEWEST_CLUSTERS,
        ),
    )


def _interruptions(study: Study) -> Iterator[str]:
    found = caveats.retimed(study)
    if found.searches:
        yield tr(
            "Where another program interrupted a built-in search that had no time limit, the wait is left out: of "
            "{searches:,} such searches, the processor's clock timed {by_cpu:,}, and a repeat from the same state "
            "{repeated:,}.",
            **found._asdict(),
        )
    if found.timed:
        yield tr(
            "Of {timed:,} built-in searches with a time limit, {interrupted:,} waited for a core, and so had less "
            "time to search.",
            **found._asdict(),
        )


def history(study: RunStudy) -> list[str]:
    """What it takes to make the run again, and the notes that it left."""
    manifest, engines = study.run.manifest, dict[str, list[str]]()
    for name, id_name in manifest.get("id_names", {}).items():
        engines.setdefault(id_name, []).append(tr("the judge") if name == JUDGE else name)
    named = "; ".join(f"{id_name} ({listed(names)})" for id_name, names in engines.items())
    extensions = len(manifest.get("stages", [])) - 1
    made = sentences(
        tr("The UCI engines gave their names as {names}.", names=named) if engines else None,
        tr(
            "The run began on {date}, on {cpu} ({system}; searches at a time: {workers}), under {software}. Its seed "
            "is {seed}, and its search signature {search_signature}.",
            **manifest,
            date=manifest["created"][:10],
            software=listed([f"{name} {version}" for name, version in manifest["versions"].items()]),
            seed=study.run.config["seed"],
        ),
        tr_n("The run was extended {n} time.", "The run was extended {n} times.", extensions)
        if extensions > 0
        else None,
    )
    notes = [tr("Note: {note}.", note=without_folders(note)) for note in manifest["notes"]]
    return [made, *notes]


def sample_note(study: RunStudy) -> str | None:
    if not (sample := caveats.short_sample(study)):
        return None
    return tr(
        "Note: the games hold only {done:,} different positions, not the {planned:,} of sample.", **sample._asdict()
    )


TOPIC = Topic(
    "method",
    later("Method"),
    [
        Text(design, Scope.EACH_RUN),
        Text(measures),
        Text(says(_POOLING), Scope.COMPARE_ONLY),
        Text(history, Scope.EACH_RUN),
        Text(sample_note, Scope.EACH_RUN, in_terminal=one_run),
    ],
    Place.METHOD,
)
