"""Copy a run's inputs into its folder. People publish that folder, so what may be private stays out."""

import ast
import contextlib
import re
import shutil
import tokenize
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from harness.config import Experiment
from harness.files.digests import files_in, hash_code
from harness.files.paths import Paths
from harness.files.text import read_bytes
from harness.players.inputs import Input
from harness.store import layout
from harness.store.durable import write_whole
from harness.store.identity import hidden_in_code, holds
from harness.store.manifest import Manifest
from harness.store.places import choose_places, inputs_of

_LARGEST, _IN_ALL = 20_000_000, 200_000_000
_PROGRAM = re.compile(rb"\x7fELF|MZ.{0,40}\0|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|#!", re.DOTALL)
_LAUNCHED = (".exe", ".bat", ".cmd", ".jar")
_SECRET_NAME = re.compile(r"(?i)(?<![a-z])(key|token|auth|pem|p12|pfx|env|id_\w+)(?![a-z])|secret|passw|credential")
_SECRETS = (
    rb"private key-",
    rb"://[^/\s:]+:[^/\s@]+@",
    *(word + rb"[\"']?\s*[:=]\s*QUOTE[\w+/.-]{8}" for word in (b"key", b"secret", rb"passw(or)?d", b"token")),
)
"""Each starts with a word of its own, which makes a search of a long book quick."""
_PATH_START = re.compile(rb"/(?:(?<!\w/)|(?<=-\w/))")


class _LeftOut(Exception):
    """Its text says why."""


def keep_inputs(experiment: Experiment, manifest: Manifest, folder: Path, say: Callable[[str], None]) -> Manifest:
    """Copy what the folder lacks, and overwrite nothing. Returns the manifest with the `places` of its files."""
    is_new, aliases = "places" not in manifest, dict(manifest.get("aliases", {}))
    places = choose_places(experiment, manifest, folder) if is_new else manifest["places"]
    config_folder, room = experiment.document.folder.absolute(), _IN_ALL
    files = {
        places[owner][name]: own
        for owner, inputs in inputs_of(experiment, manifest)
        for name, own in inputs.items()
        if name in places.get(owner, {})
    }
    copied, left_out = list[str](), defaultdict[str, list[str]](list)
    for place, own in files.items():
        target = folder / layout.INPUTS / place
        if not target.resolve().is_relative_to((folder / layout.INPUTS).resolve()) or not own.digest:
            continue
        if target.exists() and not is_new:
            if not holds(target, own.digest, manifest):
                say(f"Warning: {target} is not the file that the run uses; delete it, and it is copied again.")
            continue
        try:
            parts = _public_parts(own, own in experiment.books.values(), config_folder, min(room, _LARGEST))
        except _LeftOut as why:
            left_out[str(why)].append(place)
            continue
        room -= sum(map(len, parts.values()))
        if own.is_code and "" in parts and parts[""] != own.content() and hash_code(parts[""]) != own.digest:
            aliases[own.digest] = hash_code(parts[""])
        if not target.exists():
            _write(parts, target, own.path)
            copied.append(place)
    if copied:
        say(f"Note: {folder / layout.INPUTS} now has a copy of {', '.join(copied)}.")
    for why_not, names in left_out.items() if is_new else ():
        say(f"Note: of {', '.join(names)} the run keeps only the checksum ({why_not}).")
    return manifest | {"places": places} | ({"aliases": aliases} if aliases else {})


def _public_parts(own: Input, is_book: bool, config_folder: Path, most: int) -> dict[str, bytes]:
    """A folder's files by their paths from it, or a file's bytes under no name. Raises `_LeftOut`."""
    path, is_other = own.path, not own.is_code and not is_book
    if is_book and path.is_dir():
        raise _LeftOut("a tablebase")
    files = files_in(path) if path.is_dir() else [path]
    if is_other and path.is_file() and (path.suffix.lower() in _LAUNCHED or _PROGRAM.match(read_bytes(path, 64))):
        raise _LeftOut("a program")
    if sum(file.stat().st_size for file in files if not own.source) > most:
        raise _LeftOut("too large to copy")
    if is_other and _may_be_private(path, files, config_folder.resolve()):
        raise _LeftOut("it may be private")
    if path.is_dir():
        return {file.relative_to(path).as_posix(): _public(file.read_bytes(), False, config_folder) for file in files}
    return {"": _public(own.content(), own.is_code, config_folder)}


def _may_be_private(path: Path, files: list[Path], config_folder: Path) -> bool:
    """An option may name anything, such as the key with which ssh reaches an engine."""
    place = path.resolve()
    outward = [own.name for own in (place, *place.parents) if not config_folder.is_relative_to(own)]
    is_strange = not place.is_relative_to(config_folder) and (path.is_dir() or not path.suffix)
    is_hidden = any(name.startswith(".") for name in outward)
    return is_strange or is_hidden or any(map(_SECRET_NAME.search, (own.name for own in (path, place, *files))))


def _public(data: bytes, is_code: bool, config_folder: Path) -> bytes:
    """Code loses the folders in its comments and docstrings. Any other change would make another player."""
    lower, quote = data.lower(), rb"[\"']" if is_code else rb"[\"']?"
    if any(re.search(secret.replace(b"QUOTE", quote), lower) for secret in _SECRETS):
        raise _LeftOut("it may hold a password")
    if _names_no_folder(data, config_folder):
        return data
    if is_code:
        with contextlib.suppress(SyntaxError, ValueError, tokenize.TokenError):
            text = data.decode("utf-8-sig")
            shown = re.sub(r"\A#!.*python.*", "#!/usr/bin/env python3", hidden_in_code(text, Paths(config_folder)))
            if _statements(shown) == _statements(text):
                return shown.encode()
    raise _LeftOut("it names a folder on this computer")


def _names_no_folder(data: bytes, config_folder: Path) -> bool:
    """Binary data holds something like a path by chance, so there only a user's folder counts."""
    ours = [bytes(own) for own in (Path.home(), config_folder) if own.name]
    if any(own in data for own in (b"/home/", b"/Users/", b"\\Users\\", *(own + b"/" for own in ours))):
        return False
    if b"\0" in data or not (b"\\" in data or _PATH_START.search(data)):
        return True
    return Paths(config_folder).hide(text := data.decode(errors="replace")) == text


def _statements(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
    return ast.dump(tree)


def _write(parts: dict[str, bytes], target: Path, original: Path) -> None:
    """It has its name only once it is whole."""
    draft = target.with_name(f".{target.name}.part")
    (draft.parent if "" in parts else draft).mkdir(parents=True, exist_ok=True)
    for name, data in parts.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(draft / name, [data])
    if parts.get("", b"").startswith(b"#!"):
        shutil.copymode(original, draft)
    draft.rename(target)
