"""What a search returns."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import chess

from engine.constants import MATE, MAX_STATIC
from engine.options.counters import LATER_COUNTERS, Counters

Result = TypeVar("Result", bound=type[Any])


class Line:
    """How far a search looked, and what it expects."""

    seldepth: int | None = None
    """The deepest ply that it entered."""
    pv: Sequence[chess.Move] = ()
    """The principal variation, from the chosen move on."""


class Timing:
    """How a run kept interruptions out of `time_ns`. Each is `None` where it did not try."""

    waited_ns: int | None = None
    """The wall time that is left out, where `time_ns` is the thread's CPU time. A timed search's stays in."""
    repeats: int | None = None
    """How often the search was made again, to be timed again."""


LATER_FIELDS = (*Line.__annotations__, *Timing.__annotations__, *LATER_COUNTERS)


def with_later_fields(result: Result) -> Result:
    """Give a subclass of a named tuple its later fields by name only, as `os.stat_result` has them.

    They take no part in the tuple's length, comparison or `_asdict`.
    """
    build, replace = result.__new__, result._replace

    def attach(made: Any, later: dict[str, Any]) -> Any:
        vars(made).update(later)
        return made

    def take_later(named: dict[str, Any]) -> dict[str, Any]:
        return {name: named.pop(name) for name in LATER_FIELDS if name in named}

    @functools.wraps(build)
    def new(cls: Any, /, *fields: Any, **named: Any) -> Any:
        later = take_later(named)
        return attach(build(cls, *fields, **named), later)

    def _replace(self: Any, /, **named: Any) -> Any:
        later = vars(self) | take_later(named)
        return attach(replace(self, **named), later)

    added = {"__new__": staticmethod(new), "_replace": _replace, "__replace__": _replace}
    for name, value in (added | dict.fromkeys(LATER_COUNTERS, result._field_defaults["nodes"])).items():
        setattr(result, name, value)
    return result


class _Fields(NamedTuple):
    move: chess.Move
    score: int | None
    """Centipawns for the side to move; `None` for a random or recalled move."""
    depth: int
    """The last depth searched to the end."""
    legal_moves: int
    nodes: int = 0
    leaves: int = 0
    cutoffs: int = 0
    first_move_cutoffs: int = 0
    table_hits: int = 0
    table_probes: int = 0
    qnodes: int = 0
    time_ns: int = 0
    cpu_ns: int | None = 0
    """`None` if the search was too short for the system's CPU clock."""


@with_later_fields
class SearchResult(_Fields, Line, Timing, Counters[int]):
    """A move and what it cost: always a tuple of the same 13 fields, with all that came later as attributes."""


def mate_in(score: int) -> int | None:
    """Moves until mate, negative when the side to move is mated; `None` if the score is no mate."""
    if abs(score) <= MAX_STATIC:
        return None
    moves = (MATE - abs(score) + 1) // 2
    return moves if score > 0 else -moves
