"""The report's first words: a finding for each thing that was varied, with its interval and what it rests on."""

from collections import Counter
from collections.abc import Iterator

from harness.languages import later, sentences, tr, tr_n
from harness.languages.limits import has_limit, limit_in_words
from harness.report.analysis import caveats, gains, losses, sample_size
from harness.report.analysis.comparisons import Comparison, fixed_depth, is_budgeted, limits
from harness.report.analysis.gains import Quality, gain
from harness.report.analysis.questions import Contrast, Question, questions
from harness.report.analysis.searches import SIGNIFICANCE, Unit
from harness.report.analysis.study import RunStudy
from harness.report.exhibits import vocabulary
from harness.report.exhibits.changes import change, interval
from harness.report.exhibits.numbers import fixed, significant
from harness.report.exhibits.page import Advised, Place
from harness.report.exhibits.topic import Scope, Text, Topic, always
from harness.report.exhibits.wording import listed
from harness.report.topics import imported, results
from harness.report.topics.conclusion import claim, confound, judgement, lone_entrant, shared_limit
from harness.report.topics.endings import failure_count
from harness.report.topics.sample_size import UNITS
from harness.stats.estimates import Estimate

_MOST_VALUES = 6
"""Of one option that get a paragraph each."""
_LEANINGS = {
    "nodes": later(
        "Position by position, it has fewer nodes in {less:,} and more in {more:,}, a difference with p below {level}."
    ),
    "time_ms": later(
        "Position by position, it is faster in {less:,} and slower in {more:,}, a difference with p below {level}."
    ),
    "memory_kb": later(
        "Position by position, it uses less memory in {less:,} and more in {more:,}, a difference with p below {level}."
    ),
}
_MOST_FEATURES = 6
_LEAST_SAVING = 0.1
"""In percent. Beside a finding on play, a smaller one is not worth a clause."""
_WIDEST_ELO = 800
"""An interval that reaches further both ways says nothing."""


def findings(study: RunStudy) -> list[str]:
    found = [paragraph for question in questions(study) for paragraph in _answers(study, question)]
    found = found or ([imported.overview(study)] if study.is_imported else lone_entrant(study))
    unfinished = caveats.missing_games(study) or caveats.missing_searches(study)
    first = sentences(
        tr("These figures will change, as the run is unfinished.") if unfinished else "", failure_count(study)
    )
    return [first, *found] if first and found else found


def _answers(study: RunStudy, question: Question) -> Iterator[str]:
    if len(question) > _MOST_VALUES and (measures := _measures(study, question[0].main)):
        yield tr("Of {n:,} comparisons of one kind, these two are the extremes. The tables have all.", n=len(question))
        ranked = sorted(question, key=lambda own: gain(study, own.main, measures[0]).value)
        question = [ranked[-1], ranked[0]]
    for contrast in question:
        yield sentences(*_finding(study, contrast))


def _measures(study: RunStudy, comparison: Comparison) -> list[str]:
    return gains.qualities(study, comparison) + gains.costs(study, comparison)


def _finding(study: RunStudy, contrast: Contrast) -> Iterator[str]:
    """Play comes before cost wherever it can differ."""
    main = contrast.main
    if main.is_of_one_program and (families := (main.base["family"], main.variant["family"]))[0] != families[1]:
        yield vocabulary.swept_values(main) or vocabulary.difference(study, main, families, _MOST_FEATURES)
    yield _limits(main)
    for quality in gains.qualities(study, main):
        yield from _PLAY[quality](study, main, gain(study, main, quality))
    yield _costs(study, main)
    yield confound(study, main)
    yield _growth(study, main)
    yield _agreement(study, main)
    if contrast.others and (measures := _measures(study, main)):
        clear = (own for own in measures if gain(study, main, own).excludes_zero)
        yield _elsewhere(study, contrast, next(clear, measures[0]))


def _limits(comparison: Comparison) -> str:
    (base, variant), (low, high) = comparison.sides, map(limit_in_words, comparison[:2])
    if not all(map(has_limit, comparison[:2])):
        return ""
    if low == high and comparison.is_of_one_program:
        return tr("They are compared at {limit}.", limit=low)
    if low == high:
        return tr("{variant} and {base} are compared at {limit}.", variant=variant, base=base, limit=low)
    return tr(
        "{variant}, at {high}, is compared with {base}, at {low}.", variant=variant, high=high, base=base, low=low
    )


def _games(study: RunStudy, comparison: Comparison, elo: Estimate) -> Iterator[str]:
    (base, variant), sides = comparison.sides, study.sides
    met = (sides["opponent"] == comparison.names[0]) & (sides["entrant"] == comparison.names[1])
    if scores := Counter(sides.loc[met, "score"]):
        yield tr_n(
            "In {n:,} game against {base}, {variant} won {wins:,}, drew {draws:,} and lost {losses:,}.",
            "In {n:,} games against {base}, {variant} won {wins:,}, drew {draws:,} and lost {losses:,}.",
            scores.total(),
            base=base,
            variant=variant,
            wins=scores[1],
            draws=scores[0.5],
            losses=scores[0],
        )
    rating = gains.rating_of(study, comparison)
    if elo.is_bound:
        bound = tr("above {elo:+z.0f}", elo=elo.low) if elo.low > 0 else tr("below {elo:+z.0f}", elo=elo.high)
        lead = tr("{bound}, with 95% confidence", bound=bound)
    else:
        lead = f"{_signed(elo.value)} ({interval(elo, _signed)})"
    fields = {"variant": variant, "base": base, "lead": lead}
    if rating and (elo.excludes_zero or elo.margin < _WIDEST_ELO):
        if rating.pooled:
            yield tr("By the ratings from all games, the Elo of {variant} against {base} is {lead}.", **fields)
        else:
            yield tr("The Elo of {variant} against {base} is {lead}.", **fields)
        if rating.regularised:
            yield tr("Some entrants won or lost every game, so the true gap may be larger.")
    if test := results.sprt(study):
        stopped = len(study.run.games) < study.run.manifest["planned_games"] and not caveats.missing_games(study)
        yield sentences(test.reading, tr("An early stop biases the Elo.") if stopped else "")
    else:
        yield _so(comparison, Quality.GAMES, elo)


def _signed(value: float) -> str:
    return "0" if abs(value) <= 0.5 else tr("{n:+,.0f}", n=value)


def _loss(study: RunStudy, comparison: Comparison, gained: Estimate) -> Iterator[str]:
    (base, variant), extra = comparison.sides, gained.negated()
    yield tr(
        "By the judge's scores in {n:,} test positions, the mean loss of {variant} differs from that of {base} by "
        "{change:+z.1f} centipawns ({interval}).",
        n=losses.difference(losses.judged(study), comparison).positions,
        interval=interval(extra, fixed(1)) if extra.has_interval else tr("too few moves differ for an interval"),
        variant=variant,
        base=base,
        change=extra.value,
    )
    yield _so(comparison, Quality.LOSS, gained)


def _solved(study: RunStudy, comparison: Comparison, gained: Estimate) -> Iterator[str]:
    (base, variant), (graded, _, by_base, by_variant) = comparison.sides, gains.solutions(study, comparison)
    fields = {"variant": variant, "base": base, "by_variant": by_variant, "by_base": by_base}
    yield tr(
        "Of {n:,} test positions, {variant} solves {by_variant:,} and {base} solves {by_base:,}.", n=graded, **fields
    )
    yield _so(comparison, Quality.SOLVED, gained)


_PLAY = {Quality.GAMES.value: _games, Quality.LOSS.value: _loss, Quality.SOLVED.value: _solved}


def _so(comparison: Comparison, quality: str, gained: Estimate) -> str:
    clause = judgement(comparison, quality, gained)
    return tr("So {claim}.", claim=clause) if gained.excludes_zero else tr("At 95% confidence, {claim}.", claim=clause)


def _costs(study: RunStudy, comparison: Comparison) -> str:
    costs, (base, variant) = gains.costs(study, comparison), comparison.sides
    savings = {cost: gain(study, comparison, cost) for cost in costs}
    if not savings:
        return ""
    if gains.qualities(study, comparison):
        savings = {cost: own for cost, own in savings.items() if own.excludes_zero and abs(own.value) >= _LEAST_SAVING}
    changes = listed([change(*own, with_interval=True) for own in savings.items()]) or tr(
        "shows no clear difference in cost"
    )
    fields = {"base": base, "variant": variant, "changes": changes}
    if study.fairest.unit == Unit.MOVES:
        return tr("In the games, where the two met different positions, {variant} {changes}.", **fields)
    n = len(study.positions.side_by_side(*comparison.names, "cluster"))
    totals = tr_n(
        "On the same {n:,} test position, {variant} {changes}.",
        "On the same {n:,} test positions, {variant} {changes}.",
        n,
        **fields,
    )
    return sentences(
        totals, *(_by_position(study, comparison, cost) for cost, own in savings.items() if not own.excludes_zero)
    )


def _by_position(study: RunStudy, comparison: Comparison, cost: str) -> str:
    """A few costly positions can blur a total, although most positions lean one way."""
    paired = study.positions.paired(*comparison.names, cost)
    if not paired.p_value() < SIGNIFICANCE:
        return ""
    return tr(_LEANINGS[cost], less=paired.less, more=paired.more, level=SIGNIFICANCE)


def _growth(study: RunStudy, comparison: Comparison) -> str:
    """What a ply costs, or how deep a budget goes."""
    low, high = (fixed_depth(own) or 0 for own in comparison[:2])
    if comparison.option == "depth" and 0 < low < high - 1 and "nodes" in gains.costs(study, comparison):
        factor = (1 - gain(study, comparison, "nodes").value / 100) ** (1 / (high - low))
        return tr("On average, each further ply multiplies the nodes by {n}.", n=significant(factor))
    depths = [study.fairest.column(name, "depth").mean() for name in comparison.names]
    alike = comparison.is_of_one_program and all(own.get("algorithm") != "mcts" for own in comparison[:2])
    if alike and all(map(is_budgeted, comparison[:2])) and min(depths) > 0:
        fields = dict(zip(("base", "variant", "low", "high"), [*comparison.sides, *depths], strict=True))
        return tr("The mean depth is {high:.1f} for {variant} and {low:.1f} for {base}.", **fields)
    return ""


def _agreement(study: RunStudy, comparison: Comparison) -> str:
    both = study.positions.side_by_side(*comparison.names, "move")
    fields = {"n": int((both["move"] == both["move_variant"]).sum()), "total": len(both)}
    if gains.keeps_scores(study, comparison):
        if both.empty:
            return tr("At equal depth the two give every position the same score, so they are compared by cost.")
        return tr("The two found the same score in every position, and the same move in {n:,} of {total:,}.", **fields)
    if gains.qualities(study, comparison) or limits(comparison.base) != limits(comparison.variant):
        return ""
    return sentences(
        tr("The two chose the same move in {n:,} of {total:,} positions.", **fields) if len(both) else "",
        tr("Their play can differ, and this run does not measure which plays better."),
    )


def _elsewhere(study: RunStudy, contrast: Contrast, measure: str) -> str:
    others = [own for own in contrast.others if measure in _measures(study, own)]
    others.sort(key=lambda own: gain(study, own, measure).value)
    if not others:
        return ""
    ends = {}
    for own in (others[0], others[-1]):
        clause, limit = claim(study, own, [measure]), shared_limit([own])
        ends[own.names] = tr("at {limit}, {claim}", limit=limit, claim=clause) if limit else clause
    if len(others) == len(ends):
        return tr("At other limits or settings: {claims}.", claims="; ".join(ends.values()))
    return tr(
        "Of {n:,} more such comparisons, these are the extremes: {claims}.",
        n=len(others),
        claims="; ".join(ends.values()),
    )


def advice(study: RunStudy) -> Advised | None:
    """On the first comparison."""
    if not (asked := questions(study)):
        return None
    main, found = asked[0][0].main, []
    if gains.keeps_scores(study, main):
        found.append(
            tr("Cite nodes and memory with their depth: they are the same on every machine, and times are not.")
        )
        if study.fairest.unit == Unit.MOVES:
            found.append(tr("To compare the costs on the same positions, add 'positions' to the config."))
        sample = sample_size.sample_of(study, study.fairest, main)
        if (nodes := sample.costs["nodes"]).margin > sample_size.MARGIN:
            fields = {"margin": sample_size.MARGIN, "n": nodes.needed, "unit": tr(UNITS[sample.unit])}
            found.append(tr("A margin of {margin} points would take about {n:,} {unit}.", **fields))
    elif not gains.qualities(study, main):
        found.append(tr("To learn which entrant plays better, let them play each other, or add a judge to the config."))
    if any(own.main.option == "algorithm" and confound(study, own.main) for each in asked for own in each):
        found.append(tr("To compare the algorithms alone, give all of them the same options, such as 'table: on'."))
    return Advised("", sentences(*found)) if found else None


TOPIC = Topic(
    "finding",
    later("Findings"),
    [Text(findings, Scope.REPORT_ONLY, in_terminal=always), Text(advice, Scope.REPORT_ONLY, in_terminal=always)],
    Place.LEAD,
    leads=always,
)
