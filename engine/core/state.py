"""All that a search reads and writes, as one preallocated record. Passing it costs one pointer."""

from typing import Annotated, TypeAlias

import numpy as np

from engine.constants import MAX_DEPTH
from engine.core.jit.intrinsics import LANES
from engine.core.jit.records import Array, Bitboard
from engine.core.weights import Weights
from engine.options.counters import Counters
from engine.options.declared import Declared

MAX_TREE_PLY = 2 * MAX_DEPTH
"""The horizon lies here at the latest, however a technique extends."""
MAX_PLY = MAX_TREE_PLY + 48
"""Quiescence adds at most 30 captures and 16 promotions. With evasions it may add more, and is stopped here."""
MAX_MOVES = 424
"""Fifteen queens and a king, the most that `load_position` admits, have fewer moves than this."""
MAX_KILLERS = 5
CORRECTION_BITS = 13
FIFTY_MOVES = 100
"""In plies."""

RUNNING, STOPPED, MEMO_FULL = range(3)

Switches: TypeAlias = Declared[int]
"""The options. A choice is its word's `code_of`, which is 0 for `off`."""


class Position:
    """Always seen from the side to move, which plays up the board. See `board.position`."""

    pieces: Annotated[Array[Bitboard], 6]
    us: Bitboard
    them: Bitboard
    castling: Bitboard
    """Rooks that may still castle."""
    passant: Bitboard
    """The en passant square, if a pawn of ours attacks it."""
    checkers: Bitboard
    key: Bitboard
    """Zobrist key of the placement and the side to move."""
    score: int
    """Material and squares, opening and ending packed together."""
    phase: int
    side: int
    """0 or 1, alternating with each move."""


class Picker:
    """How far a node's moves are listed and given out. See `search.picker`."""

    stage: int
    given: int
    table_move: int
    killer_count: int
    killers: Annotated[Array[int], MAX_KILLERS]
    early_count: int
    early: Annotated[Array[int], MAX_KILLERS + 2]
    """Moves listed ahead of their batch."""
    killers_from: int
    killers_to: int
    """The part of the node's moves that is listed for being killers."""
    countermove: int
    countermove_at: int
    """Its place in the list, from 1; 0 if it is not listed for being the countermove."""
    quiets_dropped: int
    losing_count: int
    losing_from: int
    """Where they are in the list, once they are listed."""
    is_ranked: Annotated[int, np.int32]
    """Whether a plug-in's keys for this node are in `rankings`."""
    trial: Annotated[int, np.int32]
    """See `search.trials`."""


class Node:
    position: Position
    last_move: int
    """The move that led here, as its player saw the board. `NO_MOVE` at the root."""
    cached_score: int
    """Read it through `search.tree.static_score`."""
    line_length: Annotated[int, np.int32]
    chess960: Annotated[int, np.int32]
    """Whether castling is written as the king taking its rook. Python sets it, like `ply`, at every ply."""
    ply: int
    halfmoves: int
    """Since the last capture or pawn move. Only `draws: tree` keeps count."""
    king: int
    pinned: Bitboard
    allowed: Bitboard
    """Where pieces other than the king may go: everywhere, unless in check."""
    picker: Picker
    count: int
    moves: Annotated[Array[Annotated[int, np.int32]], MAX_MOVES]
    line: Annotated[Array[Annotated[int, np.int32]], MAX_TREE_PLY]
    """The best line from here, once a move has scored inside the window. See `search.variation`."""
    depth: int
    alpha: int
    beta: int
    """As they were on entry. Only a search with a plug-in notes the three."""


class Hooks:
    """The addresses of a plug-in's data and functions; 0 for none. See `hooks`."""

    own: Annotated[int, np.uint64]
    order: Annotated[int, np.uint64]
    on_cutoff: Annotated[int, np.uint64]
    evaluate: Annotated[int, np.uint64]
    weigh: Annotated[int, np.uint64]
    """`prune`, and then `reduce`."""
    is_stateful: int
    reads_static: int


class Lanes:
    """Scratch space for `search.sorting`."""

    keys: Annotated[Array[Annotated[int, np.int32]], LANES]
    moves: Annotated[Array[Annotated[int, np.int32]], LANES]


class Ranking:
    moves: Annotated[Array[Annotated[int, np.int32]], MAX_MOVES]
    keys: Annotated[Array[int], MAX_MOVES]


class Line:
    """A principal variation. Each move is as its player sees the board."""

    length: int
    moves: Annotated[Array[Annotated[int, np.uint16]], MAX_TREE_PLY]


class KillerStore:
    count: int
    moves: Annotated[Array[int], MAX_KILLERS]
    weights: Annotated[Array[int], MAX_KILLERS]


class Merits:
    """One side's quiet moves. See `search.quiets`."""

    butterfly: Annotated[Array[Annotated[int, np.int16]], 64 * 64]
    replies: Annotated[Array[Annotated[Array[Annotated[int, np.int16]], 6 * 64]], 6 * 64]
    sequels: Annotated[Array[Annotated[Array[Annotated[int, np.int16]], 6 * 64]], 6 * 64]


class CaptureMerits:
    merits: Annotated[Array[Annotated[int, np.int16]], 2 * 6 * 6 * 64]


class Corrections:
    errors: Annotated[Array[Annotated[int, np.int16]], 2 * 3 << CORRECTION_BITS]


class Efforts:
    nodes: Annotated[Array[int], 64 * 64]
    """Under each move of the root, by from and to."""


class Table:
    """A hash table whose entries Python owns. Raising `generation` empties it at no cost."""

    address: Annotated[int, np.uint64]
    size: int
    generation: int
    age: int
    used: int


class Tree:
    """What MCTS keeps. Python owns the vertices; see `mcts.tree`."""

    address: Annotated[int, np.uint64]
    size: int
    used: int
    random: Annotated[int, np.uint64]
    """The generator's state."""
    descent: Annotated[Array[int], MAX_TREE_PLY + 1]
    """By ply, the vertices that this simulation went through."""


class Net:
    """A network, whose blocks Python owns. See `evaluation.network`."""

    address: Annotated[int, np.uint64]
    """0 for none."""
    width: int
    bias: int
    scale: int
    last: Position


class Trace:
    """The log, whose records Python owns. See `search.trace`."""

    address: Annotated[int, np.uint64]
    size: int
    """Below 0 while nothing is to be logged."""
    used: int
    line_length: int
    line: Annotated[Array[int], MAX_PLY]


class Replies:
    count: int
    keys: Annotated[Array[Bitboard], MAX_MOVES]
    moves: Annotated[Array[int], MAX_MOVES]


class Moves:
    count: int
    moves: Annotated[Array[int], MAX_MOVES]


class Recall:
    """Answers found two plies down: under the root move in hand, under the best so far, and by the last search."""

    seen: Replies
    best: Replies
    kept: Replies


class Request:
    """The board in python-chess's own terms, and the limits of one search."""

    pieces: Annotated[Array[Bitboard], 6]
    us: Bitboard
    them: Bitboard
    castling: Bitboard
    passant: Bitboard
    black: int
    side: int
    forget: int
    depth: int
    node_limit: int
    budgeted: int
    past_count: int
    banned_count: int
    halfmoves: int


class Result:
    """The last finished iteration."""

    move: int
    score: int
    depth: int
    legal_moves: int
    seldepth: int
    """Of all iterations, finished or not."""


class State:
    request: Request
    result: Result
    counters: Counters[int]
    options: Switches
    hooks: Hooks
    status: int
    next_poll: int
    next_signal_check: int
    deadline: int
    """When `time_ms` is spent, by `clock_ns`; 0 for never."""
    cancel_at: int
    """Likewise, when the search counts as cancelled."""
    last_iteration_at: int
    """Likewise, from when no new iteration begins."""
    cancelled: int
    """Set by another thread, as the two above may be."""
    root_score: int
    root_move: int
    """The best so far, of an iteration that may not be finished."""
    table: Table
    weights: Weights
    stack: Annotated[Array[Node], MAX_PLY]
    sort_keys: Annotated[Array[int], MAX_MOVES]
    lanes: Lanes
    killers: Annotated[Array[KillerStore], MAX_TREE_PLY]
    history: Annotated[Array[int], 64 * 64]
    past: Annotated[Array[Annotated[int, np.uint16]], FIFTY_MOVES]
    """The game's last moves, from White's side of the board: those since the first position that may stand again."""
    drawing: Moves
    returning: Moves
    """Root moves that end the game in a draw, and those that only head for one. See `search.draws`."""
    banned: Annotated[Array[int], MAX_MOVES]
    """Root moves that are not to be searched."""
    lines: Annotated[Array[Line], MAX_DEPTH + 1]
    """By depth, so that another thread can read the last one while the next is written."""
    recall: Recall
    path: Annotated[Array[Bitboard], FIFTY_MOVES + MAX_PLY]
    """The keys of the game's last positions, then of the root and the nodes below it."""
    countermoves: Annotated[Array[Annotated[int, np.uint16]], 2 * 64 * 64]
    merits: Annotated[Array[Merits], 2]
    tree: Tree
    losing: Annotated[Array[Annotated[Array[Annotated[int, np.int32]], MAX_MOVES]], MAX_TREE_PLY]
    """By ply, the captures that are put off to the end."""
    rankings: Annotated[Array[Ranking], MAX_TREE_PLY]
    iteration: int
    """The root's depth."""
    captures: CaptureMerits
    corrections: Corrections
    efforts: Efforts
    net: Net
    trace: Trace
    full_build: int
    """Only its name matters. See `builds`."""
