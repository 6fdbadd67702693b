"""The user's own modules. Each player imports them afresh, and apart from any other player's."""

import contextlib
import functools
import importlib
import re
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

IMPORTED = "plyground.imported"
"""An audit event. Its arguments are the files of a player's modules, and the folders that it imports from."""
_ROOT = Path(__file__).resolve().parents[2]
_STANDARD = Path(sysconfig.get_path("stdlib")).resolve()
_LIBRARIES = _STANDARD, _STANDARD.with_name("DLLs"), _ROOT / "engine", _ROOT / "harness"
_LATE_IMPORT = re.compile(r"(?m)^[ \t]+(from \S+ )?import |import_module|__import__")
_shared = {"__main__"}
_lock = threading.RLock()


@functools.cache
def is_own(file: str) -> bool:
    """Whether it belongs to none of the standard library, an installed package and plyground."""
    path = Path(file).absolute()
    if {"site-packages", "dist-packages"} & set(path.parts) or any(map(path.resolve().is_relative_to, _LIBRARIES)):
        return False
    return not any(part.name in _installed_in(part.parent) for part in (path, *path.parents))


@functools.cache
def _installed_in(folder: Path) -> set[str]:
    """What `pip install --target` has put there."""
    with contextlib.suppress(OSError):
        lines = (line for record in folder.glob("*.dist-info/RECORD") for line in record.read_bytes().splitlines())
        return {line.split(b",")[0].split(b"/")[0].decode(errors="replace") for line in lines}
    return set()


class OwnModules:
    """Python keeps one module of a name for good: a `helper` that was edited since, or another player's `helper`."""

    def __init__(self, file: str) -> None:
        """`file` is the player's. Its folder comes last, so that nothing in it hides an installed package."""
        self._modules: dict[str, ModuleType] = {}
        self._path = [*sys.path, str(Path(file).parent)]
        importlib.invalidate_caches()

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        """For the block, these are the only modules of the user's that `import` finds loaded."""
        with _lock:
            others, path = _take_out(), sys.path
            sys.modules.update(self._modules)
            sys.path = self._path
            try:
                yield
            finally:
                self._modules, self._path, sys.path = _take_out(), sys.path, path
                sys.modules.update(others)
                sys.audit(IMPORTED, [vars(module).get("__file__") for module in self._modules.values()], self._path)

    def around_calls(self, source: str) -> Callable[[], contextlib.AbstractContextManager[None]]:
        """For calls into the player's code, whose `source` has run. `in_use` is slow, and only an import needs it."""
        files = filter(None, (vars(module).get("__file__") for module in self._modules.values()))
        texts = [source, *(Path(file).read_text("utf-8", "replace") for file in files)]
        return self.in_use if any(map(_LATE_IMPORT.search, texts)) else contextlib.nullcontext


def _take_out() -> dict[str, ModuleType]:
    unknown = sys.modules.keys() - _shared
    own = [name for name in unknown if _is_own_source(sys.modules.get(name))]
    _shared.update(name for name in unknown.difference(own) if sys.modules.get(name))
    return {name: sys.modules.pop(name) for name in own}


def _is_own_source(module: object) -> bool:
    """A compiled extension cannot be loaded twice. A package without `__init__.py` has only its folders."""
    spec = getattr(module, "__spec__", None)
    if spec and spec.origin:
        return bool(spec.origin.endswith(".py") and is_own(spec.origin))
    return bool(spec and any(map(is_own, spec.submodule_search_locations or ())))
