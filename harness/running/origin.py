"""A run's folder in place of a config: read the config that it holds, and find each of its files by its checksum."""

import contextlib
import functools
import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.config import Experiment, load_config, shipped_folder
from harness.config.document import Document, read_document
from harness.config.experiment import ConfigSource, find_config
from harness.config.tablebases import ADJUDICATING, JUDGING
from harness.errors import InputError
from harness.files.paths import whole_words
from harness.files.text import read_text
from harness.players.imported import IMPORTED
from harness.players.inputs import ABSENT
from harness.players.uci.program import find_executable
from harness.store import layout
from harness.store.config_changes import judge_of
from harness.store.identity import file_name, holds
from harness.store.manifest import Manifest, read_manifest
from harness.store.own_config import HEADING, as_stored, config_of, relocated

_NO_CACHE = "PYTHONDONTWRITEBYTECODE"


class Origin(NamedTuple):
    """The run whose folder has given the config."""

    folder: Path
    manifest: Manifest
    is_exact: bool
    """Whether the folder itself was named. Its config file alone may make another run, with other files."""
    target: Path = Path()
    """Where the rows go."""

    @property
    def is_rebuilt(self) -> bool:
        return self.target.resolve() != self.folder.resolve()


class _Need(NamedTuple):
    place: str
    digest: str
    sha256: str
    owner: str


@contextlib.contextmanager
def reading(source: ConfigSource, out: Path | None, quiet: bool) -> Iterator[tuple[Experiment, Origin | None]]:
    """The experiment of a config or of a run's folder. Raises `InputError`."""
    if not (origin := _origin_of(source, out)):
        yield load_config(source, quiet=quiet), None
        return
    with contextlib.ExitStack() as stack:
        document = _document(origin, stack)
        experiment = load_config(document, quiet=quiet, adapt=functools.partial(as_stored, origin.manifest))
        origin = origin._replace(target=out or origin.folder)
        if any(own.kind != "builtin" for own in experiment.players) or experiment.plugins:
            origin = origin._replace(folder=origin.folder.absolute(), target=origin.target.absolute())
            stack.enter_context(_working_in(document.folder if document.folder.is_dir() else origin.folder))
        yield experiment, origin


@contextlib.contextmanager
def _working_in(folder: Path) -> Iterator[None]:
    """So that the players' code finds the copies, and leaves among them no cache, which would name this computer."""
    here, ours = Path.cwd(), Path(__file__).parents[2]
    path = [str(own) for own in map(here.joinpath, sys.path) if own != here or own in (ours, folder)]
    before, was_set = (sys.path, sys.dont_write_bytecode), _NO_CACHE in os.environ
    sys.path, sys.dont_write_bytecode, os.environ[_NO_CACHE] = path, True, "1"
    try:
        with contextlib.chdir(folder):
            yield
    finally:
        sys.path, sys.dont_write_bytecode = before
        if not was_set:
            del os.environ[_NO_CACHE]


def _origin_of(source: ConfigSource, out: Path | None) -> Origin | None:
    if isinstance(source, Mapping | Document):
        return None
    path = Path(source)
    if path.name == layout.CONFIG.name and path.is_file() and read_text(path).startswith(HEADING):
        folder = Path(os.path.normpath(path / ".." / ".."))
        return Origin(folder, read_manifest(folder), False) if (folder / layout.MANIFEST).is_file() else None
    # In `run quick --out quick`, the first word is still the config when the run is resumed.
    is_named = (path / layout.MANIFEST).exists() and not (out and out.resolve() == path.resolve())
    if path.is_dir() and (is_named or find_config(path) == path):
        return Origin(path, read_manifest(path), True)
    return None


def _document(origin: Origin, stack: contextlib.ExitStack) -> Document:
    folder, manifest = origin.folder.absolute(), origin.manifest
    if IMPORTED in manifest:
        raise InputError("these games were imported, so there is no config to run", origin.folder)
    needs, base = list(_needs(origin)), folder / layout.INPUTS
    if "places" in manifest:
        document = read_document(base / layout.CONFIG.name) if (folder / layout.CONFIG).exists() else None
    else:  # It has no copies, but its files may still be where they were.
        sources = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, plugin in manifest.get("plugins", {}).items():
            if (path := sources / name).resolve().is_relative_to(sources.resolve()):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(plugin["source"].encode())
        bases = [base, Path.cwd(), folder, *folder.resolve().parents[:2], shipped_folder(), sources]
        bases = [own for own in bases if own.is_dir()]
        base = max(bases, key=lambda own: sum(holds(_at(own, need.place), need.digest, manifest) for need in needs))
        document = None
    document = document or Document(config_of(manifest), base=base)
    moved, faults = _pythons(manifest), []
    for need in needs:
        own = _at(base, need.place)
        is_named = "files" in manifest and whole_words([need.place]).search(str(document.data))
        others = _namesakes(need, folder) if is_named and not (base / need.place).exists() else []
        found = [path for path in dict.fromkeys([own, *others]) if path.exists()]
        right = [path for path in found if holds(path, need.digest, manifest)] or found * (not origin.is_exact)
        if right and right[0] != own:
            moved[need.place] = right[0].as_posix()
        if not right and origin.is_exact:
            faults.append(_fault(origin, need, found))
    if faults:
        raise InputError("\n".join([*dict.fromkeys(faults), _advice(origin)]), origin.folder)
    return replace(document, data=relocated(document.data, moved))


def _needs(origin: Origin) -> Iterator[_Need]:
    manifest = origin.manifest
    lacking = [f"an option of {name}, which was a Python object" for name in manifest.get("objects", ())]
    for owner, files in manifest.get("files", {"": manifest["inputs"]}).items():
        for name, digest in files.items():
            if digest and digest.startswith(ABSENT):
                lacking.append(f"the folder of {name}, which was not on the computer that made the run")
            elif digest:
                place = manifest.get("places", {}).get(owner, {}).get(name, name)
                yield _Need(place, digest, manifest["inputs"].get(name, digest), owner)
    if lacking and origin.is_exact:
        raise InputError(f"the run does not hold {lacking[0]}; give `run` its original config", origin.folder)


def _at(base: Path, place: str) -> Path:
    """Where a config in that folder would find it."""
    return Path(base / place if (base / place).exists() else find_executable(place, base) or base / place)


def _namesakes(need: _Need, folder: Path) -> list[Path]:
    name = file_name(need.place)
    folders = [folder / layout.INPUTS, folder, *folder.resolve().parents[:2], Path.cwd(), shipped_folder()]
    return [_at(own, tail) for own in folders for tail in (need.place, name)]


def _pythons(manifest: Manifest) -> dict[str, str]:
    """An engine that is a script gets the Python that has our packages, even if that is not on the PATH."""
    programs = {own["uci"][0] for own in (*manifest["config"]["entrants"], judge_of(manifest)) if own.get("uci")}
    beside = {name: Path(sys.executable).with_name(name) for name in programs if re.fullmatch(r"python[\w.]*", name)}
    return {name: path.as_posix() for name, path in beside.items() if path.exists()}


def _fault(origin: Origin, need: _Need, found: list[Path]) -> str:
    if need.owner in (ADJUDICATING, JUDGING):
        state = f"{found[0]} holds other tables" if found else "it is missing"
        where = f"Link or copy it to {origin.folder / layout.INPUTS / need.place}, or give `run` the original config."
        return f"the run needs the tablebase {file_name(need.place)}, and {state}. {where}"
    id_name = origin.manifest.get("id_names", {}).get(need.owner)
    what = f"{file_name(need.place)}{f' of the engine {id_name!r}' if id_name else ''} with the SHA-256 {need.sha256}"
    state = f"{found[0]} is a different file" if found else "it is missing"
    where = f" Put the right one at {origin.folder / layout.INPUTS / need.place}." * ("places" in origin.manifest)
    return f"the run needs the file {what}, and {state}.{where}"


def _advice(origin: Origin) -> str:
    if "places" not in origin.manifest:
        return f"This run is too old to hold copies. It gains them with `run CONFIG --out {origin.folder}`."
    return (
        f"To use what you have instead, such as another build of an engine, start a separate run with "
        f"`run {origin.folder / layout.CONFIG} --out NEW`."
    )
