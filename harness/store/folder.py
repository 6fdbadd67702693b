"""Choose a run's folder, and lock it."""

import _thread
import contextlib
import itertools
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import Timeout

from engine.system.locks import Lease, file_lock
from harness.errors import InputError
from harness.players.imported import IMPORTED
from harness.store import layout
from harness.store.config_changes import Changes, changes, has_judge
from harness.store.manifest import Manifest, read_manifest
from harness.store.owner import is_running


@contextlib.contextmanager
def claim_folder(folder: Path, manifest: Manifest, *, extend: bool, repair: bool) -> Iterator[list[str]]:
    """Hold the folder's lock. Gives how the config has grown."""
    _admit(folder, manifest, extend)
    if (extend or repair) and not (folder / layout.MANIFEST).exists():
        raise InputError(
            f"there is no run here to {'extend' if extend else 'repair'}; give its folder with --out", folder
        )
    with locking(folder):
        yield _admit(folder, manifest, extend)  # Again, now that nobody else can be setting it up.


@contextlib.contextmanager
def locking(folder: Path) -> Iterator[None]:
    """The lock does not outlast the process. Raises `InputError`."""
    try:
        lock = file_lock(folder / layout.LOCK, wait=False, on_loss=_give_way)
        if isinstance(lock, Lease) and is_running(folder):  # Its lease lapses if it is suspended, as by Ctrl-Z.
            raise Timeout(lock.lock_file)
        lock.acquire()
    except Timeout:
        raise InputError(
            "another run is using this folder; wait for it, or choose another with --out", folder
        ) from None
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(f"cannot write here: {error.strerror}", folder) from None
    try:
        yield
    finally:
        lock.release()


def _give_way() -> None:
    print("\nThis run has lost its folder's lock, so another run may be writing there.", file=sys.stderr)
    _thread.interrupt_main()


def named_folder(name: str) -> Path:
    return Path("results", re.sub(r'[\\/:*?"<>|]', "_", name).strip(". ") or "experiment")


def default_folder(manifest: Manifest, say: Callable[[str], None], *, extend: bool, repair: bool) -> Path:
    """The numbered folder that holds this very run, or else the first free one.

    `extend` takes the largest run that the config has grown from. Neither it nor `repair` starts a second run.
    """
    first = named_folder(manifest["config"]["name"])
    stem = first.name
    numbered = [path for path in first.parent.glob("*") if re.fullmatch(re.escape(stem) + r"-\d+", path.name)]
    runs = {path: _changes(path, manifest) for path in [first, *sorted(numbered)] if (path / layout.MANIFEST).exists()}
    same = [path for path, found in runs.items() if not any(found)]
    smaller = sorted((path for path, found in runs.items() if not found.conflicts), key=_size, reverse=True)
    own = same or (smaller or [first] if extend or repair else [])
    if extend and not any("stages" in read_manifest(path) for path in same):
        own = [path for path in smaller if runs[path].growth] or own  # The same config may have been started apart.
    others = (first.with_name(f"{stem}-{n}") for n in itertools.count(2))
    folder = own[0] if own else next(p for p in itertools.chain([first], others) if not any(_changes(p, manifest)))
    if folder != first and not extend and any(found := _changes(first, manifest)):
        say(f"This run is in {folder}, not {first}: {_describe(found)}.")
    return folder


def _size(folder: Path) -> tuple[int, int]:
    manifest = read_manifest(folder)
    return manifest["planned_games"], manifest["planned_positions"] * len(manifest["config"]["entrants"])


def _admit(folder: Path, manifest: Manifest, extend: bool) -> list[str]:
    found = _changes(folder, manifest)
    if found.conflicts or (found.growth and not extend):
        why = " --extend adds games, a larger sample, entrants or a UCI judge, and nothing else." if extend else ""
        raise InputError(f"{_describe(found)}.{why} For a separate run, choose another folder with --out.", folder)
    return found.growth


def _describe(found: Changes) -> str:
    if found.conflicts:
        return "; ".join(found.conflicts[:3])
    return f"it holds this run before the config grew ({', '.join(found.growth[:3])}); --extend would continue it"


def _changes(folder: Path, manifest: Manifest) -> Changes:
    if folder.exists() and not folder.is_dir():
        return Changes([], ["it is a file, not a folder"])
    if not (folder / layout.MANIFEST).exists():
        taken = [name for name in (*layout.DATA, layout.REPORT) if (folder / name).exists()]
        return Changes([], [f"it holds {taken[0]} but no {layout.MANIFEST}"] if taken else [])
    try:
        stored = read_manifest(folder)
    except InputError as error:
        return Changes([], [str(error)])
    if IMPORTED in stored:
        return Changes([], ["it holds imported games, and no game can be played into it"])
    found = changes(stored, manifest)
    if found.conflicts:
        found.conflicts[0] = f"it holds a different run: {found.conflicts[0]}"
    elif has_judge(manifest) and not has_judge(stored) and (folder / layout.JUDGEMENTS).exists():
        found.conflicts.append(f"it holds a {layout.JUDGEMENTS} that is not this run's; move it away")
    return found
