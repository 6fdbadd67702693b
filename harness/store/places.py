"""Where each of a run's inputs belongs in its folder, so that the config and the players' code find it there."""

import itertools
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from harness.config import Experiment
from harness.files.imports import imports_in
from harness.files.paths import NUMBER, whole_words
from harness.players.inputs import ABSENT, Input
from harness.store import layout
from harness.store.identity import file_name, holds
from harness.store.manifest import Manifest

Places = dict[str, dict[str, str]]
"""Like the manifest's `files`, but with a path from the folder of the inputs in place of each digest."""


def inputs_of(experiment: Experiment, manifest: Manifest) -> Iterator[tuple[str, dict[str, Input]]]:
    """Each player or book, and its files by the names that the manifest has for them."""
    aliases = manifest.get("aliases", {})
    for owner, files in experiment.files.items():
        left, found = [own for own in files if own.digest and not own.digest.startswith(ABSENT)], {}
        for name, digest in manifest["files"].get(owner, {}).items():
            alike = (own for own in left if aliases.get(own.digest, own.digest) == aliases.get(digest, digest))
            if match := next((own for own in alike if file_name(own.name) == file_name(name)), None):
                found[name] = match
                left.remove(match)
        if found:
            yield owner, found


def choose_places(experiment: Experiment, manifest: Manifest, folder: Path) -> Places:
    """A player whose files would take the place of different ones gets a numbered folder for all of them."""
    config, places, taken = manifest["config"], Places(), {layout.CONFIG.name: ""}
    entries = {own["entrant"]: own | {"entrant": "", "family": "", "sweep": ""} for own in config["entrants"]}

    def is_free(place: str, digest: str) -> bool:
        path = folder / layout.INPUTS / place
        return taken.get(place.lower(), digest) == digest and (not path.exists() or holds(path, digest, manifest))

    for owner, files in inputs_of(experiment, manifest):
        entry = entries.get(owner) or [config["matches"], config["positions"]]
        wanted, digests = _layout(files, _texts(entry), experiment.document.folder), manifest["files"][owner]
        choices = ({name: f"{n}/" * (n > 1) + own for name, own in wanted.items()} for n in itertools.count(1))
        places[owner] = next(own for own in choices if all(is_free(own[name], digests[name]) for name in own))
        taken |= {place.lower(): digests[name] for name, place in places[owner].items()}
    return places


def _layout(files: Mapping[str, Input], entry: str, config_folder: Path) -> dict[str, str]:
    """What the config names keeps its path, or else only its name. What the code finds stays near the code."""

    def as_named(name: str) -> PurePosixPath:
        number = NUMBER.search(name)
        below = _below(files[name].path, config_folder)
        return below if below and below.name else PurePosixPath(number[0][2:-1] if number else "", file_name(name))

    places = {name: as_named(name) for name in files}
    if main := next((name for name, own in files.items() if own.is_code), None):
        sources = [own.content() for own in files.values() if own.is_code and not own.path.is_dir()]
        imported = {name.partition(".")[0] for source in sources for _, name in imports_in(source)}
        text, beside = entry + b"".join(sources).decode(errors="replace"), files[main].path.parent
        for name in [name for name in files if name != main and not whole_words([name]).search(entry)]:
            path = files[name].path
            on_the_path = (_below(path, Path(root)) for root in sys.path if files[name].is_code)
            module = next((own for own in on_the_path if own and own.parts[0].removesuffix(".py") in imported), None)
            opened = None if files[name].is_code or beside.resolve() == Path.cwd() else _below(path, Path())
            if opened and whole_words([str(opened)]).search(text):  # The code opens it from the working folder.
                places[name] = opened
            elif near := module or _below(path, beside) or (not _below(path, config_folder) and path.name):
                places[name] = places[main].parent / near
    return {name: str(place) for name, place in places.items()}


def _below(path: Path, folder: Path) -> PurePosixPath | None:
    for whole in (os.path.abspath, os.path.realpath):
        if Path(whole(path)).is_relative_to(whole(folder)):
            return PurePosixPath(Path(whole(path)).relative_to(whole(folder)).as_posix())
    return None


def _texts(data: Any) -> str:
    if isinstance(data, dict | list):
        return "\n".join(map(_texts, data.values() if isinstance(data, dict) else data))
    return data if isinstance(data, str) else ""
