"""What programs write in the comment after a move.

fastchess    +0.31/12 0.250s, tl=9.850s, n=51234, sd=17, pv="e2e4 e7e5"
cutechess    +0.31/12 0.25s
plyground    +0.31/12 51234 nodes 250.000 ms [%clk 0:00:09.850]
lichess      [%eval 0.31] [%clk 0:02:58]
"""

import re
from typing import NamedTuple

from engine.constants import MATE, MAX_STATIC

_NUMBER = r"\d{1,9}(?:\.\d+)?"
_SEARCH = re.compile(
    rf"""\s* (?: (?P<score>[-+]?(?:M\d{{1,4}}|\d{{1,9}}\.\d\d+)(?=/\d)|[-+](?:M\d{{1,4}}|\d{{1,9}}\.\d\d)(?=\s.*\ ms))
    (?:/(?P<depth>\d{{1,4}})\b)? | /\d+ )?
    \s* (?:(?P<nodes>\d{{1,15}})\ nodes\s*)?
    (?:(?P<time>{_NUMBER})(?P<unit>\ ms|s(?(score)|(?=\s*(?:[,\[]|$))))\b)?""",
    re.VERBOSE,
)
_FIELD = re.compile(r"\b(n|sd|tl(?==[\d.]+s))=(\d{1,15}(?:\.\d+)?)(?=s?(?:[\s,]|$))")
_PV = re.compile(r'\bpv="((?:\s*[a-h][1-8][a-h][1-8][qrbn]?)+)\s*"')
_CLOCK = re.compile(rf"\[%(clk|emt)\s+(?:(\d{{1,4}}):)?(\d{{1,4}}):({_NUMBER})\s*\]")
_EVAL = re.compile(rf"\[%eval\s+(#)?([-+]?{_NUMBER})(,\d)?")
_BOOK = re.compile(r"\s*book\s*(?:$|[,\[]|\s(?:White|Black|Draw)\b)", re.IGNORECASE)


class Comment(NamedTuple):
    score: int | None = None
    """The mover's own, from its side."""
    depth: int | None = None
    seldepth: int | None = None
    nodes: int | None = None
    time_ns: int | None = None
    pv: str = ""
    clock_after_ms: int | None = None
    analysis: int | None = None
    """Another program's score of the position after the move, from the side that is then to move."""


def is_book(text: str) -> bool:
    return bool(_BOOK.match(text))


def read_comment(text: str, white_moved: bool) -> Comment:
    if not text:
        return Comment()
    text = text.replace("\n", " ")
    search, fields, pv = _SEARCH.match(text), dict(_FIELD.findall(text)), _PV.search(text)
    assert search
    clocks = {key: 3600 * int(h or 0) + 60 * int(m) + float(s) for key, h, m, s in _CLOCK.findall(text)}
    is_ours = search["unit"] == " ms"
    return Comment(
        score=_score(search["score"], mate_in_moves=is_ours) if search["score"] else None,
        depth=_scaled(search["depth"]),
        seldepth=_scaled(fields.get("sd")),
        nodes=_scaled(search["nodes"] or fields.get("n")),
        time_ns=_scaled(search["time"] or clocks.get("emt"), 10**6 if is_ours else 10**9),
        pv=pv[1] if pv else "",
        clock_after_ms=_scaled(clocks.get("clk", fields.get("tl")), 1000),
        analysis=_analysis(text, white_moved),
    )


def _scaled(number: str | float | None, factor: int = 1) -> int | None:
    return None if number is None else round(float(number) * factor)


def _score(text: str, mate_in_moves: bool) -> int:
    """fastchess and cutechess count a mate in plies."""
    sign, size = -1 if text.startswith("-") else 1, text.lstrip("+-")
    if not size.startswith("M"):
        return sign * min(round(100 * float(size)), MAX_STATIC)
    plies = 2 * int(size[1:]) - (sign > 0) if mate_in_moves else int(size[1:])
    return sign * max(MATE - max(plies, 0), MAX_STATIC + 1)


def _analysis(text: str, white_moved: bool) -> int | None:
    """`%eval` is from White's side, and counts a mate in moves."""
    if not (found := _EVAL.search(text)):
        return None
    mate, number, depth = found.groups()
    if depth and not mate and "." not in number:  # ChessBase writes centipawns, and mates as numbers above 32,000.
        if abs(int(number)) >= MAX_STATIC:
            return None
        number = f"{int(number) / 100:.2f}"
    sign = "-" if number.startswith("-") != white_moved else "+"
    size = number.lstrip("+-")
    return _score(f"{sign}M{size.partition('.')[0]}" if mate else sign + size, mate_in_moves=True)
