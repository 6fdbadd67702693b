"""What an experiment asks: which entrants to compare, found from the options that vary."""

import json
from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from engine import Options
from engine.options import LIMITS, OPTIONS
from harness.config.sweeps import LIMIT_KEYS
from harness.players.imported import IMPORTED
from harness.players.time_control import TimeControl, read_time_control

Described = dict[str, Any]
"""An entrant as the manifest has it."""

MOST_COMPARISONS = 200
_DEFAULTS = Options().as_dict()
_NOT_OPTIONS = ("entrant", "family", "games", "timeout_s", "margin_ms", "options", "sweep")


class Comparison(NamedTuple):
    base: Described
    variant: Described
    option: str
    """The one option in which they differ; empty if they differ in none or in several."""

    @property
    def names(self) -> tuple[str, str]:
        return self.base["entrant"], self.variant["entrant"]

    @property
    def sides(self) -> tuple[str, str]:
        """The two sides, named without their limit if they share it."""
        families = self.base["family"], self.variant["family"]
        return families if limits(self.base) == limits(self.variant) and len(set(families)) == 2 else self.names

    @property
    def shares_a_budget(self) -> bool:
        """Then the two spend the same by design, and differ in their depth and their play."""
        is_exact = not self.base["depth"] and "soft" not in (own.get("node_limit") for own in self[:2])
        return is_budgeted(self.base) and is_exact and limits(self.base) == limits(self.variant)

    @property
    def is_of_one_program(self) -> bool:
        """`random` does not search, and so counts as a program of its own."""
        base, variant = ((own.get("uci"), own.get("python"), own.get("algorithm") == "random") for own in self[:2])
        return base == variant and IMPORTED not in (self.base["kind"], self.variant["kind"])

    @property
    def switches_on(self) -> bool:
        """Whether the base is the variant with one option off."""
        value = self.base.get(self.option)
        return value in ("off", False) or (self.option == "plugin" and not value)


def control_of(entrant: Described) -> TimeControl | None:
    return read_time_control(entrant["tc"]) if entrant.get("tc") else None


def limits(entrant: Described) -> tuple[int, ...]:
    """Depth, nodes, time and the parts of the game clock, with 0 for none."""
    clock = control_of(entrant) or TimeControl(0)
    return *(entrant.get(key) or 0 for key in LIMITS), clock.base_ms, clock.increment_ms, clock.moves or 0


def is_budgeted(entrant: Described) -> bool:
    return bool(entrant.get("nodes")) or is_timed(entrant)


def is_timed(entrant: Described) -> bool:
    return bool(entrant.get("time_ms") or entrant.get("tc"))


def fixed_depth(entrant: Described) -> int | None:
    """The depth, if nothing else limits the search."""
    return None if is_budgeted(entrant) else entrant.get("depth")


def find_comparisons(entrants: list[Described], baseline: str | None) -> list[Comparison]:
    """Those of cost."""
    return in_order([own for own in contrasts(entrants, baseline) if not own.shares_a_budget])


def contrasts(entrants: list[Described], baseline: str | None) -> list[Comparison]:
    """Each entrant against the baseline or, without one, all that differ in one option at one limit."""
    if baseline:
        return _against(entrants, baseline)
    found = _one_apart(entrants)
    # Values of a plug-in's parameters are each compared with the entrant that has no plug-in, if there is one.
    twinned = {own.names[1] for own in found if own.option == "plugin"}
    return [own for own in found if own.option != "params" or not twinned.issuperset(own.names)]


def joins(entrants: list[Described], found: list[Comparison], *, at_one_limit: bool) -> list[Comparison]:
    """Each group that `found` leaves apart, by its most similar member, against the first entrant (of its limit)."""
    groups, added = DisjointSet(own["entrant"] for own in entrants), []
    for own in found:
        groups.merge(*own.names)
    for entrant in entrants:
        peers = [own for own in entrants if not at_one_limit or limits(own) == limits(entrant)]
        if not groups.connected(peers[0]["entrant"], entrant["entrant"]):
            members = [own for own in peers if groups.connected(own["entrant"], entrant["entrant"])]
            found_one = compare(peers[0], min(members, key=lambda own: len(differing(peers[0], own))))
            is_own_idea = found_one.option == "plugin" and not found_one.variant["plugin"]
            added.append(compare(found_one.variant, found_one.base) if is_own_idea else found_one)
            groups.merge(*added[-1].names)
    return added


def limit_steps(entrants: list[Described]) -> list[Comparison]:
    """In each family, from one limit to the next of its kind."""
    lines = defaultdict(list)
    for entrant in entrants:
        lines[entrant["family"], *(bool(entrant.get(key)) for key in LIMIT_KEYS)].append(entrant)
    return [compare(*step) for line in lines.values() for step in pairwise(sorted(line, key=limits))]


def in_order(found: list[Comparison]) -> list[Comparison]:
    """Those of the same two sides together, by limit."""
    first_seen = {sides: at for at, sides in reversed(list(enumerate(c.sides for c in found)))}
    return sorted(found, key=lambda c: (first_seen[c.sides], limits(c.variant)))


def find_ladders(entrants: list[Described]) -> list[list[Comparison]]:
    """For each limit: the entrants in the config's order, if each adds one thing to the one before."""
    by_limit = defaultdict(list)
    for entrant in entrants:
        if entrant["kind"] == "builtin" and not is_budgeted(entrant):
            by_limit[limits(entrant)].append(entrant)
    ladders = []
    for rungs in by_limit.values():
        steps = [compare(below, above) for below, above in pairwise(rungs)]
        adding = all(s.option == "algorithm" or (s.option and s.base[s.option] == _DEFAULTS[s.option]) for s in steps)
        if adding and len({step.option for step in steps}) > 1:
            ladders.append(steps)
    return ladders


def settings(entrant: Described) -> dict[str, str]:
    own = {key: value for key, value in entrant.items() if key not in _NOT_OPTIONS}
    return {
        key: json.dumps(value)
        for key, value in (own | {f"options.{k}": v for k, v in entrant.get("options", {}).items()}).items()
    }


def _switched_on(entrant: Described) -> list[str]:
    return [key for key in OPTIONS if entrant.get(key, _DEFAULTS[key]) != _DEFAULTS[key]]


def _implied(entrant: Described) -> list[str]:
    """The options that its techniques bring with them, as MTD(f) brings a table."""
    own = (OPTIONS[key].traits(entrant[key]) for key in _switched_on(entrant) if key not in LIMITS)
    return [key for traits in own for key in traits.get("implies", ())]


def whole_of(key: str) -> str | None:
    """The option that this one only adjusts, as `table_mb` adjusts `table`."""
    return OPTIONS[key].traits().get("part_of", (None,))[0] if key in OPTIONS else None


def _entailed(key: str, chosen: list[tuple[str, object]]) -> set[str]:
    """What may differ along with an option: its parts, and what it implies unless some entrant has `chosen` that."""
    values = OPTIONS[key].variants if key in OPTIONS else ()
    implied = [item for value in values for item in OPTIONS[key].traits(value).get("implies", {}).items()]
    wholes = {key} | {item[0] for item in implied if item not in chosen}
    return wholes | {part for part in OPTIONS if whole_of(part) in wholes}


def differing(base: Described, variant: Described) -> list[str]:
    """The settings in which they differ, but for those that follow from another."""
    a, b = settings(base), settings(variant)
    keys = [key for key in a | b if a.get(key) != b.get(key)]
    brought = {key for side in (base, variant) for key in _implied(side)}
    if "mcts" in (base.get("algorithm"), variant.get("algorithm")):
        brought |= {"deepening", "sure_mates"}  # The other needs the first for a budget, and proves mates anyway.
    if (
        "plugin" in keys
        and "none" in (base.get("evaluation"), variant.get("evaluation"))
        and not all(own["plugin"] for own in (base, variant))
    ):
        brought.add("evaluation")  # The plug-in is the evaluation.
    return [key for key in keys if key not in brought and whole_of(key) not in keys]


def compare(base: Described, variant: Described) -> Comparison:
    keys = differing(base, variant)
    return Comparison(base, variant, keys[0] if len(keys) == 1 else "")


def _against(entrants: list[Described], baseline: str) -> list[Comparison]:
    """A family as baseline means its member with the same limit."""
    named = next((entrant for entrant in entrants if entrant["entrant"] == baseline), None)
    members = {limits(entrant): entrant for entrant in entrants if entrant["family"] == baseline}
    bases = ((named or members.get(limits(entrant)), entrant) for entrant in entrants)
    return [compare(base, entrant) for base, entrant in bases if base and base is not entrant]


def _one_apart(entrants: list[Described]) -> list[Comparison]:
    entrants = [entrant for entrant in entrants if entrant.get("algorithm") != "random"]
    spelled = [settings(entrant) for entrant in entrants]
    keys = [key for key in dict.fromkeys(key for own in spelled for key in own) if key not in LIMIT_KEYS]
    found: dict[tuple[str, str], Comparison] = {}
    reach = {own["family"]: limits(own) for own in sorted(entrants, key=limits)}
    chosen = [(key, e[key]) for e in entrants for key in _switched_on(e) if key not in _implied(e)]
    for key in keys:
        alike, ignored = defaultdict(list), _entailed(key, chosen)
        for entrant, own in zip(entrants, spelled, strict=True):
            alike[frozenset(item for item in own.items() if item[0] not in ignored)].append(entrant)
        for group in alike.values():
            # The base has the option off. If none has, it is the first of those that are run at the greatest limit.
            off = [e for e in group if key != "algorithm" and e.get(key) == _DEFAULTS.get(key)]
            base = (off or sorted(group, key=lambda own: reach[own["family"]], reverse=True))[0]
            for variant in group:
                if variant is not base and settings(variant).get(key) != settings(base).get(key):
                    found.setdefault((base["entrant"], variant["entrant"]), compare(base, variant))
    order = {entrant["entrant"]: at for at, entrant in enumerate(entrants)}
    return sorted(found.values(), key=lambda c: [order[name] for name in reversed(c.names)])
