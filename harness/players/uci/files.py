"""The files that an engine's command and options name."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from harness.files.imports import own_imports
from harness.players.inputs import Named, named_in
from harness.players.uci.program import UciProgram

_LAUNCHER = re.compile(r"nice|ionice|chrt|taskset|numactl|env|timeout|time|stdbuf|nohup|setarch")
_PYTHON = re.compile(r"(python|pypy|py)[\d.]*w?(\.exe)?", re.IGNORECASE)


def named_files(program: UciProgram, options: Mapping[str, Any]) -> Iterator[Named]:
    """Python itself is not among them, as it is not for a class. A script's own modules are."""
    folder, executable, arguments = Path(program.folder), Path(program.argv[0]), program.argv[1:]
    folders, flag = [folder, executable.parent], ""  # Stockfish looks for a network beside itself too.
    awaits_script = bool(_PYTHON.fullmatch(executable.name))
    if not awaits_script:
        yield from _with_modules(Named(program.written[0], executable, _is_script(executable)), folder)
    for word in arguments:
        if awaits_script and flag == "-m":
            yield from _modules(f"import {word}.__main__", folder / word, folder)
            awaits_script = False
            continue
        if _LAUNCHER.fullmatch(executable.name) and not _PYTHON.fullmatch(word) and (launched := shutil.which(word)):
            yield from _with_modules(Named(word, Path(launched).absolute(), _is_script(Path(launched))), folder)
        key, equals, value = word.partition("=")
        inner = word.split() if flag == "-c" else []  # A shell's command.
        for file in named_in([value if equals else None, word, *inner], folders, key if equals else flag):
            if awaits_script and os.path.isfile(file.path):  # noqa: PTH113 - Path's raises on a long name
                file, awaits_script = file._replace(is_code=True), False
            yield from _with_modules(file, folder)
        flag = word if word.startswith("-") and not equals else ""
    yield from named_in(options, folders)


def _is_script(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return bool(re.match(rb"#!.*python", file.readline(500)))
    return False


def _with_modules(file: Named, folder: Path) -> Iterator[Named]:
    yield file
    if file.is_code:
        with contextlib.suppress(OSError):
            yield from _modules(file.path.read_bytes(), file.path.resolve(), folder)


def _modules(source: str | bytes, script: Path, folder: Path) -> Iterator[Named]:
    added = [str(folder / own) for own in os.environ.get("PYTHONPATH", "").split(os.pathsep) if own]
    for path in sorted(own_imports(source, script, [str(script.parent), *added])):
        yield Named(path.as_posix(), path, path.suffix == ".py")
