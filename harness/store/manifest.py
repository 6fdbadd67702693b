"""`manifest.json`: what a run is, so that nothing else is ever mixed into it."""

import json
import operator
import os
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine import Options
from engine.evaluations.spec import with_base
from engine.options.plugin_file import COLUMN_PREFIX
from harness.errors import InputError
from harness.files.paths import Paths
from harness.files.text import read_text
from harness.players.entrant import Entrant
from harness.store import machine
from harness.store.durable import write_whole
from harness.store.identity import CLASSES_UNDER_SECOND, PRIVATE, hidden
from harness.store.layout import FORMAT, MANIFEST, OPTIMIZATION
from harness.version import __version__

if TYPE_CHECKING:
    from harness.config import Experiment

Manifest = dict[str, Any]
_DEFAULTS = Options().as_dict()
_OF_A_PLAN = "config", "planned_games", "planned_positions"
_OF_A_STAGE = "created", *_OF_A_PLAN, "search_signature", "versions", "system", "cpu", "workers"


def build_manifest(experiment: "Experiment", signature: str, workers: int, id_names: dict[str, str]) -> Manifest:
    plugins = {
        own.name: {"functions": own.hooks, "params": dict(own.params), "counters": own.counters, "source": own.source}
        for own in experiment.plugins
    }
    files, objects = experiment.files, [own.name for own in experiment.players if not _is_plain(own.options)]
    manifest = {
        "format": FORMAT,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "config": experiment.resolved(),
        "inputs": {own.name: own.sha256 for inputs in files.values() for own in inputs if own.sha256},
        "files": {name: {own.name: own.digest for own in inputs} for name, inputs in files.items()},
        "search_signature": signature,
        "fingerprints": experiment.fingerprints(),
        "planned_games": experiment.plan.games if experiment.plan else 0,
        "planned_positions": experiment.position_count,
        "notes": experiment.notes,
        "versions": {
            "plyground": __version__,
            "python": platform.python_version(),
            **{package: metadata.version(package) for package in ("chess", "numba", "numpy")},
        },
        "system": f"{platform.system()} {platform.machine()}",
        "cpu": machine.cpu_model(),
        "workers": workers,
        **({"id_names": id_names} if id_names else {}),
        **({"plugins": plugins} if plugins else {}),
        **({"objects": objects} if objects else {}),
    }
    plain: Manifest = json.loads(json.dumps(manifest, default=str))
    folder = experiment.document.folder.absolute()
    private = {key: plain[key] for key in ("config", "inputs", "files", "fingerprints")} | {"folder": str(folder)}
    return hidden(plain, Paths(folder)) | {PRIVATE: private}


def imported_manifest(name: str, players: Sequence[Entrant], games: int, chess960: bool = False) -> Manifest:
    """What a PGN does not tell is `None`. Of two players, the first is measured against the second, as in fastchess."""
    config = {"name": name, "seed": None, "baseline": players[1].name if len(players) == 2 else None}
    return {
        "format": FORMAT,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "config": config
        | {
            "entrants": [own.describe() for own in players],
            "matches": {"pairing": None, "chess960": chess960},
            "positions": None,
        },
        "inputs": {},
        "planned_games": games,
        "planned_positions": 0,
        "notes": [],
        "versions": {"plyground": __version__, "chess": metadata.version("chess")},
        **dict.fromkeys(("search_signature", "system", "cpu", "workers")),
        "id_names": {own.name: own.id_name for own in players if own.id_name},
    }


def _is_plain(options: dict[str, Any]) -> bool:
    """A config that is a Python dict may give a class any object."""
    try:
        return bool(json.dumps(options, default=os.fspath))
    except TypeError:
        return False


def read_manifest(folder: Path) -> Manifest:
    """Options that are newer than the run come at their defaults. Raises `InputError`."""
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        if (folder / OPTIMIZATION).exists():
            cause = f"`optimize CONFIG --out {folder}` works here, and its final match is the run {folder / 'match'}"
        raise InputError(f"not a run's folder: {cause}", folder)
    try:
        manifest = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"damaged: {error.msg}", path, error.lineno) from None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise InputError("this is not a plyground manifest: it names no format", path)
    if manifest["format"] > FORMAT:
        raise InputError(f"format {manifest['format']} is newer than this version reads; upgrade plyground", path)
    if missing := [key for key in (*_OF_A_STAGE, "inputs", "notes") if key not in manifest]:
        raise InputError(f"damaged: it has no '{missing[0]}'", path)
    try:
        dict.items(manifest.get("id_names", {}))
        for files in (*dict.values(manifest.get("files", {})), *dict.values(manifest.get("places", {}))):
            dict.items(files)
        for plugin in dict.values(manifest.get("plugins", {})):
            iter(plugin["counters"]), iter(plugin["functions"])
        for stage in (manifest, *manifest.get("stages", ())):
            operator.itemgetter(*_OF_A_STAGE)(stage)
            operator.itemgetter("name", "seed", "matches", "positions")(stage["config"])
            for entrant in stage["config"]["entrants"]:
                operator.itemgetter("entrant", "family", "kind", "games")(entrant)
    except (KeyError, TypeError) as error:
        raise InputError(f"damaged: a part is missing ({error})", path) from None
    for entrant in manifest["config"]["entrants"]:
        if entrant["kind"] == "builtin":
            _upgrade(entrant)
    return manifest


def _upgrade(entrant: dict[str, Any]) -> None:
    """Say in today's options what a built-in entrant played with."""
    if "repetition" not in entrant:
        entrant["repetition"] = _DEFAULTS["repetition"] if entrant.get("algorithm") == "random" else "second"
        if entrant.get("algorithm") != "mcts":
            entrant.pop("exploration", None)
        if entrant.get("preset", "off") != "off":
            entrant["evaluation"] = with_base(entrant["evaluation"], "material")
    entrant |= {key: value for key, value in _DEFAULTS.items() if key not in entrant}


def write_manifest(folder: Path, manifest: Manifest) -> None:
    public = {key: part for key, part in manifest.items() if key != PRIVATE}
    write_whole(folder / MANIFEST, [json.dumps(public, indent=2, ensure_ascii=False).encode(), b"\n"])


def stages_of(manifest: Manifest) -> list[Manifest]:
    """The run as it was first started, and after each extension."""
    return manifest.get("stages") or [{key: manifest[key] for key in _OF_A_STAGE}]


def extended(old: Manifest, new: Manifest) -> Manifest:
    """What tells of the first start stays. The config and the plan become those of the new stage."""
    config = new["config"] | {"name": old["config"]["name"]}
    now = {key: new[key] for key in ("inputs", "fingerprints", "planned_games", "planned_positions", "notes")}
    now |= {key: new[key] for key in ("plugins", "objects") if key in new}
    known = {entrant["entrant"] for entrant in old["config"]["entrants"]}
    if joined := {name: id_name for name, id_name in new.get("id_names", {}).items() if name not in known}:
        now["id_names"] = old.get("id_names", {}) | joined
    return old | now | {"format": FORMAT, "config": config, "stages": [*stages_of(old), *stages_of(new)]}


def rebuilt(old: Manifest, new: Manifest, *, same_files: bool) -> Manifest:
    """A new run with the stages of the old one, and so with its games and their ids."""
    kept = ["planned_games", CLASSES_UNDER_SECOND]
    kept += ["config", "inputs", "files", "places", "aliases", "plugins"] * same_files
    plans = [{key: own[key] for key in _OF_A_PLAN} for own in old.get("stages", ())]
    stages = {"stages": [stages_of(new)[0] | plan for plan in plans]} if plans else {}
    return new | {key: old[key] for key in kept if key in old} | stages


def plugin_columns(manifest: Manifest) -> tuple[str, ...]:
    counters = (counter for plugin in manifest.get("plugins", {}).values() for counter in plugin["counters"])
    return tuple(dict.fromkeys(COLUMN_PREFIX + counter for counter in counters))


def is_chess960(manifest: Manifest) -> bool:
    return any((manifest["config"][section] or {}).get("chess960") for section in ("matches", "positions"))


def is_run(folder: Path) -> bool:
    try:
        read_manifest(folder)
    except InputError:
        return False
    return True
