"""Which of a run's comparisons answers the question that it was set up to ask."""

from engine.options import OPTIONS
from engine.options.plugin import ORDERING_HOOKS
from harness.report.analysis import savings
from harness.report.analysis.comparisons import Comparison, compare, is_budgeted, limits
from harness.report.analysis.study import RunStudy

_LIKELIEST = ("plugin", "killer")


def main_comparisons(study: RunStudy) -> list[Comparison]:
    """Of cost: two sides, by rising limit. It is empty where the question is one of strength."""
    if (study.run.config["matches"] or {}).get("sprt"):
        return []
    ladders = [steps for steps in study.ladders if study.fairest.count(steps[0].names[0])]
    found = [compare(steps[0].base, steps[-1].variant) for steps in ladders] or savings.measured(study, study.fairest)
    found = [own for own in found if study.fairest.count(own.names[1])]
    found = [own for own in found if changes_only_cost(study, own) or study.run.games.empty]
    lines = savings.across_limits(study, found)
    ordered = [sorted(line, key=lambda own: limits(own.variant)) for line in lines]
    return max(ordered, key=lambda line: (line[0].option in _LIKELIEST, limits(line[-1].variant)), default=[])


def changes_only_cost(study: RunStudy, comparison: Comparison) -> bool:
    """Whether the options that differ keep the score at one depth. A plug-in does, if it only orders."""
    base, variant = comparison.base, comparison.variant
    if {base["kind"], variant["kind"]} != {"builtin"} or is_budgeted(base) or limits(base) != limits(variant):
        return False
    if (base["plugin"], base["params"]) != (variant["plugin"], variant["params"]):
        used = (study.run.manifest["plugins"][side["plugin"]] for side in (base, variant) if side["plugin"])
        if any(set(plugin["functions"]) - ORDERING_HOOKS for plugin in used):
            return False
    keys = [key for key in OPTIONS if base[key] != variant[key] and key not in ("plugin", "params")]
    values = ((key, side[key]) for key in keys for side in (base, variant) if side[key] != OPTIONS[key].default)
    exact = all(OPTIONS[key].traits(value).get("exact") for key, value in values)
    return exact and not {"evaluation", "repetition"} & set(keys)
