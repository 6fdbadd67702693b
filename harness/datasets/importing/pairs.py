"""Find the pairs: two games of two players from one opening, with colours swapped.

Games that were played at the same time are written in any order, and a book may give one opening several times.
So games of one round are paired first. Not every program gives both games the same round, so the rest follow.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from harness.books.game import Game as Written
from harness.datasets.importing.comments import read_comment
from harness.datasets.importing.games import book_plies, names, tag


class Seat(NamedTuple):
    """What a game is paired by."""

    round: str
    number: int
    """Among the games of all the files."""
    file: int
    event: str
    white: str
    black: str
    opening: str
    arranged: bool
    """Whether it has an opening or an engine's search. A rematch of two people is no pair."""


def seat_of(written: Written, file: int, number: int) -> Seat | None:
    """`None` for a game that can be in no pair."""
    opening = " ".join([tag(written, "FEN"), *written.moves[: book_plies(written)]]).strip()
    arranged = bool(opening) or read_comment(written.comments.get(1, ""), True).depth is not None
    seat = Seat(tag(written, "Round"), number, file, tag(written, "Event"), *names(written), opening, arranged)
    return seat if seat.white != seat.black and (arranged or seat.round) else None


def find_pairs(seats: list[Seat]) -> dict[int, int]:
    """For the later game of each pair, the number of the earlier."""
    pairs: dict[int, int] = {}
    left = _match([own for own in seats if own.round], lambda own: (own.file, own.event, own.round), pairs)
    left += [own for own in seats if not own.round]
    left.sort(key=lambda own: (own.file, [int(part) for part in re.findall(r"\d{1,9}", own.round)], own.number))
    _match([own for own in left if own.arranged], lambda _: None, pairs)
    return pairs


def _match(seats: list[Seat], group: Callable[[Seat], Hashable], pairs: dict[int, int]) -> list[Seat]:
    """Adds to `pairs`, and returns the games that are left."""
    waiting = defaultdict[Hashable, list[Seat]](list)
    for seat in seats:
        if others := waiting.get((group(seat), seat.opening, seat.black, seat.white)):
            earlier, later = sorted([others.pop(0).number, seat.number])
            pairs[later] = earlier
        else:
            waiting[group(seat), seat.opening, seat.white, seat.black].append(seat)
    return [seat for own in waiting.values() for seat in own]
