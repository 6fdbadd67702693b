"""The files that decide a player's moves: which a config names, and whether they are still as the run began."""

import contextlib
import functools
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import cache_from_source
from pathlib import Path
from typing import NamedTuple

from harness.errors import RunError
from harness.files.digests import hash_code, hash_file, hash_folder, stamp

ABSENT = "absent-"
"""How the digest starts of a path at which there is no file."""
_OUTPUT_WORDS = {"log", "logs", "logfile", "logdir", "out", "output", "tmp", "temp"}
_PLACE_WORDS = {"file", "path", "dir", "folder", "directory", "name", "filename", "to", "write", "search", "debug"}


class Named(NamedTuple):
    """What may be a file or a folder."""

    name: str
    """As the config has it, or else its whole path."""
    path: Path
    is_code: bool = False
    is_log: bool = False


class Input(NamedTuple):
    name: str
    sha256: str | None
    digest: str | None
    """The same, but blind to comments and layout in Python code. Both are `None` for a file that the player writes."""
    path: Path = Path()
    stamp: int | None = None
    """`None` where a worker has nothing to check, as for a source that travels with the job."""
    is_code: bool = False
    source: str | None = None
    """That source."""

    def content(self) -> bytes:
        return self.path.read_bytes() if self.source is None else self.source.encode()


def named_in(value: object, folders: Sequence[Path], key: str = "") -> Iterator[Named]:
    """Each text in an option's value, from the config's folder, which is the first, and from any other that has it."""
    if isinstance(value, Mapping):
        for inner, item in value.items():
            yield from named_in(item, folders, str(inner))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from named_in(item, folders, key)
    elif isinstance(value, str | os.PathLike):
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower())) - _PLACE_WORDS
        for text in filter(None, dict.fromkeys([str(value), *str(value).split(os.pathsep)])):
            for at, folder in enumerate(folders):
                path = (folder / os.path.expanduser(text)).absolute()  # noqa: PTH111 - Path's raises on "~typo"
                is_log = path.suffix == ".log" or (bool(words) and words <= _OUTPUT_WORDS)
                if not at or (path.suffix and os.path.isfile(path)):  # noqa: PTH113 - Path's raises on a long name
                    yield Named(path.as_posix() if at else text, path, path.suffix == ".py", is_log)


def read_input(file: Named, now: int | None) -> Input:
    """`now` is its stamp. Raises `OSError`."""
    return Input(file.name, *_digests(file.path, file.is_code, now), file.path, now, file.is_code)


def found_here(path: Path) -> Path:
    """Another machine of a cluster may keep it in its own folders."""
    if path.exists():
        return path
    tails = (Path(*path.parts[at:]) for at in range(1, len(path.parts)))
    return next(filter(Path.exists, (Path(root, tail) for tail in tails for root in ("", *sys.path))), path)


def check_unchanged(own: Input, path: Path, player: str) -> None:
    """A file is read only when its stamp is new. Raises `RunError`."""
    path = path if path.parent.exists() else found_here(path)
    now = stamp(path)
    with contextlib.suppress(OSError):
        if now is not None and (now == own.stamp or _digests(path, own.is_code, now)[1] == own.digest):
            return
    state = "is missing" if now is None else "has changed since the run began"
    raise RunError(
        f"the file {path} {state}, so {player} would be another player. Put the file back as it was, on every "
        "machine, or start a new run. If the player itself writes the file, give it the ending .log in a new run"
    )


@functools.lru_cache(maxsize=4096)
def _digests(path: Path, is_code: bool, _stamp: int | None) -> tuple[str, str]:
    sha256 = hash_folder(path) if path.is_dir() else hash_file(path)
    if is_code:
        # Python would take the compiled copy for fresh after an edit of the same size within the same second.
        with contextlib.suppress(OSError):
            Path(cache_from_source(str(path))).unlink()
        with contextlib.suppress(SyntaxError, ValueError, OSError):
            return sha256, hash_code(path.read_bytes())
    return sha256, sha256
