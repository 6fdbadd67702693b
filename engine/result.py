"""What a search returns."""

from typing import NamedTuple

import chess

from engine.constants import MATE, MAX_STATIC


class SearchResult(NamedTuple):
    """A move and what it cost. Counters sum over all iterations and re-searches."""

    move: chess.Move
    score: int | None
    """Centipawns for the side to move; `None` for a random or recalled move."""
    depth: int
    """The last depth searched to the end."""
    legal_moves: int
    nodes: int = 0
    """Positions entered by making a move. The root does not count."""
    leaves: int = 0
    """Static evaluations."""
    cutoffs: int = 0
    first_move_cutoffs: int = 0
    table_hits: int = 0
    """Probes that ended a node with a stored score."""
    table_probes: int = 0
    qnodes: int = 0
    """The part of `nodes` that lies past the horizon."""
    time_ns: int = 0
    cpu_ns: int = 0


def mate_in(score: int) -> int | None:
    """Moves until mate, negative when the side to move is mated; `None` if the score is no mate."""
    if abs(score) <= MAX_STATIC:
        return None
    moves = (MATE - abs(score) + 1) // 2
    return moves if score > 0 else -moves
