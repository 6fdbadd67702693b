"""What an engine's `info` lines say of one search."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.constants import MATE, MAX_STATIC

_KEYWORDS = frozenset(
    {
        *("depth", "seldepth", "time", "nodes", "pv", "multipv", "score", "cp", "mate", "lowerbound", "upperbound"),
        *("currmove", "currmovenumber", "hashfull", "nps", "tbhits", "sbhits", "cpuload", "refutation", "currline"),
        *("wdl", "movesleft", "ebf"),
    }
)
_WHOLE = re.compile(r"[+-]?[0-9]{1,40}(?=(?:\.0+)?$)")
_NO_COUNT = -1
"""Stands for a count that is no whole number, which then fares like any other that cannot be."""

_Fields = dict[str, list[str]]


class MainLine(NamedTuple):
    depth: int | None = None
    seldepth: int | None = None
    score: int | None = None
    pv: Sequence[str] = ()


class SearchInfo:
    def __init__(self) -> None:
        self.line = MainLine()
        """The last finished one. Of an engine that gives no scores, the last depth that it names."""
        self.nodes: int | None = None
        self._depth: int | None = None
        self._sure_depth: int | None = None
        self._scored = self._pv_may_follow = False

    def counts(self) -> dict[str, int | None]:
        return {"depth": self.line.depth, "seldepth": self.line.seldepth, "nodes": self.nodes}

    def read(self, words: list[str]) -> None:
        """The words after `info`."""
        fields = _fields(words)
        self.nodes = _count(fields, "nodes", self.nodes)
        if _count(fields, "multipv", 1) != 1:
            return
        # Some engines name a depth once, on a line of its own.
        self._depth = _count(fields, "depth", self._depth)
        if "currmove" in fields and "pv" not in fields:
            return
        # A depth that only `currmove` has named is unfinished, until a line of moves comes for it.
        self._sure_depth = self._depth if "depth" in fields or "pv" in fields else self._sure_depth
        line = MainLine(self._sure_depth, _count(fields, "seldepth"), _score(fields), fields.get("pv", ()))
        if "lowerbound" in fields or "upperbound" in fields:
            self.line = self.line if self._scored else MainLine()
            self._scored, self._pv_may_follow = True, False
        elif line.score is not None:
            self.line = self._completed(line)
            self._scored, self._pv_may_follow = True, not line.pv
        elif line.pv and self._pv_may_follow and line.depth == self.line.depth:
            self.line, self._pv_may_follow = self.line._replace(pv=line.pv), False
        elif not self._scored and (line.pv or not self.line.pv):
            self.line = self._completed(line)

    def _completed(self, line: MainLine) -> MainLine:
        """A summary that repeats a line's depth and score leaves the rest of that line standing."""
        if (line.depth, line.score) != (self.line.depth, self.line.score):
            return line
        seldepth = self.line.seldepth if line.seldepth is None else line.seldepth
        return line._replace(seldepth=seldepth, pv=line.pv or self.line.pv)


def _fields(words: list[str]) -> _Fields:
    fields: _Fields = {}
    current: list[str] = []
    for word in words:
        if word == "string":
            break
        if word in _KEYWORDS:
            current = fields[word] = []
        else:
            current.append(word)
    return fields


def _whole(words: Sequence[str]) -> int | None:
    found = _WHOLE.match(words[0]) if words else None
    return int(found[0]) if found else None


def _count(fields: _Fields, keyword: str, default: int | None = None) -> int | None:
    if keyword not in fields:
        return default
    count = _whole(fields[keyword])
    return _NO_COUNT if count is None else count


def _score(fields: _Fields) -> int | None:
    """On our scale, where a mate is `MATE` less its distance in plies, and beyond any other score."""
    if (moves := _whole(fields.get("mate", ()))) is not None:
        plies = 2 * moves - 1 if moves > 0 else -2 * moves
        return max(MATE - plies, MAX_STATIC + 1) * (1 if moves > 0 else -1)
    centipawns = _whole(fields.get("cp") or fields.get("score", ()))  # Some engines leave out `cp`.
    return None if centipawns is None else max(-MAX_STATIC, min(MAX_STATIC, centipawns))
