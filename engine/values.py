"""Read single values the way people type them: `1e6`, `"4"`, `Alpha-Beta`, `yes`.

Each reader raises `ValueError` with the cause and the likely fix, ready to follow a key's name.
"""

import difflib
import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path

_TRUE = frozenset({"on", "true", "yes", "y"})
_FALSE = frozenset({"off", "false", "no", "n", "none"})


def squash(word: object) -> str:
    """Drop case and punctuation, so that `Alpha-Beta` equals `alphabeta` and `MTD(f)` equals `mtdf`."""
    return re.sub(r"[\s_()*/\u2010-\u2014\u2217-]", "", str(word)).lower()


def suggest(word: object, known: Iterable[str]) -> str:
    """A hint that names the nearest known word, or else all of them."""
    names = list(known)
    return nearest(word, names) or f"use one of: {', '.join(names)}"


def nearest(word: object, known: Iterable[str]) -> str:
    """A hint that names the nearest known word; empty if none is near."""
    names = {name.lower(): name for name in known}
    close = difflib.get_close_matches(str(word).lower(), names, n=1)
    return f"did you mean '{names[close[0]]}'?" if close else ""


def describe(value: object) -> str:
    """A value as an error message quotes it."""
    if isinstance(value, Mapping):
        return "a mapping"
    if isinstance(value, list | tuple):
        return "a list"
    return "nothing" if value is None else repr(str(value)[:60])


def _decimal(value: object, kind: str) -> Decimal:
    text = str(value).strip()
    try:
        result = Decimal(text)
    except InvalidOperation:
        result = Decimal("nan")
    if not result.is_finite() or abs(result.adjusted()) > 30:
        comma = re.fullmatch(r"-?\d+(,\d+)+", text)
        hint = " (write numbers without commas, like 10000 or 0.05)" if comma else ""
        raise ValueError(f"expected {kind}, got {describe(value)}{hint}")
    return result


def integer(value: object, low: int, high: int) -> int:
    """A whole number from `low` to `high`. Leading zeros are not octal, and booleans are refused."""
    result = _decimal(value, "a whole number")
    if result != result.to_integral_value():
        raise ValueError(f"expected a whole number, got {describe(value)}")
    if re.fullmatch(r"[1-9]\d{0,2}\.000", str(value)):
        raise ValueError(f"{value} is ambiguous; write {int(result)} or {int(result) * 1000}")
    if result > high:
        raise ValueError(f"{int(result):,} is past the limit of {high:,}")
    if result < low:
        raise ValueError(f"must be at least {low:,}, got {int(result):,}")
    return int(result)


def number(value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number strictly between `low` and `high`."""
    result = float(_decimal(value, "a number"))
    if not low < result < high:
        raise ValueError(f"must be above {low:g} and below {high:g}, got {result:g}")
    return result


def switch(value: object) -> bool:
    """On or off, in any of YAML's spellings."""
    word = squash(value)
    if word in _TRUE or word in _FALSE:
        return word in _TRUE
    raise ValueError(f"expected on or off, got {describe(value)}")


def choice(value: object, names: Iterable[str], on: str | None = None) -> str:
    """One of `names`. Where `on` is given, any spelling of on means it, and any of off means `"off"`."""
    known = {squash(name): name for name in names}
    word = squash(value)
    if word in known:
        return known[word]
    if on is not None and (word in _TRUE or word in _FALSE):
        return on if word in _TRUE else "off"
    raise ValueError(f"{describe(value)} is not a choice here; {suggest(value, known.values())}")


@dataclass(frozen=True)
class InFolder:
    """A value whose path starts from this folder, and not from the working one."""

    folder: Path
    given: object


def located(value: object) -> tuple[Path, object]:
    """The folder that its paths start from, and the value itself."""
    return (value.folder, value.given) if isinstance(value, InFolder) else (Path(), value)


def path(value: object) -> str:
    """A file's path, with forward slashes."""
    if not isinstance(value, str | os.PathLike) or not str(value).strip() or "\0" in str(value):
        raise ValueError(f"expected a file's path, got {describe(value)}")
    return str(value).strip().replace("\\", "/")
