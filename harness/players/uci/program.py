"""From a config's `uci` to a program and its arguments."""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from engine import values

_ENDINGS = (".exe", ".bat", ".cmd", "") if sys.platform == "win32" else ("",)


@dataclass(frozen=True)
class UciProgram:
    written: list[str]
    """The command as the config has it."""
    argv: list[str]
    folder: str
    timeout_s: float

    def here(self) -> tuple[list[str], str | None]:
        """The command and its folder. On another machine of a cluster, both may lie elsewhere."""
        executable = find_executable(self.argv[0]) or find_executable(self.written[0]) or self.argv[0]
        return [executable, *self.argv[1:]], self.folder if Path(self.folder).is_dir() else None


def find_executable(name: str, folder: Path = Path()) -> str | None:
    """Beside the config, on the PATH, or in /usr/games, where Debian puts chess engines."""
    beside = (folder / os.path.expanduser(name)).absolute()  # noqa: PTH111 - Path's version raises on "~typo"
    # Before Python 3.12, `which` adds Windows's endings only to a bare name.
    nearby = (shutil.which(f"{beside}{ending}") for ending in _ENDINGS)
    found = next(filter(None, nearby), None) or shutil.which(name) or shutil.which(name, path="/usr/games")
    return str(Path(found).absolute()) if found else None


def split_command(line: str, *, windows: bool) -> list[str]:
    """On Windows, backslashes and apostrophes belong to paths, and only double quotes hold a word together."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape, words.quotes = "", '"'
    return list(words)


def find_uci_program(command: object, folder: Path, timeout_s: float) -> UciProgram:
    """`command` is a list of words, or a line to split unless it is itself a program's path."""
    if isinstance(command, list) and all(isinstance(word, str | int | float | Path) for word in command):
        words = [str(word) for word in command]
    elif not isinstance(command, str | Path):
        raise ValueError(f"expected a command or a list of words, got {values.describe(command)}")
    elif find_executable(str(command), folder):
        words = [str(command)]
    else:
        words = split_command(str(command), windows=sys.platform == "win32")
    program = find_executable(words[0], folder) if words else None
    if program is None:
        raise ValueError(f"cannot find a program that runs at '{' '.join(words[:1])}'; install it or give its path")
    return UciProgram(words, [program, *words[1:]], str(folder.absolute()), timeout_s)
