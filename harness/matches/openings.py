"""Openings for a schedule. Deterministic players replay one game for ever unless their openings differ."""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import chess

import engine
from harness.books.position import Position, fen_key
from harness.matches.varied_openings import LEVEL, PATIENCE, Varied, level_judge, varied_openings
from harness.seeds import Stream, derive

OpeningSource = list[Position] | int | Varied
"""A book, a number of random plies, or either or both with no opening twice."""

_POSITIONS_AFTER = {0: 1, 1: 20, 2: 400, 3: 5_362, 4: 72_078, 5: 822_518}
"""Different positions after so many plies (OEIS A083276)."""
_BATCH = 250
LATER_PLIES = 8
"""In Chess960 with no `openings`, so many random plies follow a start position once all 960 have been played."""


class Batch(NamedTuple):
    """Some random openings in their order, and all that it takes to draw the next ones."""

    fens: list[str]
    draws: int
    """Random picks since the sequence began."""
    choosy: bool


def chess960_starts() -> list[Position]:
    """Named by their usual numbers, in which standard chess is 518."""
    return [Position.of(chess.Board.from_chess960_pos(number), f"Chess960 {number}", 0) for number in range(960)]


def opening_count(source: OpeningSource) -> int | None:
    """How many different openings there are; `None` for more than any run can use."""
    if isinstance(source, Varied):
        return None if source.book and source.plies else opening_count(source.book or source.plies)
    return _POSITIONS_AFTER.get(source) if isinstance(source, int) else len(source)


def opening_sequence(
    source: OpeningSource, seed: int, known: Mapping[int, str] = {}, drawn: list[Batch] | None = None
) -> Iterator[Position]:
    """A seeded sequence, which only a `Varied` source ends. No opening comes twice before all have come once.

    `known` and `drawn` only save time. `drawn` has the sequence's first batches, and gains the later ones.
    """
    if isinstance(source, Varied):
        yield from varied_openings(source, seed, known)
        return
    while True:
        stream = Stream(seed, "openings")
        if isinstance(source, int):
            yield from _random_openings(source, stream, [] if drawn is None else drawn)
        else:
            yield from (source[at] for at in stream.permutation(len(source)))


def opening_fingerprints(source: OpeningSource) -> dict[str, str]:
    """Our search picks the level ones among random openings, so a change to it can change them."""
    if isinstance(source, Varied):
        source = source.plies
    if not isinstance(source, int) or not source:
        return {}
    return {"random openings": f"{derive(*(p.fen for p in itertools.islice(opening_sequence(8, 0), 10))):x}"}


def _random_openings(plies: int, stream: Stream, drawn: list[Batch]) -> Iterator[Position]:
    """Level ones first; only very short openings run out of those, and go on to the rest."""
    judge = level_judge()
    seen: set[int] = set()
    supply = _POSITIONS_AFTER.get(plies)
    misses, draws, choosy, fens = 0, 0, True, list[str]()
    for batch in drawn:
        seen.update(derive(fen_key(fen)) for fen in batch.fens)
        yield from map(Position, batch.fens)
        _, draws, choosy = batch
    for _ in range(draws):
        stream.below(1)
    while len(seen) != supply and misses < 100 * PATIENCE:
        misses += 1
        choosy = choosy and misses < PATIENCE
        board = chess.Board()
        while (moves := engine.legal_moves(board)) and len(board.move_stack) < plies:
            board.push(moves[stream.below(len(moves))])
        draws += len(board.move_stack)
        if not moves or (choosy and abs(judge.search(board).score or 0) > LEVEL):
            continue
        opening = Position(board.fen())
        if (key := derive(opening.key)) not in seen:
            seen.add(key)
            misses = 0
            fens.append(opening.fen)
            if len(fens) == _BATCH:
                drawn.append(Batch(fens, draws, choosy))
                fens = []
            yield opening
