"""From a config's `python` to a class: found without running the file, and imported where it is to play."""

import ast
import functools
import sys
import types
from dataclasses import dataclass
from pathlib import Path

from engine import values
from engine.system.own_modules import OwnModules
from harness.files.text import read_text
from harness.seeds import derive


@dataclass(frozen=True)
class PythonClass:
    written: str
    path: str
    class_name: str
    source: str
    """The file's text when the run began. Workers run this, so a later edit cannot mix into the run."""
    version: int = 0
    """A checksum of its files. A process that has imported one version imports another afresh."""
    repetition: str = "third"
    """The rule of any search of ours that it makes without naming one."""

    @property
    def name(self) -> str:
        return self.written.rpartition(":")[0]


def find_python_class(spec: object, folder: Path) -> PythonClass:
    written = values.path(spec)
    file, _, class_name = written.rpartition(":")
    if not file or not class_name.isidentifier():
        raise ValueError(f"expected 'file.py:Class', got {values.describe(spec)}")
    path = folder / file
    source = read_text(path)
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno}: {error.msg}") from None
    classes = [node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    others = [getattr(node, field, None) for node in ast.walk(tree) for field in ("id", "name", "asname")]
    if class_name not in others:
        raise ValueError(
            f"{path} has no class {class_name}" + (f"; {values.suggest(class_name, classes)}" * bool(classes))
        )
    return PythonClass(written, str(path.absolute()), class_name, source)


@functools.cache
def modules_of(path: str, _version: int) -> OwnModules:
    return OwnModules(path)


def import_module(spec: PythonClass) -> types.ModuleType:
    """Its `modules_of` must be in use."""
    name = f"plyground_entrant_{derive(spec.path, spec.source, spec.version):x}"
    if name not in sys.modules:
        module = sys.modules[name] = types.ModuleType(name)
        module.__file__ = spec.path
        try:
            exec(compile(spec.source, spec.path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
