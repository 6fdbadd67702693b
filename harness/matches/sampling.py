"""Choose the positions that every entrant will search."""

import heapq
from collections.abc import Iterable

from harness.books.position import Position, fen_key
from harness.seeds import Stream, derive

_Seen = tuple[int, int, str]
"""A game's id, a ply and its FEN."""


def sample_suite(suite: list[Position], count: int, seed: int) -> list[Position]:
    return [suite[at] for at in sorted(Stream(seed, "sample").permutation(len(suite))[:count])]


def sample_sightings(sightings: Iterable[_Seen], count: int, seed: int, taken: Iterable[_Seen]) -> list[_Seen]:
    """Of the different positions not yet `taken`, those whose seeded hashes are lowest, where first seen.

    That is uniform, and blind to the order of the rows.
    """

    def ticket_of(seen: _Seen) -> int:
        return -derive(seed, fen_key(seen[2]))

    spent = set(map(ticket_of, taken))
    heap: list[int] = []
    first_seen: dict[int, _Seen] = {}
    for sighting in sightings:
        ticket = ticket_of(sighting)
        if ticket in first_seen:
            first_seen[ticket] = min(first_seen[ticket], sighting)
        elif (len(heap) < count or ticket > heap[0]) and ticket not in spent:
            first_seen[ticket] = sighting
            heapq.heappush(heap, ticket)
            if len(heap) > count:
                del first_seen[heapq.heappop(heap)]
    return [first_seen[ticket] for ticket in sorted(heap)]
