"""Openings for a schedule. Deterministic players replay one game for ever unless their openings differ."""

import itertools
from collections.abc import Iterator, Mapping

import chess

import engine
from harness.books import Position
from harness.matches.varied_openings import LEVEL, PATIENCE, Varied, level_judge, varied_openings
from harness.seeds import Stream, derive

OpeningSource = list[Position] | int | Varied
"""A book, a number of random plies, or either or both with no opening twice."""

_POSITIONS_AFTER = {0: 1, 1: 20, 2: 400, 3: 5_362, 4: 72_078, 5: 822_518}
"""Different positions after so many plies (OEIS A083276)."""


def opening_count(source: OpeningSource) -> int | None:
    """How many different openings there are; `None` for more than any run can use."""
    if isinstance(source, Varied):
        return None if source.book and source.plies else opening_count(source.book or source.plies)
    return _POSITIONS_AFTER.get(source) if isinstance(source, int) else len(source)


def opening_sequence(source: OpeningSource, seed: int, known: Mapping[int, str] = {}) -> Iterator[Position]:
    """An endless, seeded sequence. No opening comes twice before all have come once."""
    if isinstance(source, Varied):
        yield from varied_openings(source, seed, known)
        return
    while True:
        stream = Stream(seed, "openings")
        if isinstance(source, int):
            yield from _random_openings(source, stream)
        else:
            yield from (source[at] for at in stream.permutation(len(source)))


def opening_fingerprints(source: OpeningSource) -> dict[str, str]:
    """Our search picks the level ones among random openings, so a change to it can change them."""
    if isinstance(source, Varied):
        source = source.plies
    if not isinstance(source, int) or not source:
        return {}
    return {"random openings": f"{derive(*(p.fen for p in itertools.islice(opening_sequence(8, 0), 10))):x}"}


def _random_openings(plies: int, stream: Stream) -> Iterator[Position]:
    """Level ones first; only very short openings run out of those, and go on to the rest."""
    judge = level_judge()
    seen: set[int] = set()
    supply = _POSITIONS_AFTER.get(plies)
    misses, choosy = 0, True
    while len(seen) != supply and misses < 100 * PATIENCE:
        misses += 1
        choosy = choosy and misses < PATIENCE
        board = chess.Board()
        while (moves := engine.legal_moves(board)) and len(board.move_stack) < plies:
            board.push(moves[stream.below(len(moves))])
        if not moves or (choosy and abs(judge.search(board).score or 0) > LEVEL):
            continue
        opening = Position(board.fen())
        if (key := derive(opening.key)) not in seen:
            seen.add(key)
            misses = 0
            yield opening
