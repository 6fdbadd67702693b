"""By which measures two entrants are judged, and what the variant gains over its base by each."""

import math
from enum import StrEnum, auto

from engine.options import OPTIONS
from engine.options.plugin import ORDERING_HOOKS
from harness.report.analysis import losses, savings
from harness.report.analysis.comparisons import Comparison, compare, is_budgeted, is_timed
from harness.report.analysis.elos import Rated
from harness.report.analysis.study import RunStudy, Study
from harness.stats.estimates import Estimate
from harness.stats.proportions import exact_share


class Quality(StrEnum):
    """The measures of play, the most telling first. The other measures are the columns of costs."""

    GAMES = auto()
    LOSS = auto()
    SOLVED = auto()


def keeps_scores(study: RunStudy, comparison: Comparison) -> bool:
    """Whether the two give every position the same score, and so differ only in cost and among equal moves."""
    base, variant = comparison[:2]
    if {base["kind"], variant["kind"]} != {"builtin"} or is_budgeted(base) or is_budgeted(variant):
        return False
    for key, option in OPTIONS.items():
        shared = base[key] == variant[key]
        for value in (own[key] for own in (base, variant) if own[key] != option.default):
            if key == "plugin":
                hooks = set(study.plugins[value]["functions"]) - ORDERING_HOOKS
                kept = not hooks or (hooks == {"evaluate"} and shared and base["params"] == variant["params"])
            else:  # What a search scores differently must be in both, and must not depend on the order of moves.
                traits = option.traits(value)
                kept = bool(traits.get("exact") or (shared and traits.get("keeps_move")))
            if not kept or (not shared and key in ("depth", "evaluation", "repetition")):
                return False
    both = study.positions.side_by_side(*comparison.names, "score")
    return bool((both["score"] == both["score_variant"]).all())


def qualities(study: RunStudy, comparison: Comparison) -> list[str]:
    """Those that the run has for the two, if their play can differ or a sequential test asks."""
    if keeps_scores(study, comparison) and not (study.run.config["matches"] or {}).get("sprt"):
        return []
    return [own for own in Quality if not math.isnan(gain(study, comparison, own).value)]


def costs(study: Study, comparison: Comparison) -> list[str]:
    """Those that the two count alike, and that no common budget makes equal."""
    same_budget = comparison.shares_a_budget
    fair = {
        "nodes": comparison.is_of_one_program and not same_budget,
        "time_ms": not (same_budget and is_timed(comparison.base)),
        "memory_kb": comparison.is_of_one_program,
    }
    if "random" in (side.get("algorithm") for side in comparison[:2]):
        return []
    return [cost for cost, is_fair in fair.items() if is_fair and gain(study, comparison, cost).value < 100]


def gain(study: Study, comparison: Comparison, measure: str) -> Estimate:
    """Above 0 if the variant is the better: in Elo, centipawns, the share of its solutions, or the percentage saved."""
    if measure == Quality.GAMES:
        return rating.elo if (rating := rating_of(study, comparison)) else Estimate()
    if measure == Quality.LOSS:
        judged = isinstance(study, RunStudy) and losses.is_judged(study) and losses.judged(study)
        return losses.difference(judged, comparison).loss_change_cp.negated() if judged else Estimate()
    if measure == Quality.SOLVED:
        graded, by_both, by_base, by_variant = solutions(study, comparison)
        if by_base == by_variant == by_both:
            return Estimate(0.0) if graded else Estimate()
        return Estimate(*(end - 0.5 for end in exact_share(by_variant - by_both, by_base - by_both)))  # McNemar's test
    return savings.saving_of(study.fairest, comparison, measure)


def rating_of(study: Study, comparison: Comparison) -> Rated | None:
    """The variant's against the base. Where virtual draws blur the ratings, their own games may be clear."""
    base, variant = map(study.names.index, comparison.names)
    zero, rating = (study.ratings_against(comparison.names[0])[at] for at in (base, variant))
    if not zero or not rating or zero.group != rating.group:
        return None
    own = study.pairings.get((min(base, variant), max(base, variant)))
    if rating.regularised and own and own.lead.excludes_zero:
        return rating._replace(elo=own.lead if variant < base else own.lead.negated(), pooled=False, regularised=False)
    return rating


def solutions(study: Study, comparison: Comparison) -> tuple[int, int, int, int]:
    """The test positions that have an answer, and those that both, the base and the variant solved."""
    both = study.positions.side_by_side(*comparison.names, "solved").dropna().astype(bool)
    return len(both), int(both.all(axis=1).sum()), int(both["solved"].sum()), int(both["solved_variant"].sum())


def verdict(found: Estimate) -> int:
    """1 for a clear gain, −1 for a clear loss, and 0 if the interval allows either."""
    return int(found.low > 0) - int(found.high < 0)


def leaders(study: Study, names: list[str], measure: str) -> list[str]:
    """The best by this measure, and all that are clearly behind neither it nor one another."""

    def against(base: str, variant: str) -> Estimate:
        comparison = compare(study.by_name[base], study.by_name[variant])
        equals = isinstance(measure, Quality) and isinstance(study, RunStudy) and keeps_scores(study, comparison)
        return Estimate() if equals else gain(study, comparison, measure)

    best = names[0]
    for name in names[1:]:
        if against(best, name).value > 0:
            best = name
    near = [name for name in names if name == best or verdict(against(best, name)) >= 0]
    return [
        name for name in near if name == best or all(verdict(against(own, name)) >= 0 for own in near if own != name)
    ]
