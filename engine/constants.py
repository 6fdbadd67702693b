"""Limits and score conventions that every backend shares."""

from enum import IntEnum

MAX_DEPTH = 32
"""The deepest search, in plies."""

MATE = 30_000
"""Being mated `ply` plies from the root scores `ply - MATE`."""

MAX_STATIC = 29_000
"""Static scores are clamped to this, so any score beyond it is a mate."""

INFINITY = 32_000

FAILED = -(1 << 63)
"""What a plug-in's machine code returns when it has left a Python exception pending."""

MIXER = 0x9E3779B97F4A7C15
"""The multiplier of the hash: 2 to the 64 over the golden ratio."""

EXCHANGE_VALUES = (100, 300, 300, 500, 900, 0)
"""Pawn to king, for the static exchange evaluation. The king is never taken."""

FULL_BLEND = 256
"""The weight of an evaluation's opening tables when they alone count."""

MAX_PHASE = 128
MAX_PHASE_WEIGHT = 32

CANNOT_WIN, OPPOSITE_BISHOPS = 8, 2
"""What `drawish` divides a score by."""

MOP_UP_EDGE, MOP_UP_NEAR = 20, 14
"""Against a bare king: centipawns for each step it is from the centre, and each step ours is nearer."""

NETWORK_INPUTS, MAX_UNITS, MAX_NETWORK_BYTES = 768, 1024, 8_000_000
HIDDEN_ONE, OUTPUT_ONE = 255, 64
"""The integers that stand for 1 in a network's hidden layer, and in its output weights."""


class Event(IntEnum):
    """What a record in the log of a traced search tells of the node at its ply, and its values."""

    ENTER = 0
    """The move that led to it, that move's `Source`, and its number among the nodes."""
    OPEN = 1
    """A search of it begins: depth, alpha, beta."""
    QUIESCE = 2
    """The same, past the horizon."""
    KILLER = 3
    """One of its store, and the weight."""
    SKIP = 4
    """A move that it will not search, and the `Skip`."""
    DROP = 5
    """It gives up its quiet moves: whether for being late, or else futile."""
    SCORE = 6
    RESUME = 7
    """Its last search was a trial, and the one before goes on."""


class Source(IntEnum):
    OTHER, TABLE, KILLER, COUNTERMOVE, LOSING_CAPTURE = range(5)


class Skip(IntEnum):
    FUTILITY, SEE_PRUNING, PLUGIN, SINGULAR, PROBCUT = range(5)
