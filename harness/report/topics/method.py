"""How a run was made and measured, written from its manifest."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PureWindowsPath

from harness.config.judge import JUDGE
from harness.files.paths import without_folders
from harness.languages import later, sentences, tr, tr_n
from harness.languages.limits import has_limit, limit_in_words, limit_of
from harness.matches.openings import LATER_PLIES
from harness.report.analysis import caveats, costs, losses
from harness.report.analysis.comparisons import Described, compare, fixed_depth, limits
from harness.report.analysis.study import RunStudy, Study
from harness.report.exhibits import vocabulary
from harness.report.exhibits.page import Advised, Place
from harness.report.exhibits.topic import Scope, Text, Topic, one_run, says
from harness.report.exhibits.wording import listed, mcts_note
from harness.report.topics import imported, move_quality, tablebase
from harness.stats.estimates import FEWEST_CLUSTERS
from harness.store.manifest import is_chess960
from harness.version import CITATION

_POOLING = later(
    "Each entrant is named RUN/NAME. Tables of test positions hold only the shared ones, and each run grades them "
    "by its own answers. Positions sampled from one pair of games, in any run, are one unit of the intervals, and "
    "so are equal games of different runs."
)
_NEGAMAX = later("The built-in depth-first searches are written in negamax form.")
_MEMORY = later(
    "Memory is counted, and not read from the system: it is the search's frames down to its greatest ply, the filled "
    "entries of its table or the vertices of its tree, and its tables for ordering moves."
)
_ELO = later("Strength is given in Elo, and its intervals treat a pair of games as one observation.")
_SOLVED = later("The numbers of positions that two entrants solve are compared by McNemar's exact test.")
_MOST_DESCRIBED = 40
_PAIRINGS = {
    "random": later("Opponents were drawn at random, with a quota of {n:,} games for each entrant."),
    "round_robin": later("Every entrant met every other, in a round robin of {n:,} games for each pairing."),
    "self_play": later("Each entrant played {n:,} games against itself."),
    "gauntlet": later("The first entrant met every other, in a gauntlet of {n:,} games for each pairing."),
}


def entrants(study: RunStudy) -> list[str]:
    """The first is described in full, and the others by it wherever that is shorter."""
    alike = defaultdict(list)
    for entrant in study.entrants:
        alike[entrant["family"], *vocabulary.features(study, entrant).values()].append(entrant)
    families = Counter(family for family, *_ in alike)
    players = {own[0]["family" if families[own[0]["family"]] == 1 else "entrant"]: own for own in alike.values()}
    bounds = {name: _limits(own) for name, own in players.items()}
    shared = len(set(bounds.values())) == 1 and next(iter(bounds.values()))
    found = [
        sentences(
            tr_n("The study has {n:,} entrant.", "The study has {n:,} entrants.", len(study.names)),
            tr("Each search below is run at {limits}.", limits=shared) if shared else "",
            tr(_NEGAMAX) if {own.get("algorithm") for own in study.entrants} - {None, "mcts", "random"} else "",
        )
    ]
    for name, (entrant, *_) in list(players.items())[:_MOST_DESCRIBED]:
        features = listed(list(vocabulary.features(study, entrant).values()), math.inf)
        texts = [tr("{name} uses {features}.", name=name, features=features)]
        first, (base, *_) = next(own for own in players.items() if compare(own[1][0], entrant).is_of_one_program)
        if first != name and base.get("algorithm") == entrant.get("algorithm"):
            texts.append(vocabulary.difference(study, compare(base, entrant), (first, name)))
        own = tr("It is run at {limits}.", limits=bounds[name]) if bounds[name] and not shared else ""
        found.append(sentences(min(texts, key=len), own))
    if len(players) > _MOST_DESCRIBED:
        found.append(tr("The run's file entrants.csv describes the other {n:,}.", n=len(players) - _MOST_DESCRIBED))
    used = dict.fromkeys(map(vocabulary.evaluation_of, study.entrants))
    glosses = {name: tr(vocabulary.EVALUATIONS[name]) for name in used if name in vocabulary.EVALUATIONS}
    return [
        *found,
        sentences(*(tr("The evaluation “{name}” has {terms}.", name=name, terms=own) for name, own in glosses.items())),
    ]


def _limits(members: list[Described]) -> str:
    ordered = sorted(filter(has_limit, members), key=limits)
    if ordered and all(map(fixed_depth, ordered)):
        return tr("depth {n}", n=listed(list(map(limit_of, ordered)), math.inf))
    return listed(list(map(limit_in_words, ordered)), math.inf)


def design(study: RunStudy) -> str:
    game = tr("The study is of Chess960, in which the pieces start on a shuffled back rank.")
    return sentences(game if is_chess960(study.run.manifest) else None, *_matches(study), *_positions(study))


def _matches(study: RunStudy) -> Iterator[str]:
    if not (matches := study.run.config["matches"]):
        return
    if caveats.missing_games(study):
        yield tr("The run is unfinished, so only a part of the following plan was played.")
    if matches.get("sprt"):
        yield tr("The two played until a sequential test decided, or for at most {n:,} games.", n=matches["games"])
    elif matches.get("moves"):
        yield tr("Each entrant played against itself, until there were {n:,} moves in all.", n=matches["moves"])
    elif any(entrant["games"] for entrant in study.entrants):
        yield tr("Opponents were drawn at random, until each entrant had played its own quota of games.")
    else:
        yield tr(_PAIRINGS[matches["pairing"]], n=matches["games"])
    plies = matches["openings"]["random_plies"]
    book = _name(matches["openings"]["file"])
    source = book or tr("the starting position")
    if matches.get("chess960") and not book:
        source = tr("the 960 start positions, drawn at random with no repeat until all were used")
        if plies:
            source = tr("{source}, each followed by {n} random plies", source=source, n=plies)
        elif plies is None and study.run.games["opening_fen"].nunique() > 960:
            source = tr("{source}, and after that each followed by {n} random plies", source=source, n=LATER_PLIES)
    elif plies and book:
        source = tr("the positions of {book}, each followed by {n} random plies", book=book, n=plies)
    elif plies:
        source = tr("{n} random plies, with level positions preferred", n=plies)
    yield tr_n(
        "The {n:,} game opened from {source}.",
        "The {n:,} games opened from {source}.",
        len(study.run.games),
        source=source,
    )
    pairs, lone = (int((study.pairs["games"] == size).sum()) for size in (2, 1))
    if study.is_self_play:
        yield tr("Each had an opening of its own.")
    elif lone:
        yield tr(
            "Of these, {paired:,} form pairs, in which two entrants played one opening with colours swapped, and "
            "{lone:,} had no return game.",
            paired=2 * pairs,
            lone=lone,
        )
    elif pairs:
        yield tr("They form pairs, in which two entrants played one opening twice, with colours swapped.")
    yield tr(
        "A game ended by the rules of chess, with a draw at threefold repetition and after fifty moves, or as a draw "
        "at {plies:,} plies.",
        plies=matches["max_plies"],
    )
    if any(entrant.get("tc") for entrant in study.entrants):
        yield tr("A time control such as 10+0.1 is the seconds for the game, and those added after each move.")
    if draw := matches["adjudication"]["draw"]:
        yield tr("From ply {after_ply:,} on, {plies} plies in a row within {score:,} centipawns were a draw.", **draw)
    if resign := matches["adjudication"]["resign"]:
        yield tr("A side lost after {plies} plies in a row on which it was {score:,} centipawns behind.", **resign)
    if matches["adjudication"].get("tablebase"):
        yield tr(
            "A game that reached an ending in the Syzygy tablebase was given its result under best play and the "
            "fifty-move rule."
        )


def _positions(study: RunStudy) -> Iterator[str]:
    if positions := study.run.config["positions"]:
        source = tr("those games") if positions["from"] else _name(positions["file"]) or tr("a list in the config")
        if searched := study.run.positions["position_id"].nunique():
            yield tr_n(
                "Every entrant searched the same {n:,} test position from {source}, from a clean state.",
                "Every entrant searched the same {n:,} test positions from {source}, each from a clean state.",
                searched,
                source=source,
            )


def _name(file: str | None) -> str:
    return PureWindowsPath(file or "").name  # It takes either kind of slash.


def measures(study: Study) -> str:
    return sentences(
        tr("Depth is in plies. Nodes are the positions entered by making a move; the root does not count."),
        tr("An outside player counts nodes by its own rules.") if any(map(study.counts_own_nodes, study.names)) else "",
        mcts_note(study),
        tr(_MEMORY) if study.fairest.has("memory_kb") else "",
        tr("Times are wall-clock and cover the search alone."),
        *_interruptions(study),
        tr(
            "Intervals are at 95%. Those of costs are Student's, with the jackknife's error on a log scale, widened "
            "for skew and small samples. They are left out where there are fewer than {n} independent units.",
            n=FEWEST_CLUSTERS,
        ),
        tr(_ELO) if study.pairings else "",
        tr(_SOLVED) if costs.is_graded(study) else "",
        tr(
            "A difference is called clear if its interval excludes equality. The intervals are not adjusted for "
            "the number of comparisons."
        ),
    )


def _interruptions(study: Study) -> Iterator[str]:
    found = caveats.retimed(study)
    if found.by_cpu or found.repeated:
        yield tr(
            "Other programs interrupted {n:,} of the {searches:,} built-in searches without a time limit. Their wait "
            "is left out, by using the processor's clock or by repeating the search from the same state.",
            n=found.by_cpu + found.repeated,
            searches=found.searches,
        )
    if found.interrupted:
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
    notes = [Advised("", tr("Note: {note}.", note=without_folders(note))) for note in manifest["notes"]]
    return [sentences(made, citation(study)), *notes]


def citation(study: RunStudy) -> str:
    version = study.run.manifest["versions"]["plyground"]
    return tr("The software is: {citation}.", citation=CITATION.format(version=version))


def _was_played(study: Study) -> bool:
    return not study.is_imported


def sample_note(study: RunStudy) -> str | None:
    if not (sample := caveats.short_sample(study)):
        return None
    note = tr(
        "Note: the games hold only {done:,} different positions, not the {planned:,} of sample.", **sample._asdict()
    )
    return Advised("", note)


TOPIC = Topic(
    "method",
    later("Method"),
    [
        Text(imported.method, Scope.EACH_RUN, when=lambda study: study.is_imported),
        Text(entrants, Scope.EACH_RUN, when=_was_played),
        Text(design, Scope.EACH_RUN, when=_was_played),
        Text(move_quality.rule, Scope.EACH_RUN, when=losses.is_judged),
        Text(says(tablebase.RULE), Scope.EACH_RUN, when=tablebase.is_judged),
        Text(measures, when=_was_played),
        Text(says(_POOLING), Scope.COMPARE_ONLY),
        Text(history, Scope.EACH_RUN, when=_was_played),
        Text(citation, Scope.EACH_RUN, when=lambda study: study.is_imported),
        Text(sample_note, Scope.EACH_RUN, in_terminal=one_run),
    ],
    Place.METHOD,
)
