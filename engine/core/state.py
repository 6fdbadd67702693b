"""All that a search reads and writes, as one preallocated record. Passing it costs one pointer."""

from typing import Any, TypeAlias

import numpy as np

from engine.constants import MAX_DEPTH, MAX_PHASE

Position: TypeAlias = Any
Node: TypeAlias = Any
State: TypeAlias = Any
Record: TypeAlias = Any

MAX_PLY = MAX_DEPTH + 48
"""Quiescence adds at most 30 captures and 16 promotions."""
MAX_MOVES = 424
"""Fifteen queens and a king, the most that `load_position` admits, have fewer moves than this."""
MAX_KILLERS = 5

MINIMAX, ALPHABETA, PVS, MTDF, SSS = range(5)
NO_TABLE, TRANSPOSITIONS, MEMO = range(3)
RUNNING, STOPPED, MEMO_FULL = range(3)


def record(**fields: Any) -> np.dtype[np.void]:
    """A C-like struct. A field's type is a NumPy type, or a pair of a type and a shape."""
    return np.dtype(list(fields.items()), align=True)


INT, BITBOARD = np.int64, np.uint64

# Always seen from the side to move, which plays up the board. See `position`.
POSITION = record(
    pieces=(BITBOARD, 6),
    us=BITBOARD,
    them=BITBOARD,
    castling=BITBOARD,  # rooks that may still castle
    passant=BITBOARD,  # the en passant square, if a pawn of ours attacks it
    checkers=BITBOARD,
    key=BITBOARD,  # Zobrist key of the placement and the side to move
    score=INT,  # material and squares, opening and ending packed together
    phase=INT,
    side=INT,  # 0 or 1, alternating with each move
)

NODE = record(
    position=POSITION,
    king=INT,
    pinned=BITBOARD,
    allowed=BITBOARD,  # where pieces other than the king may go: everywhere, unless in check
    stage=INT,  # the next batch of moves, see `ordering`
    hint=INT,  # the table's move
    killer_count=INT,
    killers=(INT, MAX_KILLERS),
    early_count=INT,
    early=(INT, MAX_KILLERS + 1),  # moves listed ahead of their batch
    count=INT,
    moves=(np.int32, MAX_MOVES),
)

KILLER_STORE = record(count=INT, moves=(INT, MAX_KILLERS), weights=(INT, MAX_KILLERS))

SWITCHES = record(
    algorithm=INT,
    killer=INT,
    captures=INT,
    root_sort=INT,
    history=INT,
    table=INT,
    deepening=INT,
    quiescence=INT,
    recall=INT,
    strict=INT,
)

WEIGHTS = record(
    squares=(INT, (6, 64)),
    mobility=(INT, 6),
    phase=(INT, 6),
    blend=(INT, MAX_PHASE + 1),
    mobility_phase=INT,  # out of reach if no piece has a mobility weight
    mop_up=INT,
)

# A hash table that Python owns. Raising `generation` empties it at no cost.
STORAGE = record(address=BITBOARD, size=INT, generation=INT, age=INT, used=INT)

REPLIES = record(count=INT, keys=(BITBOARD, MAX_MOVES), moves=(INT, MAX_MOVES))

# The board in python-chess's own terms, and the limits of one search.
REQUEST = record(
    pieces=(BITBOARD, 6),
    us=BITBOARD,
    them=BITBOARD,
    castling=BITBOARD,
    passant=BITBOARD,
    black=INT,
    side=INT,
    forget=INT,
    depth=INT,
    node_limit=INT,
    budgeted=INT,
    drawing_count=INT,
)

# In the order of `SearchResult`.
RESULT = record(
    move=INT,
    score=INT,
    depth=INT,
    legal_moves=INT,
    nodes=INT,
    leaves=INT,
    cutoffs=INT,
    first_move_cutoffs=INT,
    table_hits=INT,
    table_probes=INT,
    qnodes=INT,
)

STATE = record(
    request=REQUEST,
    result=RESULT,
    options=SWITCHES,
    status=INT,
    next_poll=INT,
    next_signal_check=INT,
    out_of_time=INT,  # set by another thread
    cancelled=INT,  # set by another thread
    root_move=INT,
    table=STORAGE,
    weights=WEIGHTS,
    stack=(NODE, MAX_PLY),
    sort_keys=(INT, MAX_MOVES),
    killers=(KILLER_STORE, MAX_DEPTH),
    history=(INT, 64 * 64),
    drawing=(INT, MAX_MOVES),
    replies_seen=REPLIES,
    replies_best=REPLIES,
    replies_kept=REPLIES,
)
