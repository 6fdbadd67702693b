"""The user's own modules that Python code imports, found without running it."""

import ast
import contextlib
import functools
import importlib
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

from engine.system.own_modules import is_own


def own_imports(source: str | bytes, file: Path, folders: Sequence[str]) -> set[Path]:
    """Those that it imports anywhere in its text, and so on from them. `folders` stands for `sys.path`."""
    importlib.invalidate_caches()
    found, waiting = set[Path](), [(source, file)]
    while waiting:
        source, file = waiting.pop()
        for level, name in imports_in(source):
            start = [str(file.joinpath(*[".."] * level).resolve())] if level else folders
            for path in set(_files_of(name, start)) - found:
                found.add(path)
                with contextlib.suppress(OSError):
                    waiting += [(path.read_bytes(), path)] if path.suffix == ".py" else []
    return found


@functools.lru_cache(maxsize=1024)
def imports_in(source: str | bytes) -> set[tuple[int, str]]:
    """Each one's number of leading dots, and its name. What follows `from x import` may be a module too."""
    found = set[tuple[int, str]]()
    with contextlib.suppress(SyntaxError, ValueError):  # Such a file imports nothing.
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.Import(names):
                    found |= {(0, alias.name) for alias in names}
                case ast.ImportFrom(module, names, level):
                    found |= {(level, f"{module or ''}.{alias.name}".lstrip(".")) for alias in names}
                case ast.Call(
                    ast.Name("import_module" | "__import__") | ast.Attribute(attr="import_module"),
                    [ast.Constant(str(name)), *_],
                ):
                    found.add((len(name) - len(name.lstrip(".")), name.lstrip(".")))
    return found


def _files_of(name: str, folders: Sequence[str]) -> Iterator[Path]:
    """The module's, and those of the packages above it."""
    for part in () if name.partition(".")[0] in sys.builtin_module_names else name.split("."):
        if part == "*":  # A package's `__all__` may name any of its modules.
            yield from (path for folder in folders for path in Path(folder).glob("*.py"))
        spec = PathFinder.find_spec(part, folders)
        if spec is None or (spec.origin and not is_own(spec.origin)):
            return
        if spec.origin:
            yield Path(spec.origin).absolute()
        folders = list(filter(is_own, spec.submodule_search_locations or ()))
