"""A manifest's account of who played: each player's files, without their folders, and what each engine calls itself."""

import contextlib
import hashlib
import io
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.files.digests import hash_code, hash_tables, stamp
from harness.files.paths import NUMBER, Paths, each_text
from harness.files.text import read_text
from harness.players.inputs import ABSENT, Named, read_input

Manifest = dict[str, Any]
PRIVATE = "private"
"""In a manifest that was just built, and never written: the config's folder, and the parts with whole paths."""
CLASSES_UNDER_SECOND = "classes_under_second"
"""The Python entrants that began to play while `repetition: second` was the only rule."""
_LONGEST_SCRIPT = 1_000_000
_NAMES = ("entrant", "family", "baseline")
"""The rows have them, so they stay as they are."""


def hidden(manifest: Manifest, paths: Paths) -> Manifest:
    """As it may be written."""
    found: Manifest = each_text(paths.hide, manifest, but=(*_NAMES, "files", "id_names", PRIVATE))
    for plugin, public in zip(*(own.get("plugins", {}).values() for own in (manifest, found)), strict=True):
        public["source"] = hidden_in_code(plugin["source"], paths)
    by_player = {key: manifest[key].items() for key in ("files", "id_names") if key in manifest}
    return found | {key: {name: each_text(paths.hide, own) for name, own in items} for key, items in by_player.items()}


def hidden_in_code(source: str, paths: Paths) -> str:
    """Only a text or a comment can hold a path. Elsewhere a slash divides."""
    for token in list(tokenize.generate_tokens(io.StringIO(source).readline)):
        if (shown := paths.hide(token.string)) != token.string:
            source = source.replace(token.string, shown, 1)
    return source


def comparable(old: Manifest, new: Manifest) -> tuple[Manifest, Manifest]:
    """Both, spelled alike. A file is known by its name and contents, wherever it lies.

    A manifest without `files` has whole paths and fewer digests, so there the paths count.
    """
    new = renamed(new, former_names(old, new))
    if "files" in old:
        return _without_folders(old, new), _without_folders(new, old)
    return old, new | {key: new[PRIVATE][key] for key in ("config", "inputs", "fingerprints")}


def former_names(old: Manifest, new: Manifest) -> dict[str, tuple[str, str]]:
    """The stored name and family of each entrant that is named after a path, which may have been spelled otherwise."""
    before, after = (_without_folders(old, new), _without_folders(new, old)) if "files" in old else (old, new[PRIVATE])
    taken, found = {own["entrant"] for own in after["config"]["entrants"]}, {}
    free = [own for own in before["config"]["entrants"] if own["entrant"] not in taken]
    stored = {own["entrant"] for own in before["config"]["entrants"]}
    for entrant, public, whole in zip(*(own["config"]["entrants"] for own in (after, new, new[PRIVATE])), strict=True):
        alike = [own for own in free if _settings(own) == _settings(entrant)]
        if alike and entrant["entrant"] not in stored and public.get("sweep") != whole.get("sweep"):
            found[entrant["entrant"]] = alike[0]["entrant"], alike[0]["family"]
            free.remove(alike[0])
    return found


def renamed(manifest: Manifest, names: dict[str, tuple[str, str]]) -> Manifest:
    def rename(part: Manifest) -> Manifest:
        entrants = [
            own | dict(zip(_NAMES, names.get(own["entrant"], ()), strict=False)) for own in part["config"]["entrants"]
        ]
        found = part | {"config": part["config"] | {"entrants": entrants}}
        for key in {"files", "id_names"} & part.keys():
            found[key] = {names.get(name, [name])[0]: own for name, own in part[key].items()}
        return found

    return rename(manifest) | {PRIVATE: rename(manifest[PRIVATE])}


def changed_players(old: Manifest, new: Manifest) -> Iterator[str]:
    """The two are `comparable`'s."""
    found = _changed_files(old, new) if "files" in old else _changed_inputs(old, new)
    yield from dict.fromkeys(f"the file {name} {change}" for name, change in found)
    for name, was in old.get("id_names", {}).items():
        if (now := new.get("id_names", {}).get(name, was)) not in (was, Paths(Path(new[PRIVATE]["folder"])).hide(was)):
            yield f"{name} was the engine '{was}' and is now '{now}'"


def guarded(stored: Manifest, wanted: Manifest, *, grown: bool = False) -> Manifest:
    """The stored run with every file of its players. What a player has once written never counts again.

    The files keep the names that the stored config has for them, until a `grown` config takes its place.
    """
    if "files" not in stored:
        stored = hidden(stored, Paths(Path(wanted[PRIVATE]["folder"])))
        stored |= {key: wanted[key] for key in ("inputs", "files", "fingerprints", "plugins") if key in wanted}
        if classes := [own["entrant"] for own in stored["config"]["entrants"] if own["kind"] == "python"]:
            stored[CLASSES_UNDER_SECOND] = classes
    files = wanted["files"] | ({} if grown else stored["files"])
    for player, own in files.items():
        written = written_files(stored, player) | written_files(wanted, player)
        outputs = [
            name for run in (stored, wanted) for name, digest in run["files"].get(player, {}).items() if not digest
        ]
        files[player] = dict.fromkeys(outputs) | own | {name: None for name in own if file_name(name) in written}
    return {key: part for key, part in stored.items() if key != "places" or not grown} | {"files": files}


def written_files(manifest: Manifest, player: str) -> set[str]:
    """By their names alone, but for a name that one of its inputs has too."""
    files = manifest.get("files", {}).get(player, {})
    read = {file_name(name) for name, digest in files.items() if digest and not digest.startswith(ABSENT)}
    return {file_name(name) for name, digest in files.items() if digest is None} - read


def holds(path: Path, digest: str, manifest: Manifest) -> bool:
    """Whether the file or folder is the one with this digest. The first releases hashed the text of code."""
    aliases, found = manifest.get("aliases", {}), set[str | None]()
    with contextlib.suppress(OSError):
        if path.is_dir() and hash_tables(path) == digest:
            return True
        if (now := stamp(path)) is not None:
            found.add(read_input(Named("", path), now).sha256)
            if (
                digest not in found
                and path.is_file()
                and (path.suffix == ".py" or path.stat().st_size < _LONGEST_SCRIPT)
            ):
                with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                    text = read_text(path)
                    found |= {hashlib.sha256(text.encode()).hexdigest(), hash_code(text)}
    return bool({digest, aliases.get(digest, digest)} & {aliases.get(own, own) for own in found})


def file_name(path: str) -> str:
    return re.split(r"[\\/]", NUMBER.sub("", path).rstrip("\\/"))[-1]


def _changed_files(old: Manifest, new: Manifest) -> Iterator[tuple[str, str]]:
    for player in [name for name in old["files"] if name in new["files"]]:
        written = written_files(old, player) | written_files(new, player)
        before, after = (_by_name(own["files"][player], old.get("aliases", {})) for own in (old, new[PRIVATE]))
        for name in [name for name in before | after if name not in written]:
            was, now = ([digest for _, digest in own[name] if not digest.startswith(ABSENT)] for own in (before, after))
            path = next(
                (path for path, digest in after[name] if digest not in was), (after[name] or before[name])[0][0]
            )
            if len(now) > len(was):
                yield path, f"is new to {player} (if {player} wrote it, move it away)"
            elif len(now) < len(was):
                yield path, f"is gone, or {player} does not use it"
            elif [digest for _, digest in before[name]] != [digest for _, digest in after[name]]:
                yield path, "has changed"


def _by_name(files: dict[str, str | None], aliases: dict[str, str]) -> defaultdict[str, list[tuple[str, str]]]:
    found = defaultdict[str, list[tuple[str, str]]](list)
    for path, digest in files.items():
        if digest:
            found[file_name(path)].append((path, aliases.get(digest, digest)))
    return found


def _changed_inputs(old: Manifest, new: Manifest) -> Iterator[tuple[str, str]]:
    """Of a plug-in the source was kept too, so there a changed comment can be told from changed code."""
    digests = {name: digest for own in new[PRIVATE]["files"].values() for name, digest in own.items()}
    for name, sha256 in old["inputs"].items():
        source = old.get("plugins", {}).get(name, {}).get("source")
        if new["inputs"].get(name, sha256) != sha256 and not (source and hash_code(source) == digests.get(name)):
            yield name, "has changed"


def _without_folders(manifest: Manifest, other: Manifest) -> Manifest:
    paths = {NUMBER.sub("", name) for run in (manifest, other) for own in run["files"].values() for name in own}
    pattern = re.compile("|".join(map(re.escape, sorted(paths, key=len, reverse=True))) or "(?!)")

    def plain(text: str) -> str:
        return pattern.sub(lambda path: file_name(path[0]), NUMBER.sub("", text))

    return manifest | {"config": each_text(plain, manifest["config"], but=_NAMES)}


def _settings(entrant: dict[str, Any]) -> dict[str, Any]:
    """Those that tell apart the entrants of a sweep."""
    return {key: entrant.get(key) for key in ("kind", "sweep", "depth", "nodes", "time_ms", "tc")}
