"""What a search returns."""

from collections import namedtuple
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import chess

from engine.constants import MATE, MAX_STATIC
from engine.options.counters import LATER_COUNTERS, Counters


class _Fields(NamedTuple):
    """A result's first fields. Every other counter follows them, in the order of its declaration."""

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
    seldepth: int | None = None
    """The deepest ply that it entered."""
    pv: Sequence[chess.Move] = ()
    """The principal variation, from the chosen move on."""
    waited_ns: int | None = None
    """In a run: the wall time that is left out of `time_ns`. A timed search's stays in."""
    repeats: int | None = None
    """In a run: how often the search was made again, to be timed again."""
    memory_bytes: int | None = None
    """What it used, by the rule in `engine.options.memory`."""
    plugin_counters: Mapping[str, int] | None = None
    """By column, like `plugin_tries`. Each can be read as an attribute too."""


FIELDS = (*_Fields._fields, *LATER_COUNTERS)
if TYPE_CHECKING:

    class _Tuple(_Fields, Counters[int]): ...

else:
    _Tuple = namedtuple("_Tuple", FIELDS, defaults=[*_Fields._field_defaults.values(), *[0] * len(LATER_COUNTERS)])


class SearchResult(_Tuple):
    """A move and what it cost, as a named tuple with every counter."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name in (counters := self.plugin_counters or {}):
            return counters[name]
        raise AttributeError(f"'SearchResult' object has no attribute '{name}'")


def mate_in(score: int) -> int | None:
    """Moves until mate, negative when the side to move is mated; `None` if the score is no mate."""
    if abs(score) <= MAX_STATIC:
        return None
    moves = (MATE - abs(score) + 1) // 2
    return moves if score > 0 else -moves
