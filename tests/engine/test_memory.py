"""`memory_bytes`, against the manual's rule and counts made with python-chess."""

import chess
import pytest

from engine import Searcher
from engine.core.jit.records import dtype_of
from engine.core.mcts.tree import Vertex
from engine.core.search.memo import MemoEntry
from engine.core.search.table import Entry
from engine.core.state import KillerStore, Node, State
from engine.options import memory
from tests.boards import NAMED
from tests.engine.mcts_model import Model
from tests.plugins import BACKENDS, EXAMPLES

FRAME = 2368
ENDING = chess.Board(NAMED["rook-ending"])


def used(board=ENDING, **options):
    return Searcher(**options).search(board).memory_bytes


def below(board, plies):
    """Each position within so many plies of the root, with its ply."""
    for move in board.legal_moves if plies else ():
        board.push(move)
        yield board.board_fen(), board.turn, board.has_pseudo_legal_en_passant() and board.ep_square, board.ply()
        yield from below(board, plies - 1)
        board.pop()


def test_the_rule_has_the_sizes_of_the_engine_s_records():
    state = dtype_of(State)
    kinds = Node, Entry, MemoEntry, Vertex, KillerStore
    assert [dtype_of(kind).itemsize for kind in kinds] == [
        memory.FRAME,
        *[memory.ENTRY] * 2,
        memory.VERTEX,
        memory.KILLERS,
    ]
    sizes = [state[name].itemsize for name in ("history", "countermoves", "merits", "recall")]
    assert [state[name].itemsize for name in ("captures", "corrections")] == [memory.CAPTURES, memory.CORRECTIONS]
    assert sizes == [memory.HISTORY, memory.COUNTERMOVES, memory.CONTINUATION, memory.RECALL]
    assert 2 * state["merits"].base["butterfly"].itemsize == memory.BUTTERFLY


@pytest.mark.parametrize("algorithm", ["minimax", "alphabeta", "pvs"])
def test_a_search_without_tables_needs_a_frame_for_each_ply(algorithm):
    assert [used(algorithm=algorithm, depth=depth) for depth in (1, 2, 4)] == [2 * FRAME, 3 * FRAME, 5 * FRAME]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("options", "more"),
    [
        ({"killer": "recent"}, 3 * 88),
        ({"killer": "shared"}, 88),
        ({"history": "on"}, 32768),
        ({"plugin": str(EXAMPLES / "textbook_killers.py")}, 128 * 8),
    ],
)
def test_ordering_tables_are_added(backend, options, more):
    assert used(depth=3, backend=backend, **options) == 4 * FRAME + more


def test_a_table_counts_its_filled_entries_whatever_its_size():
    inner = {own[:3] for own in below(ENDING.copy(), 3)}
    for size in (16, 64):
        assert used(algorithm="minimax", depth=4, table="on", table_mb=size) == 5 * FRAME + 16 * len(inner)


def test_a_memo_counts_leaves_too():
    stored = {(placement, ply) for placement, _, _, ply in below(ENDING.copy(), 3)}
    assert used(algorithm="minimax", depth=3, table="memo") == 4 * FRAME + 16 * len(stored)


def test_a_full_table_counts_no_more_than_its_size():
    assert 0.99 * 2**20 < used(chess.Board(), algorithm="minimax", depth=6, table="on", table_mb=1) - 7 * FRAME <= 2**20


def test_only_a_kept_table_counts_earlier_searches():
    fresh, kept = (Searcher(depth=3, table="on", keep=keep) for keep in ("move", "game"))
    first = [own.search(chess.Board()).memory_bytes - 4 * FRAME for own in (fresh, kept)]
    alone = used(depth=3, table="on")
    assert [own.search(ENDING).memory_bytes for own in (fresh, kept)] == [alone, alone + first[1]]


def test_mcts_counts_its_vertices():
    model = Model(ENDING, nodes=500, room=10**6)
    plies = model.search()["seldepth"]
    assert used(algorithm="mcts", nodes=500) == (plies + 1) * FRAME + 32 * (10**6 - model.room)
