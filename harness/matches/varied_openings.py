"""Openings that never repeat: those of self-play, and a book's with random plies after them.

Each is drawn from its own number, so that a long run resumes without drawing the earlier ones again.
"""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import chess

import engine
from harness.books.position import Position, fen_key
from harness.seeds import Stream, derive

LEVEL = 50
"""An opening is level if a two-ply search with quiescence scores it within this many centipawns of its start."""
PATIENCE = 300
"""After so many tries, an opening need not be level."""


class Varied(NamedTuple):
    book: list[Position] | None
    plies: int
    bare: int = 0
    """So many of the first openings get no random plies."""


def level_judge() -> engine.Searcher:
    """The rule is fixed, so that a seed keeps its openings."""
    return engine.Searcher(depth=2, quiescence=True, captures="mvv_lva", repetition="second")


def varied_openings(source: Varied, seed: int, known: Mapping[int, str]) -> Iterator[Position]:
    """It ends when no new one is found. `known` has the FEN of those that are played, by their numbers from 0."""
    starts = source.book or [Position(chess.STARTING_FEN)]
    order, judge, seen = Stream(seed, "openings").permutation(len(starts)), level_judge(), set[int]()
    for number in itertools.count():
        start = starts[order[number % len(order)]]
        if number in known or number < source.bare or not source.plies:
            tries: Iterator[Position] = iter([replace(start, fen=known[number]) if number in known else start])
        else:
            stream = Stream(seed, "opening", number)
            tries = itertools.chain(_level(start, source, stream, judge), _any(starts, source.plies, stream))
        if not (opening := next((own for own in tries if derive(fen_key(own.fen)) not in seen), None)):
            return
        seen.add(derive(fen_key(opening.fen)))
        yield opening


def _level(start: Position, source: Varied, stream: Stream, judge: engine.Searcher) -> Iterator[Position]:
    """A book's opening keeps its bias."""
    first = start.board()
    usual = (judge.search(first).score or 0) * (-1) ** source.plies if source.book else 0
    for _ in range(PATIENCE):
        board = _walk(first.copy(), source.plies, stream)
        if board and abs((judge.search(board).score or 0) - usual) <= LEVEL:
            yield Position(board.fen(), start.name, chess960=start.chess960)


def _any(starts: list[Position], plies: int, stream: Stream) -> Iterator[Position]:
    for _ in range(100 * PATIENCE):
        start = starts[stream.below(len(starts))]
        if board := _walk(start.board(), plies, stream):
            yield Position(board.fen(), start.name, chess960=start.chess960)


def _walk(board: chess.Board, plies: int, stream: Stream) -> chess.Board | None:
    """Unless the game is over by then."""
    while (moves := engine.legal_moves(board)) and len(board.move_stack) < plies:
        board.push(moves[stream.below(len(moves))])
    return board if moves and not board.is_insufficient_material() and board.halfmove_clock < 100 else None
