"""The answer to each question in a sentence or two. It claims no more than the intervals support."""

from collections.abc import Iterator

from engine.options import OPTIONS
from harness.languages import later, sentences, tr
from harness.languages.limits import has_limit, limit_in_words
from harness.report.analysis import caveats, costs, gains
from harness.report.analysis.comparisons import Comparison, compare, differing, is_budgeted, limits, whole_of
from harness.report.analysis.gains import Quality, gain, verdict
from harness.report.analysis.questions import Contrast, Question, names_in, questions
from harness.report.analysis.study import RunStudy
from harness.report.exhibits import vocabulary
from harness.report.exhibits.changes import change
from harness.report.exhibits.numbers import count, fixed, significant
from harness.report.exhibits.page import Place
from harness.report.exhibits.topic import Scope, Text, Topic, always
from harness.report.exhibits.wording import by_entrant, extremes, listed, mcts_note, one_of
from harness.report.topics import endings, results
from harness.stats.estimates import Estimate

_JUDGEMENTS: dict[str, tuple[str, str]] = {
    Quality.GAMES: (
        later("{first} is stronger than {second}"),
        later("the games do not show whether {first} or {second} is stronger"),
    ),
    Quality.LOSS: (
        later("{first} chooses better moves than {second}"),
        later("the judge's scores do not show whether {first} or {second} chooses better moves"),
    ),
    Quality.SOLVED: (
        later("{first} solves more than {second}"),
        later("the test positions do not show whether {first} or {second} solves more"),
    ),
}
_BEST: dict[str, str] = {
    Quality.GAMES: later("The strongest"),
    Quality.LOSS: later("The best by the judge's scores"),
    Quality.SOLVED: later("The best at solving"),
    "nodes": later("The lowest in nodes"),
    "time_ms": later("The fastest"),
    "memory_kb": later("The lowest in memory"),
}
_SEVERAL = later("{variant} and {base} differ in several ways, so this is not the effect of any one of them alone.")
_ONLY = later("{name} has {features} and {other} has not, so this is not the effect of {option} alone.")
_MOST_NAMED = 8


def judgement(comparison: Comparison, quality: str, gained: Estimate) -> str:
    """A clause on which of the two plays better."""
    second, first = comparison.sides[:: verdict(gained) or 1]
    return tr(_JUDGEMENTS[quality][not verdict(gained)], first=first, second=second)


def claim(study: RunStudy, comparison: Comparison, measures: list[str]) -> str:
    """A clause on one measure of play, or on some costs."""
    if measures[0] in _JUDGEMENTS:
        return judgement(comparison, measures[0], gain(study, comparison, measures[0]))
    changes = listed([change(cost, gain(study, comparison, cost), with_interval=False) for cost in measures])
    return tr(
        "{variant}, against {base}, {changes}", base=comparison.sides[0], variant=comparison.sides[1], changes=changes
    )


def shared_limit(comparisons: list[Comparison]) -> str:
    """In words, if all have one. If not, their names say it."""
    entrants = [own for comparison in comparisons for own in comparison[:2]]
    return limit_in_words(entrants[0]) if len(set(map(limits, entrants))) == 1 and has_limit(entrants[0]) else ""


def _stated(comparisons: list[Comparison], clause: str) -> str:
    if limit := shared_limit(comparisons):
        return tr("At {limit}, {claim}.", limit=limit, claim=clause)
    return tr("In this study, {claim}.", claim=clause)


def confound(study: RunStudy, comparison: Comparison) -> str:
    """A sentence, if the two differ in more than one option."""
    if not comparison.is_of_one_program:
        return ""
    base, variant = comparison.sides
    if len(differing(comparison.base, comparison.variant)) > 1:
        return tr(_SEVERAL, variant=variant, base=base)
    had, has = (vocabulary.features(study, own) for own in comparison[:2])
    # A budget needs deepening, a tree its size, and a playout that is not random an evaluation.
    needed = {"exploration", "tree_mb", "evaluation"} | ({"deepening"} if is_budgeted(comparison.base) else set())
    needed |= {"sure_mates"} if comparison.option == "algorithm" else set()  # MCTS needs it to prove a mate at all.
    needed |= {key for key in OPTIONS if whole_of(key) == comparison.option}
    found = []
    for name, own, other, others in ((base, had, variant, has), (variant, has, base, had)):
        if only := [own[key] for key in own if key not in {*others, *needed, comparison.option}]:
            option = vocabulary.name_of(comparison.option)
            found.append(tr(_ONLY, name=name, features=listed(only), other=other, option=option))
    return sentences(*found)


def conclusion(study: RunStudy) -> list[str]:
    found = []
    for question in questions(study):
        answer = _of_two(study, question[0].main) if len(question) == 1 else _of_many(study, question)
        found.append(sentences(*answer, *_reservations(study, question)))
    if found and (caveats.missing_games(study) or caveats.missing_searches(study)):
        found.append(tr("These figures will change, as the run is unfinished."))
    return found


def _of_two(study: RunStudy, main: Comparison) -> Iterator[str]:
    qualities, spent = gains.qualities(study, main), gains.costs(study, main)
    if qualities:
        spent = [cost for cost in spent if gain(study, main, cost).excludes_zero]
    if test := results.sprt(study):
        yield test.reading
        qualities = [own for own in qualities if gain(study, main, own).excludes_zero]
    if claims := [claim(study, main, measures) for measures in (*([own] for own in qualities), spent) if measures]:
        yield _stated([main], "; ".join(claims))


def _of_many(study: RunStudy, question: Question) -> Iterator[str]:
    mains, names = [own.main for own in question], names_in(question)
    label = {name: side for own in mains for name, side in zip(own.names, own.sides, strict=True)}
    label = label if shared_limit(mains) else {name: name for name in names}
    yield _stated(mains, tr("{names} were compared", names=listed([label[own] for own in names], _MOST_NAMED)))
    measures: list[str] = [own for own in Quality if any(own in gains.qualities(study, main) for main in mains)]
    for measure in measures or [own for own in _BEST if all(own in gains.costs(study, main) for main in mains)]:
        best = gains.leaders(study, names, measure)
        leaders = [label[name] for name in best]
        fields = {"best": tr(_BEST[measure]), "names": one_of(leaders)}
        others = (compare(study.by_name[best[0]], study.by_name[name]) for name in best[1:])
        if (
            len(leaders) > 1
            and measure not in _JUDGEMENTS
            and not any(gain(study, own, measure).value for own in others)
        ):
            yield tr(
                "{best} is any of {names}, as they are equal.", best=fields["best"], names=listed(leaders, _MOST_NAMED)
            )
        elif len(leaders) == 1:
            yield tr("{best} is {names}.", **fields)
        elif len(leaders) < len(names):
            yield tr("{best} is {names}: the data do not separate them.", **fields)
        else:
            yield tr("{best} cannot be told from these data.", **fields)
    if all(main.shares_a_budget and main.is_of_one_program for main in mains) and not mcts_note(study):
        depths = by_entrant(study, lambda name: {"depth": study.fairest.column(name, "depth").mean()})
        yield extremes(depths[depths["entrant"].isin(names)], "depth", tr("The mean depth"), fixed(1))


def _reservations(study: RunStudy, question: Question) -> Iterator[str]:
    mains = [own.main for own in question]
    changing = [own for own in mains if not gains.keeps_scores(study, own)]
    if not changing:
        yield tr("They find the same scores.")
    elif not any(gains.qualities(study, own) for own in changing):
        yield tr("Their play can differ, and this run does not measure which plays better.")
    yield from (confound(study, own) for own in mains[:_MOST_NAMED])
    if reversal := next((own for contrast in question for own in _reversals(study, contrast)), None):
        yield sentences(tr("Another limit or setting can reverse a result."), reversal)


def _reversals(study: RunStudy, contrast: Contrast) -> Iterator[str]:
    for measure in gains.qualities(study, contrast.main) or gains.costs(study, contrast.main):
        for other in contrast.others:
            if verdict(gain(study, contrast.main, measure)) * verdict(gain(study, other, measure)) < 0:
                yield _stated([other], claim(study, other, [measure]))


def lone_entrant(study: RunStudy) -> list[str]:
    """What there is to say where nothing is compared."""
    searches = study.fairest
    if not (names := [name for name in study.names if searches.count(name)]):
        return []
    time, nodes = (searches.column(names[0], cost).mean() for cost in ("time_ms", "nodes"))
    grades, fields = costs.grades(study)[names[0]], {"name": names[0], "n": searches.count(names[0])}
    return [
        sentences(
            games.reading if (games := endings.by_colour(study)) else "",
            tr("In {n:,} searches, {name} takes {time} ms on average.", time=significant(time), **fields),
            tr("The mean of its nodes is {nodes}.", nodes=count(nodes)) if nodes > 0 else "",
            tr("It solves {solved:,} of {graded:,} test positions.", **grades._asdict()) if grades.graded else "",
        )
    ]


TOPIC = Topic("conclusion", later("Conclusion"), [Text(conclusion, Scope.REPORT_ONLY)], Place.CONCLUSION, leads=always)
