"""Limits and score conventions that every backend shares."""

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
