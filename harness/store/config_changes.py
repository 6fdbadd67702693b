"""Whether a config is the run that a folder holds, that run grown, or another run."""

import copy
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from engine.options import OPTIONS
from engine.options.resolved import UCB1_EXPLORATION
from engine.signature import PLUGIN_TABLES
from harness.languages import counted
from harness.store.identity import changed_players, comparable, file_name
from harness.store.manifest import Manifest

_ONLY_LABELS = ("name", "baseline")
"""Config keys that change no row, and so may change between starts."""
_FORMER_DEFAULTS = ("repetition", "second", "built-in"), ("exploration", UCB1_EXPLORATION, "mcts")
_FIRST_FINGERPRINTS = Path(__file__).with_name("first_fingerprints.json")


class Changes(NamedTuple):
    growth: list[str]
    """What `--extend` can add."""
    conflicts: list[str]
    """What would make the old rows differ."""


def changes(old: Manifest, new: Manifest, *, players: bool = True) -> Changes:
    """`new` is as `build_manifest` gives it. Without `players`, only the configs are compared."""
    old, new = comparable(old, new)
    before, after = ({key: own for key, own in m["config"].items() if key not in _ONLY_LABELS} for m in (old, new))
    after = copy.deepcopy(after)
    _take_out_new_timeouts(before, after)
    steps = _take_out_entrants, _take_out_games, _take_out_sample, _take_out_judge
    growth = [text for take_out in steps for text in take_out(before, after)]
    if unsaid := list(_unsaid_settings(before, after)):  # Names and fingerprints differ with them.
        return Changes(growth, unsaid)
    conflicts = [*_lost_entrants(before, after), *_compare("", before, after)]
    if players:
        changed = list(changed_players(old, new))
        conflicts += [*changed, *_changed_searches(old, new, same_players=not changed)]
    return Changes(growth, conflicts)


def has_judge(manifest: Manifest) -> bool:
    """Whether an engine judges its test positions."""
    return bool(judge_of(manifest).get("uci"))


def judge_of(manifest: Manifest) -> dict[str, Any]:
    """A manifest that is older than the key has none."""
    return (manifest["config"]["positions"] or {}).get("judge") or {}


def _unsaid_settings(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    """Those that a run may have played with although its config does not name them."""
    pairs = zip(before["entrants"], after["entrants"], strict=False)
    alike = [(was, now) for was, now in pairs if was.get("algorithm") == now.get("algorithm")]
    for key, value, whom in _FORMER_DEFAULTS:
        if any((was.get(key), now.get(key)) == (value, OPTIONS[key].default) for was, now in alike):
            yield f"to continue it, add the line '{key}: {value}' to each {whom} entrant that has played under it"
    for was, now in alike:
        bases = [own["evaluation"].get("base") for own in (was, now) if isinstance(own.get("evaluation"), dict)]
        if bases == ["material", "tuned"]:
            yield f"to continue it, add 'base: material' to the evaluation of {was['entrant']}"


def _take_out_new_timeouts(before: dict[str, Any], after: dict[str, Any]) -> None:
    """A class or plug-in that hangs with no `timeout_s` can be given one. Nothing had timed out, so the rows stand."""
    hanging = [own for own in before["entrants"] if own["kind"] == "python" or own.get("plugin")]
    untimed = {own["entrant"] for own in hanging if "timeout_s" not in own}
    for entrant in after["entrants"]:
        if entrant["entrant"] in untimed:
            entrant.pop("timeout_s", None)


def _take_out_entrants(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    """Each of these four undoes one kind of growth in `after`, and says what it was."""
    names = [entrant["entrant"] for entrant in before["entrants"]]
    kept = [entrant for entrant in after["entrants"] if entrant["entrant"] in names]
    gauntlet = (before["matches"] or {}).get("pairing") == "gauntlet"
    same_lead = not gauntlet or after["entrants"][0]["entrant"] == names[0]
    if len(names) == len(kept) < len(after["entrants"]) and same_lead and not (before["matches"] or {}).get("moves"):
        yield counted(len(after["entrants"]) - len(kept), "more entrant")
        after["entrants"] = kept


def _lost_entrants(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    """Why a longer or shorter list of entrants is no growth."""
    old, new = ([entrant["entrant"] for entrant in config["entrants"]] for config in (before, after))
    if len(old) != len(new):
        gone = [name for name in old if name not in new]
        if gone:
            yield f"the entrant '{gone[0]}' is gone or has another name"
        elif before["matches"].get("moves"):
            yield "a run by moves takes no new entrant (give that one its own run, and export the two together)"
        else:
            yield "the gauntlet has another first entrant"


def _take_out_games(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    old, new = before["matches"], after["matches"]
    if new and not old:
        yield "matches"
        after["matches"] = None
    for was, now in zip(before["entrants"], after["entrants"], strict=False):
        if new and was["games"] != now["games"]:
            quotas = was["games"] or (old or {}).get("games", 0), now["games"] or new["games"]
            if quotas[0] <= quotas[1]:
                yield f"{now['entrant']}'s games from {quotas[0]:,} to {quotas[1]:,}"
                now["games"] = was["games"]
    if new and old and (new["moves"] or 0) > (old.get("moves") or math.inf):
        yield f"moves from {old['moves']:,} to {new['moves']:,}"
        new["moves"] = old["moves"]
    if new and old and (new["games"] or 0) > (old["games"] or math.inf):
        yield f"games from {old['games']:,} to {new['games']:,}"
        new["games"] = old["games"]


def _take_out_sample(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    old, new = before["positions"], after["positions"]
    if new and not old:
        yield "positions"
        after["positions"] = None
    elif new and (new["sample"] or math.inf) > (old["sample"] or math.inf):
        yield f"sample from {old['sample']:,} to {format(new['sample'], ',') if new['sample'] else 'all'}"
        new["sample"] = old["sample"]


def _take_out_judge(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    old, new = before["positions"], after["positions"]
    if old and new and new["judge"] and new["judge"]["uci"] and not old.get("judge"):
        yield "a judge"
        new["judge"] = None


def _changed_searches(old: Manifest, new: Manifest, *, same_players: bool) -> Iterator[str]:
    """The first release recorded only its search signature. The fingerprints that go with it are in a file."""
    earlier = old.get("fingerprints")
    if earlier is None:
        earlier = json.loads(_FIRST_FINGERPRINTS.read_bytes()).get(old["search_signature"])
    if earlier is None and old["search_signature"] != new["search_signature"]:
        yield f"the search signature was {old['search_signature']} and is now {new['search_signature']}"
    today = defaultdict[str, set[str]](set)
    for part, checksum in new["fingerprints"].items():
        today[_part_name(part)].add(checksum)
    for part, checksum in (earlier or {}).items():
        if checksum not in today.get(_part_name(part), [checksum]):
            if part.startswith(PLUGIN_TABLES):
                yield f"{part} have changed"
            elif same_players:  # A changed network changes these too, and then the version is not to blame.
                yield f"this version searches differently ({part})"


def _part_name(part: str) -> str:
    """Plug-ins of one name may have been numbered in another order, or lie in other folders."""
    return PLUGIN_TABLES + file_name(part.removeprefix(PLUGIN_TABLES)) if part.startswith(PLUGIN_TABLES) else part


def _compare(path: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        # A name follows from the options, so the option is the better thing to report first.
        for key in sorted(old | new, key=lambda key: key in ("entrant", "family")):
            yield from _compare(f"{path}.{key}".lstrip("."), old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True), 1):
            yield from _compare(f"{path}[{at}]", *pair)
    elif old != new and (".options." in path or not (_is_unset(old) and _is_unset(new))):
        yield f"{path} was {_brief(old)} and is now {_brief(new)}"


def _is_unset(value: Any) -> bool:
    """A key that one version lacks makes no difference while the other has it off.

    That does not hold for an outside player's options, whose defaults we do not know.
    """
    return value is None or value is False or value == "off"


def _brief(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return "unset" if value is None else "set" if isinstance(value, dict) else str(value)
