"""Whether a player keeps to a limit. The trial before game 1 and the report judge by the same rules."""

import functools
from collections.abc import Collection
from typing import Any

from harness.languages import tr
from harness.players.entrant import Entrant

UNITS = {"depth": "plies", "nodes": "nodes", "time_ms": "ms", "tc": "ms"}
_INSTEAD = {
    "depth": ("time_ms", "tc"),
    "nodes": ("depth", "time_ms"),
    "time_ms": ("depth",),
    "tc": ("time_ms", "depth"),
}
_SLACK = {"nodes": 100, "time_ms": 20}


def kinds_of_limit(entrant: Entrant) -> list[str]:
    """By their keys in a config."""
    return [key for key, given in (entrant.limit._asdict() | {"tc": entrant.control}).items() if given]


def overruns(key: str, limit: int, used: Any) -> Any:
    """For a number or an array. An honest search looks at its budget only now and then, and may count depth from 0."""
    if key in _SLACK:
        return used > 2 * limit + _SLACK[key]
    return used > limit + (key == "depth")


def falls_short(key: str, limit: int, used: Any) -> Any:
    """For an engine with no other limit. One that does not know a limit may take it for no time, and move at once."""
    return (used > 0) & (used < {"depth": limit - 1, "tc": 0}.get(key, limit / 10))


def advice(key: str, ignored: Collection[str]) -> str:
    """What to use in place of `key`, other than what the player is known to ignore too."""
    others = [other for other in _INSTEAD[key] if other not in ignored] or [k for k in UNITS if k not in ignored]
    if not others:
        return tr("it keeps to no other limit either")
    keys = functools.reduce(lambda first, last: tr("{first} or {last}", first=first, last=last), others)
    return tr("use {keys} instead", keys=keys)
