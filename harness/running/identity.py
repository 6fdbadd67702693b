"""One run, one player: find the files that decide an entrant's moves, and tell them from those that it writes."""

import contextlib
import functools
import hashlib
import os
import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import source_from_cache
from pathlib import Path

from engine import Options, PluginError
from engine.evaluations.spec import names_file
from engine.system.own_modules import is_own
from harness.config import Experiment
from harness.files.digests import hash_code, stamp
from harness.files.imports import own_imports
from harness.files.paths import Paths
from harness.players.entrant import Entrant
from harness.players.footprints import Footprints, following
from harness.players.inputs import ABSENT, Input, Named, read_input
from harness.players.python import PythonClass
from harness.players.python.host import Host

_TEXT = re.compile(r"""["']([\w./-]{1,100}\.\w+)["']""")
_WRITING = re.compile(r"""["'](?:[wax]b?\+?|rb?\+)["']|write|save|dump|\.to_|connect|shelve|logging""")


class Survey:
    """Make it before the players' trial, and give it the host in which the classes are tried."""

    def __init__(self, experiment: Experiment, results: Path, host: Host) -> None:
        self._experiment, self._paths = experiment, Paths(experiment.document.folder)
        # What is or holds the config or the run's own rows changes with every run.
        ours = experiment.document.file or experiment.document.folder, results
        self._ours = {place for path in ours for place in (path.resolve(), *path.resolve().parents)}
        self._named = {own.name: list(own.named_files()) for own in experiment.players}
        self._before = {path: stamp(path) for path in {file.path for own in self._named.values() for file in own}}
        self._footprints = host.footprints = dict[str, Footprints]()
        self._stamp, self._used = functools.cache(stamp), functools.cache(self._used_by)

    def identify(self, id_names: dict[str, str]) -> None:
        """After the trial: give each player its `files` and its `id_name`."""
        self._experiment.change_players(
            lambda own: replace(own.with_files(tuple(self._inputs(own))), id_name=id_names.get(own.name))
        )

    def created(self) -> dict[str, list[str]]:
        """By player: what its command or options name, and was not there when the run began. So the player wrote it."""
        absent = {path for path in self._before if self._stamp(path) is None and stamp(path) is not None}
        found = {name: [file.name for file in files if file.path in absent] for name, files in self._named.items()}
        return found if absent else {}

    def _inputs(self, entrant: Entrant) -> Iterator[Input]:
        files, written = self._named[entrant.name], set[Path]()
        code = entrant.player.plugin if isinstance(entrant.player, Options) else entrant.player
        if isinstance(entrant.player, Options | PythonClass) and code:
            digests = hashlib.sha256(code.source.encode()).hexdigest(), hash_code(code.source)
            yield Input(code.name, *digests, Path(code.path), is_code=True, source=code.source)
            used, written = self._used(code.path, code.source, _setup(entrant))
            files = [*files, *used]
        if isinstance(entrant.player, Options) and names_file(entrant.settings()["evaluation"]):
            network = entrant.player.evaluation.network
            assert network
            yield Input(network.name, network.sha256, network.sha256, network.path)
        seen = set(self._ours)
        for file in files:
            if (now := self._stamp(file.path)) is None:
                # It may lie where the engine runs, as under ssh, and the manifest will not show its folder.
                if not file.is_log and re.fullmatch(
                    r"(/|~|\.\./)[^:;]*/[^:;]*", short := self._paths.shorten(file.name)
                ):
                    yield Input(file.name, None, f"{ABSENT}{zlib.crc32(ascii(short).encode()) >> 16:04x}")
            elif (place := file.path.resolve()) not in seen:
                seen.add(place)
                if file.is_log or place in written or self._before.get(file.path, now) != now:
                    yield Input(file.name, None, None)
                else:
                    with contextlib.suppress(PermissionError):  # Then the player cannot read it either.
                        yield read_input(file, now)

    def _used_by(self, path: str, source: str, setup: str) -> tuple[list[Named], set[Path]]:
        """A plug-in's or class's modules and data, and which of those it writes."""
        file, found = Path(path), self._follow(path, setup)
        loaded = found.modules | {_source_of(own) for own in found.read if own.suffix in (".py", ".pyc")}
        modules = {own for own in loaded if is_own(str(own)) and own.is_file()} - {file}
        folders = found.folders or [*sys.path, str(file.parent)]
        modules |= own_imports(source, file, folders).union(
            *(own_imports(own.read_bytes(), own, folders) for own in modules)
        )
        code = source + "".join(own.read_text("utf-8", "replace") for own in modules if own.suffix == ".py")
        # A class may first read a file in mid-game. If it writes nothing, every file that it names is such data.
        texts = _TEXT.findall(code) if setup and not _WRITING.search(code) else []
        touched = {*found.read, *found.written, *(file.parent / text for text in texts)}
        data = {own for own in touched if own.resolve() not in self._ours and self._is_data(own, file.parent, code)}
        used = {Path(os.path.normpath(own)) for own in modules | data} - {Path(os.path.normpath(file))}
        named = [Named(own.as_posix(), own, own.suffix == ".py", own.suffix == ".log") for own in sorted(used)]
        return named, {own.resolve() for own in found.outputs()}

    def _follow(self, path: str, setup: str) -> Footprints:
        """A class has left its footprints in the trial. A plug-in's file is run for them."""
        found = Footprints()
        for entrant in self._experiment.entrants:
            if entrant.name in self._footprints and _setup(entrant) == setup:
                found.add(self._footprints[entrant.name])
        for plugin in [own for own in self._experiment.plugins if own.path == path and not setup][:1]:
            from engine.plugins.loading import run_file  # Late, as it imports NumPy.

            with following() as found, contextlib.suppress(PluginError), contextlib.redirect_stdout(None):
                run_file(plugin)
        return found

    def _is_data(self, path: Path, beside: Path, code: str) -> bool:
        """Libraries open files too: the system's, and their caches."""
        if "__pycache__" in path.parts or path.parts[1:2] in (("proc",), ("sys",)) or not is_own(str(path)):
            return False
        place, cache = path.resolve(), Path(os.environ.get("PLYGROUND_CACHE") or os.devnull).resolve()
        roots = filter(place.is_relative_to, (beside.resolve(), self._experiment.document.folder.resolve()))
        near = any(
            not any(part[0] == "." or "cache" in part.lower() for part in place.relative_to(root).parts)
            for root in roots
        )
        return path.is_file() and not place.is_relative_to(cache) and (near or path.name in code)


def _setup(entrant: Entrant) -> str:
    """The entrants of one class and one set of options are tried as one."""
    return repr((entrant.player.written, entrant.options)) if isinstance(entrant.player, PythonClass) else ""


def _source_of(path: Path) -> Path:
    with contextlib.suppress(ValueError):
        return Path(source_from_cache(str(path)))
    return path
