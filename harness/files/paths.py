"""Paths as a run's files may show them: from the config's folder, or else only the file's name."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

NUMBER = re.compile(r"\[#\d+\]")
"""It follows the name of a second file of that name."""
_START = r"(?:(?<![\w./\\)\]}*%-])|(?<=\s-\w)|(?<=^-\w))"
# A folder's name may hold spaces. It stops before a flag, and at what looks like a file's ending in a sentence.
_FOLDER = r"""(?!\s)(?:(?!\.[a-z]\w{0,3}[,)]? | --?\w|,\w+=)[^\\/\n"'<>|:*?;]|(?<=\w)'(?=\w))+(?<![\s=,(\[])"""
_WINDOWS = r"(?:[A-Za-z]:|~[\w.-]*|\.\.|\\{2,4}[?.]\\+[A-Za-z]:|(?<!:)(?:\\{2,4}|//)[\w.$?-]{2,}|file:/*(?:[A-Za-z]:)?)"
_PATH = re.compile(
    rf"(?:(?:{_START}{_WINDOWS}|~|(?<=[\\/])\.\.)[\\/]+(?:{_FOLDER}[\\/]+)*|{_START}/(?:{_FOLDER}/+)+)"
    r"""(?P<name>(?:[^\\/\s"'<>|:*?;,()]|(?<=\w)'(?=\w))*)"""
)
_HOME = re.compile(r"""(?:^|^[A-Za-z]:)[\\/]+(?:home|Users)[\\/]+[^\\/]+[\\/]*$""")


class Paths:
    """It numbers different files of one name in the order in which it meets them: `engine`, `engine[#2]`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._met: defaultdict[str, list[str]] = defaultdict(list)

    def shorten(self, text: str) -> str:
        """With the config's folder left out, and `~` for the home folder."""
        ends = {self._folder: (_START, r"[\\/]+(?=[^\s\"'])", ""), Path.home(): ("", r"(?![\w-]|\.\w)", "~")}
        roots = [(own, *end) for root, end in ends.items() for own in (root.absolute(), root.resolve())]
        for root, before, after, short in sorted(roots, key=lambda own: -len(own[0].parts)):
            if root.name:
                spelled = r"[\\/]+".join(map(re.escape, root.as_posix().split("/")))
                before = before if len(root.parts) > 2 else _START
                text = re.sub(before + spelled + after, short, text, flags=re.IGNORECASE * (os.name == "nt"))
        return text

    def hide(self, text: str) -> str:
        return _PATH.sub(self._name, self.shorten(text)) if "/" in text or "\\" in text else text

    def _name(self, path: re.Match[str]) -> str:
        whole, name = _whole(path), _file_name(path)
        met = self._met[name]
        if not met and os.path.lexists(self._folder / name):
            met.append(name)
        if (own := os.path.normpath(whole)) not in met:
            met.append(own)
        return name + f"[#{met.index(own) + 1}]" * bool(met.index(own))


def without_folders(text: str) -> str:
    """`cannot open /home/me/nets/a.nnue` becomes `cannot open a.nnue`. A home folder itself becomes `~`."""
    return _PATH.sub(_file_name, text)


def _whole(path: re.Match[str]) -> str:
    return re.sub(r"[\\/]+", "/", path[0]).rstrip("/")


def _file_name(path: re.Match[str]) -> str:
    return "~" if _HOME.match(whole := _whole(path)) else whole.rpartition("/")[2]


def whole_words(paths: Iterable[str]) -> re.Pattern[str]:
    """It finds any of the paths in a text, but not as a part of a longer path."""
    either = "|".join(map(re.escape, sorted(paths, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![\w./\\-])(?:{either})(?![\w./\\-]|\[#)")


def each_text(change: Callable[[str], str], data: Any, but: tuple[str, ...] = ()) -> Any:
    """Plain data with every text changed, keys too, except under the keys in `but`."""
    if isinstance(data, dict):
        return {each_text(change, key): own if key in but else each_text(change, own, but) for key, own in data.items()}
    if isinstance(data, list | tuple):
        return type(data)(each_text(change, item, but) for item in data)
    return change(os.fspath(data)) if isinstance(data, str | Path) else data
