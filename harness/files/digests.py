"""The digests by which a run knows that an input is unchanged."""

import ast
import hashlib
import itertools
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from chess.syzygy import is_tablename

_MOST_FILES = 5000
"""A folder with more is no player's data, but a place such as /usr."""
_READ_IN_FULL, _END = 1 << 28, 1 << 14


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_folder(folder: Path) -> str:
    """Tablebases would take hours to read, so past 256 MB each file counts by its name, its size and its two ends."""
    digest, sizes = hashlib.sha256(), {path: path.stat().st_size for path in files_in(folder)}
    large = sum(sizes.values()) > _READ_IN_FULL
    for path, size in sizes.items():
        digest.update(ascii((path.relative_to(folder).as_posix(), size)).encode())
        with path.open("rb") as file:
            digest.update(file.read(_END if large else -1))
            file.seek(max(size - _END, 0))
            digest.update(file.read())
    return digest.hexdigest()


def hash_tables(folder: Path) -> str:
    """Of a folder's Syzygy tables, by their names and the checksums that they end in. Nothing else there counts."""
    digest = hashlib.sha256()
    for name, path in sorted(tables_in(folder).items()):
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - 16, 0))
            digest.update(name.encode() + file.read())
    return digest.hexdigest()


def tables_in(folder: Path) -> dict[str, Path]:
    """The Syzygy files in a folder and in its subfolders, by name."""
    found = (path for pattern in ("*/K*.rtb[wz]", "K*.rtb[wz]") for path in sorted(folder.glob(pattern)))
    return {path.name: path for path in found if path.suffix.islower() and is_tablename(path.stem)}


def hash_code(source: str | bytes) -> str:
    """Of what Python code says, whatever its comments and layout. Every version of Python gives the same."""
    digest, waiting = hashlib.sha256(), list[object]([ast.parse(source)])
    while waiting:
        match item := waiting.pop():
            case ast.Constant(value):
                word = hex(value) if type(value) is int else ascii(value)
            case ast.JoinedStr(parts):  # Versions differ in how they cut the text between the fields.
                word = "JoinedStr"
                waiting.append(list(_joined(parts)))
            case ast.AST():  # Later versions add fields, which older code leaves empty.
                fields = sorted((name, value) for name, value in ast.iter_fields(item) if value)
                word = f"{type(item).__name__}({','.join(name for name, _ in fields)})"
                waiting.extend(value for _, value in fields)
            case list():
                word = f"[{len(item)}]"
                waiting.extend(item)
            case _:
                word = ascii(item)
        digest.update(f"{word}\n".encode())
    return digest.hexdigest()


def stamp(path: Path) -> int | None:
    """Quick, and different after any write on this machine. `None` if there is no such file or folder."""
    try:
        mode = path.stat().st_mode
        files = [path] if stat.S_ISREG(mode) else files_in(path) if stat.S_ISDIR(mode) else None
        if files is None or len(files) > _MOST_FILES:
            return None
        return hash(tuple((own.st_size, own.st_mtime_ns, own.st_ctime_ns, own.st_ino) for own in map(os.stat, files)))
    except (OSError, ValueError):
        return None


def _joined(parts: list[ast.expr]) -> Iterator[object]:
    for is_text, run in itertools.groupby(parts, lambda part: isinstance(part, ast.Constant)):
        alike = list(run)
        yield from filter(None, ["".join(vars(part)["value"] for part in alike)]) if is_text else alike


def files_in(folder: Path) -> list[Path]:
    """Without hidden files and Python's cache, which come and go."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__pycache__")
        found += filter(Path.is_file, (Path(parent, name) for name in sorted(names) if name[0] != "."))
        if len(found) > _MOST_FILES:
            break
    return found
