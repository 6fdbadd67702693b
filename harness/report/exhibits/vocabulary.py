"""What entrants use and count, in the words of the field. An option that is not named here appears by its key."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from engine.options import LIMITS, OPTIONS
from engine.options.kinds import Constant
from harness.files.paths import without_folders
from harness.languages import later, tr
from harness.report.analysis.comparisons import Comparison, Described, whole_of
from harness.report.analysis.study import RunStudy
from harness.report.exhibits.wording import listed

NAMES = {
    "algorithm": later("the algorithm"),
    "depth": later("the depth"),
    "nodes": later("the budget of nodes"),
    "time_ms": later("the time for a move"),
    "tc": later("the time control"),
    "killer": later("killer moves"),
    "captures": later("the order of captures"),
    "root_sort": later("root moves sorted by their static score"),
    "history": later("the history heuristic"),
    "table": later("the transposition table"),
    "table_mb": later("the table's size in MB"),
    "deepening": later("iterative deepening"),
    "quiescence": later("quiescence search"),
    "recall": later("replies recalled from the previous search"),
    "cutoff": later("cut-offs only where alpha exceeds beta"),
    "keep": later("tables that are kept from move to move"),
    "evaluation": later("the evaluation"),
    "backend": later("the reference search in plain Python"),
    "base_order": later("the base order of moves"),
    "order_seed": later("the seed of the shuffled order"),
    "countermove": later("the countermove heuristic"),
    "quiets": later("the history of quiet moves"),
    "aspiration": later("aspiration windows"),
    "draws": later("detection of draws at every node"),
    "null_move": later("null-move pruning"),
    "lmr": later("late move reductions"),
    "futility": later("futility pruning"),
    "reverse_futility": later("reverse futility pruning"),
    "late_move_pruning": later("late move pruning"),
    "see_pruning": later("pruning by static exchange evaluation"),
    "check_extension": later("check extensions"),
    "iir": later("internal iterative reductions"),
    "preset": later("the preset"),
    "exploration": later("the exploration constant"),
    "playout": later("random playouts"),
    "tree_mb": later("the tree's size in MB"),
    "plugin": later("the plug-in"),
    "params": later("the plug-in's parameters"),
    "repetition": later("the rule that scores a position's second occurrence as a draw"),
    "node_limit": later("a soft limit of nodes, which lets the last iteration finish"),
    "sure_mates": later("proofs of mate that are kept"),
    "endings": later("rules for simple endings"),
    "singular": later("singular extensions"),
    "correction_history": later("correction history"),
    "capture_history": later("capture history"),
    "probcut": later("the selective cut-off ProbCut"),
    "best_move_time": later("time by the best move's share of the nodes"),
    "prune_principal": later("pruning at principal nodes too"),
    "prune_checks": later("pruning and reduction of checks too"),
}
"""For an option with only one value beside its default, this is the name of that value too."""
_VALUES: dict[str, dict[object, str]] = {
    "algorithm": {
        "minimax": later("unpruned minimax search"),
        "alphabeta": later("alpha-beta pruning"),
        "pvs": later("principal variation search (PVS, or NegaScout)"),
        "mtdf": "MTD(f)",
        "sss": "SSS*",
        "random": later("random moves"),
        "mcts": later("Monte Carlo tree search (MCTS)"),
    },
    "killer": {
        "weighted": later("killer moves (the two of most weight at each ply)"),
        "recent": later("killer moves (the last two at each ply)"),
        "shared": later("killer moves (the last five at any ply)"),
        "quiet": later("killer moves (the last two quiet ones at each ply)"),
    },
    "captures": {
        "mvv_lva": later("captures ordered by most valuable victim and least valuable attacker (MVV-LVA)"),
        "see": later("captures ordered by MVV-LVA and static exchange evaluation"),
    },
    "table": {
        "on": later("a transposition table of {table_mb:,} MB"),
        "deep": later("a transposition table of {table_mb:,} MB that reuses deeper scores"),
        "memo": later("a memo of every position searched"),
    },
    "quiescence": {"full": later("quiescence search with check evasions")},
    "base_order": {
        "reversed": later("a reversed order of moves"),
        "shuffled": later("a shuffled order of moves (seed {order_seed})"),
    },
    "quiets": {"butterfly": later("butterfly history"), "continuation": later("butterfly and continuation history")},
}
_NUMBERED = {
    "aspiration": later("aspiration windows of ±{n} centipawns"),
    "null_move": later("null-move pruning with a reduction of {n}"),
    "exploration": later("an exploration constant of {n:g}"),
    "tree_mb": later("a tree of at most {n:,} MB"),
}
_ROLES = {
    "order": later("move ordering"),
    "evaluate": later("a term that is added to the evaluation"),
    "prune": later("pruning"),
    "reduce": later("changes of depth"),
}
EVALUATIONS = {
    "standard": later("piece values and piece-square tables, blended from the opening to the ending"),
    "material": later("piece values alone"),
    "tuned": later("piece values, piece-square tables, mobility, pawn structure and king safety, fitted to games"),
    "neural": later("a small neural network, trained on games"),
    "rais": later("piece values and Michniewski's piece-square tables"),
    "karuniawan": later("piece values, a bonus for central squares, and mobility"),
    "novantara": later("piece values, and the knights' squares and mobility"),
}
COUNTERS = {
    "killer_tries": later("Killers tried"),
    "killer_cutoffs": later("Cut-offs by killers"),
    "countermove_tries": later("Countermoves tried"),
    "countermove_cutoffs": later("Cut-offs by countermoves"),
    "losing_captures": later("Losing captures"),
    "aspiration_misses": later("Missed windows"),
    "tree_draws": later("Draws found"),
    "null_tries": later("Null moves"),
    "null_cutoffs": later("Cut-offs by null moves"),
    "null_verifications": later("Verified null moves"),
    "reductions": later("Reduced moves"),
    "researches": later("Moves searched again"),
    "futility_prunes": later("Futility prunings"),
    "reverse_futility_prunes": later("Reverse futility prunings"),
    "late_move_prunes": later("Late move prunings"),
    "see_prunes": later("Losing moves pruned"),
    "extensions": later("Extensions"),
    "internal_reductions": later("Internal reductions"),
    "simulations": later("Simulations"),
    "playout_nodes": later("Playout nodes"),
    "tree_full": later("Leaves without room"),
    "singular_trials": later("Singular trials"),
    "multi_cuts": later("Cut-offs by singular trials"),
    "probcut_trials": later("ProbCut trials"),
    "probcut_cutoffs": later("Cut-offs by ProbCut"),
}
_IN_OTHERS = (*LIMITS, "table_mb", "order_seed", "preset", "params")
_MOST_WEIGHTS = 6


def name_of(key: str) -> str:
    return tr(NAMES.get(key, key.replace("{", "{{").replace("}", "}}")))


def features(study: RunStudy, entrant: Described) -> dict[str, str]:
    """All that it uses but its limit, by the key that sets it."""
    if entrant["kind"] != "builtin":
        found, given = {"program": _program(study, entrant)}, entrant.get("options", {})
        return found | {f"options.{key}": tr("the option {setting}", setting=_set(key, given[key])) for key in given}
    used = {key for key, option in OPTIONS.items() if entrant[key] != option.default} | {"algorithm", "evaluation"}
    used |= {key for key in OPTIONS["preset"].traits(entrant["preset"]).get("sets", ()) if whole_of(key) in used}
    if entrant["algorithm"] == "mcts":
        used |= {"exploration", "tree_mb"}
    if not evaluation_of(entrant):
        used -= {"evaluation"}
    return {key: _feature(study, key, entrant) for key in OPTIONS if key in used and key not in _IN_OTHERS}


def evaluation_of(entrant: Described) -> str | None:
    """The named evaluation or the network that its own is, or starts from."""
    own = entrant.get("evaluation", "none")
    if own == "none" or "random" in (entrant["algorithm"], entrant["playout"]):
        return None
    return own if isinstance(own, str) else str(own.get("network") or own.get("base", "material"))


def _feature(study: RunStudy, key: str, entrant: Described) -> str:
    value = entrant[key]
    if key == "evaluation":
        return _evaluation(entrant)
    if key == "plugin":
        return _plugin(study.plugins[value], entrant)
    if isinstance(OPTIONS[key], Constant):
        return _set(key, value)
    if key in _NUMBERED and not isinstance(value, str):
        return tr(_NUMBERED[key], n=value)
    return tr(_VALUES[key][value], **entrant) if value in _VALUES.get(key, ()) else name_of(key)


def _evaluation(entrant: Described) -> str:
    name, given = evaluation_of(entrant), entrant["evaluation"]
    if isinstance(given, str):
        return tr("the evaluation “{name}”", name=name)
    weights = list(_weights({key: own for key, own in given.items() if key not in ("base", "network")}))
    if "network" in given:
        network = tr("the neural network {name}", name=without_folders(given["network"]))
        return f"{network} ({listed(weights, _MOST_WEIGHTS)})" if weights else network
    return tr(
        "the evaluation “{name}” with other weights ({weights})", name=name, weights=listed(weights, _MOST_WEIGHTS)
    )


def _weights(given: Mapping[str, Any], path: str = "") -> Iterator[str]:
    for key, value in given.items():
        if isinstance(value, Mapping):
            yield from _weights(value, f"{path}{key} ")
        else:
            name = f"{path}{key}".removeprefix("pieces ").replace("_", " ")
            yield name if isinstance(value, list) else _set(name, value)


def _plugin(plugin: Mapping[str, Any], entrant: Described) -> str:
    roles = _ROLES | ({"evaluate": later("the whole evaluation")} if entrant["evaluation"] == "none" else {})
    does = listed([tr(role) for hook, role in roles.items() if hook in plugin["functions"]]) or tr("counting")
    params = [_set(*own) for own in (plugin["params"] | (entrant["params"] or {})).items()]
    return tr("the plug-in {name} ({role})", name=without_folders(entrant["plugin"]), role="; ".join([does, *params]))


def _program(study: RunStudy, entrant: Described) -> str:
    if entrant["kind"] == "python":
        return tr("the Python class {name}", name=without_folders(entrant["python"]))
    name = study.run.manifest.get("id_names", {}).get(entrant["entrant"]) or " ".join(entrant["uci"])
    return tr("the UCI engine {name}", name=without_folders(name))


def _set(name: str, value: object) -> str:
    return f"{name} = {without_folders(str(value))}"


def swept_values(comparison: Comparison) -> str:
    """In place of `difference`, where one swept value is all of it. The names would only repeat that value."""
    old, new = (own.get("sweep", {}) for own in comparison[:2])
    keys = [key for key in old | new if old.get(key) != new.get(key)]
    if not comparison.option or old.keys() != new.keys() or len(keys) != 1 or isinstance(new[keys[0]], dict):
        return ""
    one, other = (_set(keys[0], own[keys[0]]) for own in (new, old))
    return tr("One entrant has {one}, and the other has {other}.", one=one, other=other)


def difference(study: RunStudy, comparison: Comparison, names: tuple[str, str], most: float = math.inf) -> str:
    """A sentence that describes the variant by the base, if that takes no more than `most` features."""
    had, has = (list(features(study, own).values()) for own in comparison[:2])
    added, removed = [own for own in has if own not in had], [own for own in had if own not in has]
    fields = {
        "base": names[0],
        "variant": names[1],
        "added": listed(added, math.inf),
        "removed": listed(removed, math.inf),
    }
    values = comparison.variant.get("sweep", {})
    if values and values.keys() == comparison.base.get("sweep", {}).keys() and len(added) == len(removed) == 1:
        fields |= {"added": listed([_set(*own) for own in values.items() if not isinstance(own[1], dict)]) or added[0]}
        return tr("{variant} is {base} with {added}.", **fields)
    if len(added) + len(removed) > most:
        return tr("The method lists the many settings in which {variant} differs from {base}.", **fields)
    if added and removed and had[0] == has[0]:
        return tr("{variant} is {base} with {added} in place of {removed}.", **fields)
    if added and removed:
        return tr("{variant} uses {added}, where {base} uses {removed}.", **fields)
    if added:
        return tr("{variant} is {base} with {added}.", **fields)
    if removed:
        return tr("{variant} is {base} without {removed}.", **fields)
    return tr("{variant} searches in the same way as {base}.", **fields)
