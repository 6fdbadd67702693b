"""Openings that never repeat: those of self-play, and a book's with random plies after them.

Each is drawn from its own number, so that a long run resumes without drawing the earlier ones again.
"""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import chess

import engine
from harness.books.position import Position, fen_key
from harness.errors import RunError
from harness.seeds import Stream, derive

LEVEL = 50
"""An opening is level if a two-ply search with quiescence scores it within this many centipawns of its start."""
PATIENCE = 300
"""After so many tries, an opening need not be level."""


class Varied(NamedTuple):
    book: list[Position] | None
    plies: int


def level_judge() -> engine.Searcher:
    """The rule is fixed, so that a seed keeps its openings."""
    return engine.Searcher(depth=2, quiescence=True, captures="mvv_lva", repetition="second")


def varied_openings(source: Varied, seed: int, known: Mapping[int, str]) -> Iterator[Position]:
    """`known` has the FEN of those that are played, by their numbers from 0."""
    starts = source.book or [Position(chess.STARTING_FEN)]
    order, judge, seen = Stream(seed, "openings").permutation(len(starts)), level_judge(), set[int]()
    for number in itertools.count():
        if number in known:
            tries: Iterator[Position] = iter([Position(known[number])])
        else:
            start = starts[order[number % len(order)]]
            tries = _tries(start, source, Stream(seed, "opening", number), judge) if source.plies else iter([start])
        if not (opening := next((own for own in tries if derive(fen_key(own.fen)) not in seen), None)):
            raise RunError(f"there is no new opening after {number:,}; start a run with more random_plies")
        seen.add(derive(fen_key(opening.fen)))
        yield opening


def _tries(start: Position, source: Varied, stream: Stream, judge: engine.Searcher) -> Iterator[Position]:
    """A book's opening keeps its bias."""
    first = chess.Board(start.fen)
    usual = (judge.search(first).score or 0) * (-1) ** source.plies if source.book else 0
    for attempt in range(100 * PATIENCE):
        board = first.copy()
        while (moves := engine.legal_moves(board)) and len(board.move_stack) < source.plies:
            board.push(moves[stream.below(len(moves))])
        goes_on = moves and not board.is_insufficient_material() and board.halfmove_clock < 100
        if goes_on and (attempt >= PATIENCE or abs((judge.search(board).score or 0) - usual) <= LEVEL):
            yield Position(board.fen(), start.name)
